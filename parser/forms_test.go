package parser

import (
	"strings"
	"testing"
)

func TestWrappingIsSkipped(t *testing.T) {
	for _, source := range []string{
		"\uFEFFnamed", "#!/usr/bin/env node\nnamed", "\uFEFF#!/usr/bin/env node\r\nnamed\r\n",
		"```\nnamed\n```", "\n\n```js\nnamed\n```\n\n", "\uFEFF```TypeScript\r\n#!x\r\nnamed\r\n```\r\n",
		"````js title=\"a.js\"\nnamed\n````", "```js named```", "```named```", "~~~js\r\nnamed\r\n~~~\r\n", "```js\nnamed", "  ```mjs\n  named\n  ```",
	} {
		script, err := Parse(source, Options{})
		if err != nil || Dump(script) != "(Return named)" || int(script.Free[0].Start) != strings.Index(source, "named") {
			t.Errorf("%q: %v", source, err)
		}
	}
	checkSameTrees(t, [][2]string{{"```js\nf(`\n\\`\\`\\`\n`)\n```", "f(`\n\\`\\`\\`\n`)"}, {"```js\n`a````", "`a`"}, {"~~~a", "~(~(~a))"}})
}

func TestResult(t *testing.T) {
	const callMain = `; return typeof main === "function" ? main() : main`
	checkSameTrees(t, [][2]string{
		{"a; b;;", "a; return b"},
		{"f(); function f() {}", "return f(); function f() {}"},
		{"a; async () => 1", "a; return (async () => 1)()"},
		{"async function () {}", "return (async function () {})()"},
		{"'use strict'; function main() {}", "'use strict'; function main() {}" + callMain},
		{"a; export default function main() {}", "a; function main() {}" + callMain},
		{"export default function main() {}\nawait main(1)", "function main() {}\nreturn await main(1)"},
		{"a\n{ a, b: 1 };", "a; return { a, b: 1 }"},
		{"{ a }", "return { a }"},
	})
	checkTrees(t, Options{}, [][2]string{
		{"function f() {} function g() {}", "(FunctionDecl f (Function f)) (FunctionDecl g (Function g))"},
		{"{ a } b", "(Block (ExprStmt a)) (Return b)"},
		{"{ if (a) {} }", "(Block (If a (Block)))"},
		{"{ a = 1 }", "(Block (ExprStmt (Assign = a 1)))"},
		{"{ a; }", "(Block (ExprStmt a))"},
	})
}

func TestSessionInput(t *testing.T) {
	checkTrees(t, Options{Session: true}, [][2]string{
		{"", ""},
		{"{}", "(Return (ObjectLit))"},
		{"{ a: 1 }.a", `(Return (Member .a (ObjectLit "a" 1)))`},
		{"{ let a }", "(Block (Declaration let a))"},
		{"() => 1", "(Return (Function => (Return 1)))"},
		{"function f() {}", "(FunctionDecl f (Function f))"},
	})
}

func TestIncomplete(t *testing.T) {
	for source, want := range map[string]bool{
		"f(a,": true, "{ a: 1,": true, "if (a) {": true, "a +": true, "`a": true, "`${a": true, "/* a": true,
		"class A {": true, "let a: Map<": true, "interface A {": true, "try {}": true, "a ? b": true,
		"a": false, "f(a))": false, "'a": false, "a b": false, "let a, a": false,
	} {
		if _, err := Parse(source, Options{Session: true}); Incomplete(err) != want {
			t.Errorf("%s: want %v, got the error %v", source, want, err)
		}
	}
}

func TestLocate(t *testing.T) {
	for source, want := range map[string][2]int{
		"x": {1, 1}, "\uFEFFx": {1, 1}, "a\n\n x": {3, 2}, "a\r\n\r\nx": {3, 1}, "a\rx": {2, 1}, "'é😀' x": {1, 6},
	} {
		if line, column := Locate(source, Pos(strings.Index(source, "x"))); [2]int{line, column} != want {
			t.Errorf("%q: got %d:%d", source, line, column)
		}
	}
}
