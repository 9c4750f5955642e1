package fuzz

import (
	"errors"
	"testing"
	"unicode/utf8"

	"github.com/codemode/codemode/lexer"
	"github.com/codemode/codemode/parser"
)

// sampleScripts start the targets that take source text.
var sampleScripts = []string{
	"",
	"\uFEFF```js\r\nconst é = '\\u{1F600}\\x41\\\n', n = 0x1F + 1_0.5e-3 + .5; /* c */ return `a${`b${n}`}` // d\r\n```",
	"#!/usr/bin/env node\nexport default async function main() { return 10n ** 20n >> 2n }",
	`const {a = 1, b: [c, , ...d] = [2, 3, 4], ...e} = {f: 5}; [a, c, d, e, a?.b?.[0]?.() ?? typeof z]`,
	`class A extends Map { static #n = 0; static { A.#n++ } #x; get x() { return #x in this } constructor() { super(); new.target } async *m() { yield* [super.size] } }
	for await (const v of new A().m()) console.log(v)`,
	`outer: for (let i = 0; i < 3; i++) { switch (i) { case 0: continue outer; default: try { throw i } catch { break } finally { do; while (0) } } }`,
	`interface P<T> { a?: T[]; m(x: number): void } type U = keyof P<"a"> | [a: 1, ...b: 2[]];
	const f = <T extends object,>(x: T, y?: number): x is T => (x as unknown as U)! satisfies any; f<P<P<1>>>({})`,
	`"a1 b22".replace(/(?<l>[a-z])(\d+)/giu, "$2$<l>").split(/\s/).toSorted((a, b) => a.localeCompare(b))`,
	`function* g() { for (var k in {a: 1}) yield [k, arguments.length] } JSON.stringify([...g().map(String)], null, 1)`,
	`(await Promise.allSettled([tools.lab.json({a: [1]}), lab.cbor(new Uint8Array(2)), lab.fail(), lab.typed({id: 1})])).map((r) => r.status)`,
	`store("k", new Set([new Date(0)])); setTimeout(() => text(load("k")), 5); await new Promise((done) => setTimeout(done, 9)); search("typed").items`,
	`const deep = () => [0].map(deep); try { deep() } catch (e) { e.stack }`,
	`const grow = (s) => grow(s + s); grow("é")`,
	`[new URL("http://a.example/b?c=d#e"), (1234.5).toLocaleString("en-US"), new Date(0).toLocaleString(), structuredClone(new Error("x"))]`,
}

func addScripts(f *testing.F) {
	for _, script := range sampleScripts {
		f.Add(script)
	}
}

// FuzzLexer checks that tokens lie in order within the source, and that going back to a mark
// gives the same token again.
func FuzzLexer(f *testing.F) {
	addScripts(f)
	f.Fuzz(func(t *testing.T, source string) {
		if !utf8.ValidString(source) {
			return
		}
		l := lexer.Scan(source, 0)
		for end := int32(0); ; {
			mark := l.Mark()
			token := nextToken(&l)
			l.Reset(mark)
			if nextToken(&l) != token {
				t.Fatalf("%+v is not read the same way twice", token)
			}
			if token.Start < end || token.End < token.Start || int(token.End) > len(source) {
				t.Fatalf("%+v is out of place after offset %d", token, end)
			}
			if token.Kind == lexer.EOF || token.Kind == lexer.Illegal {
				return
			}
			end = token.End
			if end == token.Start || !utf8.ValidString(source[token.Start:end]) {
				t.Fatalf("%+v is empty or splits a character", token)
			}
		}
	})
}

// nextToken stands in for the parser, and lets the offset decide what a slash or a brace is.
func nextToken(l *lexer.Lexer) (token lexer.Token) {
	l.Next(&token)
	switch {
	case token.Start%2 == 1:
	case token.Kind == lexer.Slash:
		l.RegExp(&token)
	case token.Kind == lexer.RBrace:
		l.Template(&token)
	}
	return token
}

// FuzzParser checks that any text gives a tree or an error whose positions lie within it.
func FuzzParser(f *testing.F) {
	addScripts(f)
	f.Fuzz(func(t *testing.T, source string) {
		for _, session := range []bool{false, true} {
			script, err := parser.Parse(source, parser.Options{Session: session})
			if err != nil {
				if e, ok := errors.AsType[*parser.Error](err); !ok || e.Message == "" || e.Pos < 0 || int(e.Pos) > len(source) {
					t.Fatalf("refused with %#v", err)
				}
				continue
			}
			parser.Walk(script.Main, func(n parser.Node) bool {
				if span := n.Range(); span.Start < 0 || span.Start > span.End || int(span.End) > len(source) {
					t.Fatalf("a %T is at %+v", n, span)
				}
				return true
			})
		}
	})
}
