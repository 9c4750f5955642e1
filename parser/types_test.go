package parser

import (
	"slices"
	"testing"
)

func TestTypesAreSkipped(t *testing.T) {
	var cases [][2]string
	for _, text := range []string{
		"string[][]", "readonly (A | B)[]", "| 'a' | 'b'", "A & { b?: 1 }", "-1 | 2n | null | void",
		"Map<string, Array<Set<number>>>", "A.B<C>['d'][number]", "keyof typeof a.b", "unique symbol",
		"[a: string, b?: number, ...rest: boolean[]]", "[A?, ...B[]]", "[]", "{}",
		"{ a: 1; b(c: D): void, new (): E\n [k: string]: unknown; get f(): 1; <T>(g: T): T; 'h-i'?: 2; class: 3 }",
		"{ -readonly [K in keyof T as `get${Capitalize<K & string>}`]-?: T[K] }",
		"() => void", "(a: A, b?: B, ...c: C[]) => Promise<void>", "({ a, b }: A, [c]: B) => void", "(() => A) | null",
		"<T extends object = {}>(a: T) => a is U", "abstract new (...args: any[]) => object", "(this: A) => asserts this is B",
		"T extends (infer E extends string)[] ? E : T extends null ? 1 : never",
		"T extends (...args: any[]) => infer R ? R : never",
		"Awaited<ReturnType<typeof tools.a.b>>", "typeof import('a')", "import('a').B<C>", "typeof this.a", "typeof a[number]",
		"\n  | { ok: true }\n  | { ok: false }", "Record<\n  string,\n  number\n>",
	} {
		cases = append(cases,
			[2]string{"let a: " + text + " = 1", "let a = 1"},
			[2]string{"type X<T> = " + text + "\nf(a as " + text + ", g<A, " + text + ">())", "f(a, g())"},
			[2]string{"f(function (a: " + text + "): " + text + " {}, (b?: " + text + ") => 1)", "f(function (a) {}, (b) => 1)"})
	}
	checkSameTrees(t, cases)
}

func TestTypeScriptIsErased(t *testing.T) {
	checkSameTrees(t, [][2]string{
		{"interface A<T> extends B<T>, C { a: T }\ntype D = A<1>\nf()", "f()"},
		{"declare const a: 1; declare function b(): void; declare class C { m(): void }\ndeclare module 'x' { const y: 1 }\ndeclare global { }\nf()", "f()"},
		{"import type { A } from 'a'; import { type B } from 'b'; export type { A }; export interface C {}\nexport {}; f()", "f()"},
		{"let a!: number, b: Array<1>= []", "let a, b = []"},
		{"a!.b![c]!()!.d!++; (d as any) = e! + 1; (f! as G).h", "a.b[c]().d++; d = e + 1; f.h"},
		{"a?.b!.c", "a?.b.c"},
		{"f({ a } as const satisfies B, c as unknown as D[] ?? [], e as number < 1, g as H > 2)", "f({ a }, c ?? [], e < 1, g > 2)"},
		{"new Map<string, number[]>(); new Set<A>; f<A, B>(c); a?.b<C>(); a?.<B>(c); t<A>`x`", "new Map(); new Set; f(c); a?.b(); a?.(c); t`x`"},
		{"xs.reduce<Record<string, { n: number }>>((a, x) => a, {})", "xs.reduce((a, x) => a, {})"},
		{"f(<T,>(a: T): T => a, async <T>(a?: T, ...b: T[]): Promise<void> => {}, <const T extends 1>() => 1)", "f((a) => a, async (a, ...b) => {}, () => 1)"},
		{"f(({ a, b = 1 }: { a: 1 } = {}, [c]: C): { d: 1 } => ({}))", "f(({ a, b = 1 } = {}, [c]) => ({}))"},
		{"xs.filter((x): x is NonNullable<typeof x> => !!x)", "xs.filter((x) => !!x)"},
		{"a ? (b): C => d : (e: F): G => h", "a ? (b) => d : (e) => h"},
		{"function f(a: 1): 1; function f<T>(this: A, a?: T): asserts a {}\nf()", "function f(a) {}\nf()"},
		{"try {} catch (e: unknown) {} for (const [a, b] of c as D[]) {} for (let i: number = 0; ; ) {}", "try {} catch (e) {} for (const [a, b] of c) {} for (let i = 0; ; ) {}"},
		{"f({ m<T>(a: T): void {}, get a(): 1 {}, async *g(): G<1> {} })", "f({ m(a) {}, get a() {}, async *g() {} })"},
		{"abstract class A<T> extends B<T> implements C, D<T> { abstract m(): void; abstract a: 1; declare b: 1; [k: string]: 1 }", "class A extends B {}"},
		{"class A { private a = 1; protected static readonly b?: 2; #c!: 3; public override async m?<T>(): 4 {} constructor(); private constructor(a?: 1) {} }",
			"class A { a = 1; static b; #c; async m() {} constructor(a) {} }"},
		{"class A { readonly; private() {} declare = 1; abstract }", "class A { 'readonly'; 'private'() {} 'declare' = 1; 'abstract' }"},
	})
}

func TestJavaScriptThatResemblesTypes(t *testing.T) {
	checkSameTrees(t, [][2]string{
		{"f(a < b, c > (d))", "f((a < b), (c > d))"},
		{"f(i<n, j>(k))", "f((i < n), (j > k))"},
		{"a<b || c>(d)", "(a < b) || (c > d)"},
		{"a<b && c>d; i<n>>1", "(a < b) && (c > d); i < (n >> 1)"},
		{"a ? (b) : c => d", "a ? b : ((c) => d)"},
		{"a ? (b, c) : (d) => e", "a ? (b, c) : (d => e)"},
		{"switch (a) { case (b): c => d }", "switch (a) { case b: (c => d) }"},
		{"a\n!b", "a; !b"},
		{"type\nA\n= 1; declare\nlet b; abstract\nclass C {}", "type; A = 1; declare; let b; abstract; class C {}"},
		{"const type = 1, as = 2, namespace = 3; type in as; module instanceof namespace", "const type = 1, as = 2, namespace = 3; (type) in as; (module) instanceof namespace"},
		{"for (type of types) ;", "for ((type) of types) ;"},
	})
}

func TestErasingKeepsPositions(t *testing.T) {
	const source = "const a: Map<string, 1> = f<A>(b as B)"
	script, err := Parse(source, Options{})
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	for _, name := range script.Free {
		texts = append(texts, source[name.Start:name.End])
	}
	if !slices.Equal(texts, []string{"f", "b"}) {
		t.Errorf("got %q", texts)
	}
}
