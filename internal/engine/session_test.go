package engine_test

import (
	"strings"
	"testing"

	"github.com/codemode/codemode"
)

func TestSession(t *testing.T) {
	inLab(t, "inputs in turn", func(t *testing.T, l *lab) {
		s := l.NewSession(limits(codemode.Limits{Steps: 2e6, Memory: 4 << 20, Calls: 1}))
		for _, step := range [][2]string{
			{`const a = await lab.wait({ms: 2}); function twice() { return 2 * a }`, "ok"},
			{`twice()`, "4"},
			{`_ + 1`, "5"},
			{`const a = await lab.wait({ms: 3}); twice()`, "6 ok"},
			{`const early = () => late + made; globalThis.made = 1; 0`, "0"},
			{`const later = () => late + 1`, ""},
			{`const late = made; early() + later()`, "4"},
			{`for (;;) {}`, "StepLimitExceeded"},
			{`null.x`, "ExecutionFailure"},
			{`const kept = "x".repeat(3e6)`, ""},
			{`const more = "y".repeat(3e6)`, "MemoryLimitExceeded"},
			{`const kept = 0; const more = "y".repeat(3e6); store("n", a)`, ""},
			{`const p = lab.wait({ms: 50})`, "cancelled"},
			{`await p`, "Cancelled"},
			{`load("n") + a`, "6"},
			{`let all = null; for (;;) all = {all}`, "MemoryLimitExceeded"},
			{`all = null`, "null"},
		} {
			expect(t, s.Run(t.Context(), step[0]), step[1])
		}
		if memory := s.Memory(); memory < 3e6 || memory > 4e6 {
			t.Errorf("the session holds %d bytes", memory)
		}
	})
}

func TestComplete(t *testing.T) {
	l := newLab(t)
	s := l.NewSession()
	s.Run(t.Context(), `const config = { depth: 1, debug: { on: true }, get danger() { lab.write(); return { x: 1 } }, "de-sc": 0 }, list = [1]`)
	for text, want := range map[string]string{
		"f(conf":                              "config",
		"[...config?.de":                      "debug depth",
		"config.debug.o":                      "on",
		"config.danger.":                      "",
		"list.fil":                            "fill filter",
		"crypto.subtle.di":                    "digest",
		"Math.fl":                             "floor",
		"to":                                  "toLocaleString toString tools",
		"await tools.lab.e":                   "echo echo_cbor",
		"lab.get":                             "get_order",
		"tools.lab.write({ ":                  "ms text",
		"lab.write.raw({ms: f(a, {b: '}'}), ": "text",
		"await lab.wait({ te":                 "text",
		"lab.wait({ ms: conf":                 "config",
		"lab.wait({}, { conf":                 "config",
		"nope.":                               "",
		"f().a":                               "",
	} {
		if prefix, names := s.Complete(text); strings.Join(names, " ") != want || !strings.HasSuffix(text, prefix) {
			t.Errorf("%q: got %q, %q", text, prefix, names)
		}
	}
	if len(l.written) > 0 {
		t.Error("completion ran a getter")
	}
	if !codemode.Incomplete("if (a) {") || codemode.Incomplete("a b") {
		t.Error("Incomplete is wrong")
	}
}

func TestAHookMayUseItsSession(t *testing.T) {
	inLab(t, "limits, memory and completion", func(t *testing.T, l *lab) {
		var s *codemode.Session
		s = l.NewSession(codemode.WithObserver(codemode.Observer{Log: func(string) {
			s.SetLimits(codemode.Limits{Steps: s.Limits().Steps / 1e4})
			s.Memory()
			s.Complete("la")
		}}))
		const loop = `for (let i = 0; i < 1e5; i++); 1`
		expect(t, s.Run(t.Context(), `console.log(1); `+loop), "1")
		expect(t, s.Run(t.Context(), loop), "StepLimitExceeded")
	})
}
