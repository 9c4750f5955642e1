package parser

import (
	"strings"
	"testing"
)

// tree gives the Dump of a script on one line.
func tree(t *testing.T, source string, options Options) string {
	t.Helper()
	script, err := Parse(source, options)
	if err != nil {
		t.Errorf("%s: %v", source, err)
		return ""
	}
	return strings.Join(strings.Fields(Dump(script)), " ")
}

// checkTrees takes pairs of a script and its tree.
func checkTrees(t *testing.T, options Options, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		if got := tree(t, c[0], options); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

// checkSameTrees takes pairs of scripts that must mean the same.
func checkSameTrees(t *testing.T, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		checkTrees(t, Options{}, [][2]string{{c[0], tree(t, c[1], Options{})}})
	}
}

func TestTrees(t *testing.T) {
	checkTrees(t, Options{}, [][2]string{
		{`[null, true, 0x10, 2n, 'a', /b/g]`, `(Return (ArrayLit null true 16 2n "a" /b/g))`},
		{"a?.b.c?.[d]?.(e)", "(Return (Chain (Call ?. (Index ?. (Member .c (Member ?.b a)) d) e)))"},
		{"(a?.b).c", "(Return (Member .c (Chain (Member ?.b a))))"},
		{"t`a${b}c`", `(Return (Call t (TemplateStrings "a" "c") b))`},
		{"`${`${{}}`}`", `(Return (Template "" "" (Template "" "" (ObjectLit))))`},
		{"a ??= --b + c++", "(Return (Assign ??= a (Binary + (Update prefix -- b) (Update ++ c))))"},
		{"[a, b = 1, ...c] = d", "(Return (Assign = (ArrayPattern a b 1 c) d))"},
		{"({ a, b: { c } } = d)", `(Return (Assign = (ObjectPattern "a" a "b" (ObjectPattern "c" c)) d))`},
		{"f(async (a) => await a, async(b))", "(Return (Call f (Function async => a (Return (Await a))) (Call async b)))"},
		{"f(function* g() { yield* a })", "(Return (Call f (Function * g (ExprStmt (Yield * a)))))"},
		{"a / b / c; /=/.d", "(ExprStmt (Binary / (Binary / a b) c)) (Return (Member .d /=/))"},
		{"if (a) /b/.c; else {}", "(If a (ExprStmt (Member .c /b/)) (Block))"},
		{"x: for await (const a of b) continue x", "(Labeled x (ForEach await of a b (Continue x)))"},
		{"for (var a = (b in c); ; ) break", "(For (Declaration var a (Binary in b c)) (Break))"},
		{"switch (a) { case 1: default: b }", "(Switch a 1 (ExprStmt b))"},
		{"try { throw a } catch { } finally { }", "(Try (Block (Throw a)) (Block) (Block))"},
	})
}

func TestPrecedence(t *testing.T) {
	checkSameTrees(t, [][2]string{
		{"a || b && c | d ^ e & f == g < h << i + j * k ** l", "a || (b && (c | (d ^ (e & (f == (g < (h << (i + (j * (k ** l))))))))))"},
		{"a - b - c", "(a - b) - c"},
		{"a ** b ** -c", "a ** (b ** (-c))"},
		{"a ? b : c ? d : e = f", "a ? b : (c ? d : (e = f))"},
		{"!await a in b", "(!(await a)) in b"},
		{"new new A.b()(c).d()", "(new (new (A.b)())(c)).d()"},
		{"f(a => b, c)", "f((a => b), c)"},
		{"a?.5:1", "a ? 0.5 : 1"},
	})
}

func TestSemicolonInsertion(t *testing.T) {
	checkSameTrees(t, [][2]string{
		{"a\n++b", "a; ++b"},
		{"a\n(b)\n[c]\n`d`", "a(b)[c]`d`"},
		{"return\na", "return; a"},
		{"do a; while (b) c", "do a; while (b); c"},
		{"async\nfunction f() {}", "async; function f() {}"},
		{"class A { a\nb\nget\n*c() {} }", "class A { a; b; get; *c() {} }"},
		{"const f = () => {}\n[1]", "const f = () => {}; [1]"},
	})
}

func TestDumpIndentsStatements(t *testing.T) {
	script, err := Parse("if (a) { b() }\nc", Options{})
	if want := "(If a\n  (Block\n    (ExprStmt (Call b))))\n(Return c)"; err != nil || Dump(script) != want {
		t.Errorf("got %v and\n%s", err, Dump(script))
	}
}

func BenchmarkParse(b *testing.B) {
	const source = `
interface Order { id: string; total: number; status: "open" | "shipped" }
const { items } = await tools.orders.list({ status: "open", limit: 50 });
const details = await Promise.all(items.map(({ id }: Order) => tools.orders.lookup({ id })));
const byCustomer = new Map<string, number>();
for (const order of details) {
  if (!order.customer?.email || !/^\S+@\S+$/.test(order.customer.email)) continue;
  byCustomer.set(order.customer.email, (byCustomer.get(order.customer.email) ?? 0) + order.total);
}
return [...byCustomer].sort((a, b) => b[1] - a[1]).slice(0, 5).map(([email, total]) => ({ email, total: total.toFixed(2) }));`
	b.SetBytes(int64(len(source)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Parse(source, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
