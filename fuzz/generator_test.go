package fuzz

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/parser"
)

var (
	//go:embed testdata/grammar.txt
	grammarText string
	//go:embed testdata/prelude.js
	prelude string
	//go:embed testdata/discover.js
	discoverScript string
)

// grammar gives the alternatives of each rule. Its file explains the notation.
type grammar map[string][]string

func readGrammar() grammar {
	g, rule := grammar{}, ""
	for line := range strings.Lines(grammarText) {
		switch text := strings.TrimSpace(line); {
		case text == "" || line[0] == '#':
		case line[0] == '\t':
			g[rule] = append(g[rule], text)
		default:
			rule = text
		}
	}
	return g
}

// builtin is a function that scripts can reach, with values that it is meant to be called on.
type builtin struct {
	Source, Name string
	Receivers    []string
}

// discover asks the library itself, so a new built-in is fuzzed without being listed.
func discover(t testing.TB, l *lab, g grammar) (builtins []builtin) {
	var script strings.Builder
	script.WriteString(prelude + "const specimens = [")
	for _, source := range slices.Concat(g["specimen"], g["meddler"], g["string"], g["number"]) {
		fmt.Fprintf(&script, "[%q, %[1]s],\n", source)
	}
	result := l.runtime.Run(t.Context(), script.String()+"];"+discoverScript, codemode.WithLimits(boundary.DefaultLimits()))
	if err := result.Decode(&builtins); err != nil {
		t.Fatal(result.Text())
	}
	return builtins
}

// addCalls makes the rules that name the built-ins.
func (g grammar) addCalls(builtins []builtin) {
	for i, b := range builtins {
		receiver := fmt.Sprint("receiver", i)
		g[receiver] = append(slices.Clone(b.Receivers), "«expression»")
		g["builtin"] = append(g["builtin"], b.Source)
		g["call"] = append(g["call"], fmt.Sprintf("%s.call(r = «%s», «arguments»)", b.Source, receiver))
		if b.Name != "" {
			g["name"] = append(g["name"], b.Name)
		}
	}
}

// generator expands a grammar as its choices direct, so that a small change to them is
// a small change to the script.
type generator struct {
	grammar
	choices []byte
	out     strings.Builder
}

const (
	maxSteps = 12
	maxDepth = 14
)

func (g grammar) generate(choices []byte) string {
	gen := generator{grammar: g, choices: choices}
	fmt.Fprintf(&gen.out, "%smeddled = %d;\n", prelude, gen.choose(256))
	for range maxSteps {
		if len(gen.choices) > 0 {
			gen.expand("«step»\n", []string{"await"}, 0)
		}
	}
	return gen.out.String() + "console.log(a, b, c, d, r); return a"
}

// choose gives a number below n, which is 0 once the choices are used up.
func (g *generator) choose(n int) (choice int) {
	for rest := n - 1; rest > 0 && len(g.choices) > 0; rest >>= 8 {
		choice, g.choices = choice<<8|int(g.choices[0]), g.choices[1:]
	}
	return choice % n
}

func (g *generator) expand(text string, allowed []string, depth int) {
	for {
		literal, rest, found := strings.Cut(text, "«")
		g.out.WriteString(literal)
		if !found {
			return
		}
		var reference string
		reference, text, _ = strings.Cut(rest, "»")
		rule, inner := resolve(reference, allowed)
		g.expand(g.alternative(rule, inner, depth), inner, depth+1)
	}
}

// resolve splits a reference into its rule and what is allowed inside it.
func resolve(reference string, allowed []string) (rule string, inner []string) {
	if rule, only, found := strings.Cut(reference, ":"); found {
		return rule, strings.Fields(only)
	}
	rule, more, _ := strings.Cut(reference, "+")
	return rule, slices.Concat(allowed, strings.Fields(more))
}

func (g *generator) alternative(rule string, allowed []string, depth int) string {
	alternatives := g.grammar[rule]
	if depth > maxDepth {
		return alternatives[0]
	}
	chosen := alternatives[g.choose(len(alternatives))]
	if guarded, ok := strings.CutPrefix(chosen, "@"); ok {
		need, text, _ := strings.Cut(guarded, " ")
		if !slices.Contains(allowed, need) {
			return alternatives[0]
		}
		return text
	}
	return chosen
}

func newGenerator(t testing.TB) (*lab, grammar) {
	l, g := newLab(t), readGrammar()
	g.addCalls(discover(t, l, g))
	return l, g
}

func randomChoices(seed int) []byte {
	choices := make([]byte, 20+seed%200)
	rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8), byte(seed >> 16)}).Read(choices)
	return choices
}

// FuzzGenerated runs scripts that the grammar makes of the fuzzer's bytes.
func FuzzGenerated(f *testing.F) {
	for seed := range 200 {
		f.Add(randomChoices(seed))
	}
	l, g := newGenerator(f)
	f.Fuzz(func(t *testing.T, choices []byte) {
		l.runTwice(t, g.generate(choices), codemode.WithoutCheck())
	})
}

func TestGeneratedScriptsParse(t *testing.T) {
	_, g := newGenerator(t)
	for seed := range 2000 {
		script := g.generate(randomChoices(seed))
		if _, err := parser.Parse(script, parser.Options{}); err != nil {
			t.Fatalf("%v\n%s", err, strings.TrimPrefix(script, prelude))
		}
	}
}
