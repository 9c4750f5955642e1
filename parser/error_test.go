package parser

import (
	"errors"
	"strings"
	"testing"
)

// checkErrors takes pairs of a script, with a caret at its error, and words that
// the message or a suggestion must hold.
func checkErrors(t *testing.T, unsupported bool, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		_, err := Parse(strings.Replace(c[0], caret, "", 1), Options{})
		got, ok := errors.AsType[*Error](err)
		if !ok {
			t.Errorf("%s: accepted", c[0])
			continue
		}
		said := got.Message + " " + strings.Join(got.Suggestions, " ")
		if int(got.Pos) != strings.Index(c[0], caret) || !strings.Contains(said, c[1]) || got.Unsupported != unsupported {
			t.Errorf("%s: at %d, unsupported %v: %s", c[0], got.Pos, got.Unsupported, said)
		}
	}
}

func TestSyntaxErrors(t *testing.T) {
	checkErrors(t, false, [][2]string{
		{"‸ // nothing", "empty"},
		{"function f() ‸{ if (a) {}", "'{' is never closed"},
		{"f([1, 2\n‸return", "'[' opened at line 1, column 3"},
		{"f();‸)", "closes nothing"},
		{"x = { a ‸= 1 }", "name: value"},
		{"let a: ‸= 1", "TypeScript type"},
		{"x = ‸<div>a</div>", "JSX"},
		{"a ?? b ‸|| c", "parentheses"},
		{"‸-a ** 2", "parentheses"},
		{"x = ‸/(/", "Unterminated group"},
		{"`‸\\u`", "hexadecimal"},
	})
}

func TestEarlyErrors(t *testing.T) {
	checkErrors(t, false, [][2]string{
		{"let a; const ‸a = 1", "already declared at line 1, column 5"},
		{"let a; { var ‸a }", "already declared"},
		{"function f(a, ‸a) {}", "already declared"},
		{"try {} catch (e) { let ‸e }", "already declared"},
		{"const ‸a", "needs a value"},
		{"const ‸package = 1", "Choose another name"},
		{"‸eval = 1", "eval"},
		{"‸f() = 1", "assign"},
		{"‸a?.b = 1", "optional chain"},
		{"delete ‸a", "delete"},
		{"xs.map((x) => ‸await x)", "Promise.all"},
		{"‸yield 1", "generator"},
		{"for (;;) xs.forEach(() => { ‸break })", "forEach"},
		{"a: { ‸continue a }", "loop"},
		{"class A { m() { this.‸#a } }", "#a"},
		{"class A { constructor() {} ‸constructor() {} }", "constructor"},
		{"class A { constructor() { ‸super() } }", "super"},
		{"class A { m(‸private a: 1) {} }", "constructor"},
		{"class A extends B { ‸constructor(private a) { if (a) super() } }", "super"},
		{"enum A { B = 'b', ‸C }", "needs a value"},
		{"enum A { B, ‸B }", "already declared"},
		{"class A { a = ‸arguments }", "arguments"},
	})
}

func TestUnsupportedSyntax(t *testing.T) {
	checkErrors(t, true, [][2]string{
		{"‸import fs from 'fs'", "tools"},
		{"await ‸import('fs')", "tools"},
		{"‸import.meta.url", "tools"},
		{"‸export const a = 1", "return"},
		{"‸namespace A {}", "object"},
		{"class A { ‸@log m() {} }", "decorators"},
		{"‸with (a) {}", "Destructure"},
		{"‸await using a = b", "finally"},
		{`x = ‸/[\q{ab}]/v`, "alternatives"},
	})
}

func TestOtherLanguages(t *testing.T) {
	checkErrors(t, false, [][2]string{
		{"‸import json", "Python"},
		{"from ‸os import path", "Python"},
		{"def ‸f(a):\n  return a", "Python"},
		{"for ‸i in range(3):", "Python"},
		{"xs = [x ‸for x in ys]", "Python"},
		{"n = sum(x ‸for x in ys)", "Python"},
		{"‸```python\nprint(1)\n```", "Python"},
		{"‸```bash\nls -la\n```", "shell"},
		{"cat ‸a.txt | wc -l", "shell"},
		{"#!/bin/sh\nfor ‸f in *; do echo $f; done", "shell"},
		{"‸export TOKEN=1", "shell"},
		{"SELECT * FROM ‸users", "SQL"},
		{"This ‸script counts the orders.\nreturn 1", "prose"},
		{"Here it is:\n‸```js\nreturn 1\n```", "outside its Markdown code fence"},
		{"```js\nreturn 1\n‸```\nThat is all.", "outside its Markdown code fence"},
		{`{"code"‸: "return 1"} x`, "JavaScript itself"},
	})
}

func TestCommonMistakes(t *testing.T) {
	checkErrors(t, false, [][2]string{
		{"xs.map(x => { a: 1, b‸: 2 })", "=> ({"},
		{"xs.map(x => { ‸...x, b: 2 })", "=> ({"},
		{"xs.map(x => { id, b‸: 2 })", "=> ({"},
		{"return\n{ a: 1, b‸: 2 }", "on the line of `return`"},
		{"if (a ‸and b) {}", "&&"},
		{"a = not ‸b", "&&"},
		{"if (a) {} elif (b) ‸{}", "else if"},
		{"a = b ‸if c else d", "? a : b"},
		{"if (a) {}; ‸else {}", "no `if`"},
		{"xs[1‸:3]", "slice"},
		{"tools.a.b(id‸: 1)", "Pass one object"},
		{"f({ content‸-type: 1 })", "quotes"},
		{"if (a &amp‸;&amp; b) {}", "HTML"},
		{"xs = [1, 2, ...‸]", "in full"},
		{"x = ‸/(?i)a/", "/abc/i"},
		{"x = ‸/(?P<a>b)/", "(?<name>"},
	})
}

func TestOtherEncodings(t *testing.T) {
	checkErrors(t, false, [][2]string{
		{"‸\xFF\xFEa\x00", "UTF-16"},
		{"‸\x00a\x00;", "UTF-16"},
		{"‸a\x00\x00\x00", "UTF-32"},
		{"'caf‸\xE9'", "not valid UTF-8 (byte 0xE9)"},
	})
}
