package fuzz

import (
	_ "embed"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/codemode/codemode"
)

//go:embed testdata/sweep.js
var sweepScript string

var rounds = flag.Int("rounds", 1, "how many times the sweep tries each value in each place")

// TestSweep calls every built-in with each awkward value as its receiver and as each argument.
// It uses a session, so that it can go on from where a limit stopped it.
func TestSweep(t *testing.T) {
	l, g := newLab(t), readGrammar()
	builtins := discover(t, l, g)
	for _, want := range []string{"map", "fromAsync", "throw", "randomUUID", "setTimeout", "typed"} {
		if !slices.ContainsFunc(builtins, func(b builtin) bool { return b.Name == want }) {
			t.Errorf("%s is not among the %d built-ins that were found", want, len(builtins))
		}
	}
	values := makers(slices.Concat(g["specimen"], g["meddler"], g["string"], g["number"], g["symbol"], g["oddity"]))
	for _, b := range builtins {
		synctest.Test(t, func(t *testing.T) {
			session := l.runtime.NewSession(codemode.WithLimits(codemode.Limits{Steps: 50_000, Memory: 1 << 20}))
			setUp := fmt.Sprintf("%sconst rounds = %d, fn = %s, receivers = %s, values = %s;\n%s", prelude, *rounds, b.Source, makers(b.Receivers), values, sweepScript)
			l.sweep(t, session, b.Source, setUp)
		})
	}
}

// makers is an array of functions that each make a value afresh.
func makers(sources []string) string {
	return "[() => " + strings.Join(sources, ", () => ") + "]"
}

func (l *lab) sweep(t *testing.T, session *codemode.Session, name, setUp string) {
	limits := session.Limits()
	session.SetLimits(codemode.Limits{Steps: 10_000_000})
	if result := session.Run(t.Context(), setUp); !result.OK() {
		t.Fatalf("%s: %s", name, result.Text())
	}
	session.SetLimits(limits)
	for previous, turns := -1, [2]int{0, 1}; turns[0] < turns[1]; {
		previous = turns[0]
		result, err := l.watch(limits, 0, func() *codemode.Result { return session.Run(t.Context(), "await sweep()") })
		progress := session.Run(t.Context(), "r = null; [turn, turns]")
		if progress.Decode(&turns) != nil || turns[0] == previous {
			t.Fatalf("%s is stuck at turn %d: %s\n%s", name, previous, result.Text(), progress.Text())
		}
		if err != nil {
			t.Errorf("%s, by turn %d: %v", name, turns[0], err)
			return
		}
	}
}
