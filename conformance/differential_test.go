package conformance

import (
	"encoding/json"
	"flag"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/internal/testkit/nodetest"
)

var (
	seed  = flag.Uint64("seed", 1, "the seed of the scripts that are compared with Node")
	scale = flag.Int("scale", 1, "how many times the usual number of scripts to compare with Node")
)

// A grammar lists the alternatives for each rule. «name» in one stands for that rule.
// Deep down only the first alternative is taken, so it must not recur.
type grammar map[string][]string

var rulePattern = regexp.MustCompile(`«\w+»`)

func (g grammar) expand(r *rand.Rand, text string, depth int) string {
	return rulePattern.ReplaceAllStringFunc(text, func(reference string) string {
		alternatives := g[strings.Trim(reference, "«»")]
		choice := nodetest.Pick(r, alternatives...)
		if r.IntN(3) >= depth && rulePattern.MatchString(choice) {
			choice = alternatives[0]
		}
		return g.expand(r, choice, depth-1)
	})
}

// lines gives the alternatives of a rule, written one on a line.
func lines(text string) []string {
	return strings.Split(strings.ReplaceAll(strings.TrimSpace(text), "\t", ""), "\n")
}

// prelude defines show, which writes as ASCII what JSON would blur, and attempt.
const prelude = `
const show = (v) =>
  typeof v === "string" ? JSON.stringify(v).replace(/[^ -~]/g, (c) => "\\u" + c.charCodeAt(0).toString(16))
  : typeof v === "bigint" ? v + "n" : typeof v === "function" ? "function" : Object.is(v, -0) ? "-0"
  : v instanceof Error ? v.name : v instanceof Date ? "Date " + +v
  : Object(v) === v ? "{" + Object.entries(v).map(([k, x]) => show(k) + ":" + show(x)) + "}" + (v.length ?? "") : String(v);
const attempt = (f) => { try { return show(f()); } catch (e) { return show(e); } };
`

// compareWithNode expands a template into scripts, each of which must return the same
// text here and in Node.
func compareWithNode(t *testing.T, g grammar, count, depth int, setUp, template string) {
	t.Setenv("TZ", "UTC")
	r := rand.New(rand.NewPCG(*seed, 0))
	scripts := make([]string, count**scale)
	for i := range scripts {
		scripts[i] = g.expand(r, template, depth)
	}
	rt, err := codemode.New(codemode.Config{})
	if err != nil {
		t.Fatal(err)
	}
	head := `"use strict";` + prelude + setUp + "\n"
	inNode := `(script) => (async () => {}).constructor(` + quoteJSON(t, head) + ` + script)()`
	nodetest.Compare(t, inNode, scripts, func(script string) string {
		result := rt.Run(t.Context(), head+script, codemode.WithoutCheck())
		if !result.OK() {
			return result.Text()
		}
		return result.ValueText()
	})
}

func quoteJSON(t *testing.T, text string) string {
	quoted, err := json.Marshal(text)
	if err != nil {
		t.Fatal(err)
	}
	return string(quoted)
}
