package main

import (
	"strings"
	"testing"
)

func TestPipedREPL(t *testing.T) {
	dir, shop := writeFiles(t, map[string]string{"lib.js": "\uFEFFconst doubled = [1, 2]\r\n  .map((n) => n * 2);\r\n"}), startShop(t)
	for _, c := range []struct{ input, stdout, stderr string }{
		{"", "", ""},
		{"const x = 1\nconst x = 2\n\nx + 1\n_ * 2", "undefined\nundefined\n3\n6\n", ""},
		{"\uFEFFfunction f(n) {\r\n  return `${n}\r\n`\r\n}\r\nf(1)\r\n", "undefined\n'1\\n'\n", ""},
		{"{a: new Map([[1, 2n]])}\n.5", "{ a: Map(1) { 1 => 2n } }\n0.5\n", ""},
		{"await shop.echo({a: 1})", "'{\"a\":1}'\n", ""},
		{"let kept = 1\nnope\nkept", "undefined\n1\n", "nope is not defined"},
		{"let kept = 1\nfor (;;);\nkept", "undefined\n1\n", "StepLimitExceeded"},
		{"[1,", "", "never closed"},
		{"console.log('\\x1b[2J')\nawait shop.refuse()", "\\u001b[2J\nundefined\n", `sold \u001b[2Jout`},
		{"await shop.order()", "", `--allow "shop.order"`},
		{"await shop.echo(); null.x\nlastCalls().length", "1\n", "shop.echo 1 ok\nIn the next script, lastCalls()"},
		{"[\n" + strings.Repeat("1,\n", 200_000) + "].length\n2", "200000\n2\n", ""},
		{".exit\n1", "", ""},
		{".tools refuse", "tools.shop.refuse  Does refuse.\n", ""},
		{".ast f(1,\n2)", "(Return (Call f 1 2))\n", ""},
		{".ast 1 1", "", "ParseError"},
		{".load lib.js\ndoubled", "undefined\n[ 2, 4 ]\n", ""},
		{".load missing.js", "", "missing.js"},
		{".load", "", "usage: .load FILE"},
		{".lmits", "", "Did you mean .limits?"},
		{".limits --timeout soon", "", "want a positive duration"},
		{"let a = 1\nnope\nlet a = 2\n[a]\n.save s.js\n.reset\ntypeof a\n.load s.js", "undefined\nundefined\n[ 2 ]\n'undefined'\nundefined\nundefined\n[ 2 ]\n", "Saved 3 inputs"},
	} {
		want := invocation{args: shop.flags("--max-steps", "1e7"), stdin: c.input, stderr: c.stderr}
		if c.stderr != "" { // each of those has an input that fails
			want.code = 1
		}
		if got := want.check(t, dir); got != c.stdout {
			t.Errorf("%.100q\n got %.200q\nwant %q", c.input, got, c.stdout)
		}
	}
	for _, want := range []invocation{
		{stdin: ".help", stdout: ".describe PATH"},
		{stdin: ".tools", stdout: "tools.formats.parseCsv"},
		{args: args("--deny", "formats.*"), stdin: ".tools", stdout: "There are no tools"},
		{args: shop.flags(), stdin: ".describe shop.echo", stdout: "tools.shop.echo(input"},
		{args: shop.flags(), stdin: "await shop.echo()\nawait shop.echo()\n.usage", stdout: "tool calls   1           2\n"},
		{args: shop.flags(), stdin: ".limits --max-calls 0\n.reset\nawait shop.echo()", stdout: "--max-calls        0\n", code: 1, stderr: "ToolCallLimitExceeded"},
		{stdin: strings.Repeat("1", 2<<20), code: 2, stderr: "longer than 1048576 bytes"},
		{args: args("--root", ".", "run"), code: 2, stderr: "the command comes first"},
	} {
		want.check(t, dir)
	}
}
