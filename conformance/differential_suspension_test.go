package conformance

import (
	"maps"
	"strings"
	"testing"
)

// The evaluator rewrites each statement that can suspend. These scripts suspend anywhere,
// and log the order in which everything happens.
const suspensionSetUp = `
const log = [], note = (v) => (log.push(show(v)), v);
let fuel = 12, shared = 0;
const more = () => fuel-- > 0, fail = (v) => { throw v; };
const o = { p: 1, get g() { return note("get"); }, set g(v) { note(["set", v]); }, m(...args) { return note([this === o, ...args]).length; } };
class Box { #v = 1; constructor(...args) { note(args); } static async bump(box, v) { return box.#v += await v; } }
function* items(n) { try { for (let i = 0; i < n; i++) note(yield note(i)); } finally { note("closed"); } }
async function* later(n) { try { yield* items(n); } finally { note("closed later"); } }
(async () => { for (let i = 0; i < 40; i++) log.push(await "."), shared++; })();
`

var suspending = grammar{
	"atom":   strings.Fields(`a b c shared o.p o.g 0 1 2 null undefined "p" note(a) note(3)`),
	"place":  {"a", "b", "shared", "o.p", "o.g", "xs[«e»]", "note(o)[«e»]", "(«e», o).p"},
	"assign": strings.Fields(`= = += -= &&= ||= ??=`),
	"binary": strings.Fields(`+ - < === && || ?? ,`),
	"e": lines(`
		«atom»
		«pause»
		«pause»
		«pause»
		«pause»
		note(«e»)
		(«e» «binary» «e»)
		(«atom» «binary» «e»)
		(«e» ? «e» : «e»)
		(!«e»)
		(typeof «e»)
		(«place» «assign» «e»)
		(«place»++)
		(delete xs[«e»])
		[«e», , ...items(2), «e»]
		[...xs, «e»]
		({ x: «e», ...o, [«e»]: «e» })
		` + "`${«e»}-${«e»}`" + `
		` + "o.m`${«e»}-${«e»}`" + `
		o.m(«e», ...xs, «e»)
		o[(«e», "m")](«e»)
		(«e» ? o : null)?.m(«e»).x?.[«e»]
		o.none?.(«e»)
		(o?.m)(«e»)
		new Box(«e», «e»)
		fail(«e»)
		(«pattern» = «source», a)
		(class { static [«e»] = note(a); [«e»]() {} }).length
		(() => a++)()`),
	"test": {"«e»", "(«test» && «test»)", "(«test» || «test»)", "!«test»"},
	"pattern": lines(`
		[a, b]
		[«place» = «e», , «place» = «e»]
		[a = «e», ...«place»]
		[[a = «e»] = [«e»], b]
		{ p: «place», none: «place» = «e» }
		{ [«e»]: a = «e», ...b }`),
	"binding": {"[c]", "[c = «e»]", "[, c = «e», d = «e»]", "{ [«e»]: c = «e» }", "{ none: c = «e», ...d }"},
	"source":  {"xs", "items(1)", "items(3)", "[«e», «e»]"},
	"s": lines(`
		note(«pause»);
		note(«e»);
		«e»;
		«s» «s»
		{ «s» «s» «s» }
		{ let c = «pause»; closures.push(() => c); «s» c++; }
		{ const «binding» = («source»); note(c); }
		{ const value = «e»; { const c = value; «s» } }
		if («e») { «s» } else { «s» }
		if («test») { «s» } else if («test») { «s» }
		«test» ? note(«e») : «e»;
		«test» || note(«e»);
		if («e») return «e»;
		if («test») return «test» ? «e» : «e»;
		if («e») throw «e»;
		for (let c = «e»; more() && («e», c !== 2); c++, «e») { closures.push(() => c); «body» }
		while (more() && «e») { «body» }
		do { «body» } while («e» && more());
		for (const c of «source») { closures.push(() => c); «body» }
		for («place» of items(2)) { «body» }
		for (const «binding» of [[], xs]) { «body» }
		for (const c in («e», o)) { «body» }
		«loop»
		switch («e») { case «e»: «s» case 1: «s» break; default: «s» case «e»: «s» }
		switch («e») { case 0: «s» case "p": «s» break; default: «s» case 2: let c = 1; «s» }
		try { «s» «s» } catch (e) { const c = show(e); «s» }
		try { «s» } finally { «s» }
		try { fail([]); } catch («binding») { «s» } finally { «s» }`),
	"body": {"«s»", "«s» «jump» «s»", "try { «s» «jump» } finally { «s» }", "try { «s» } finally { «jump» }", "switch («e») { case 1: «jump» default: «s» }",
		"switch («e») { case 0: case 1: «jump» case 2: «s» }"},
	"jump": {"if («e») break;", "if («e») continue;", "if («e») break outer;", "if («e») continue outer;", "break inner;", "return «e»;"},
}

func compareSuspending(t *testing.T, head string, own grammar, drive string) {
	g := maps.Clone(suspending)
	maps.Copy(g, own)
	compareWithNode(t, g, 250, 7, suspensionSetUp, `const closures = [], xs = [5, 6];
		`+head+` f(a, b) { const c = 7; outer: for (const turn of items(2)) inner: { «s» «s» } return [a, b]; }
		try { `+drive+` } catch (e) { note(["threw", e]); }
		return log.join(" ") + show([xs, o.p, closures.map(attempt)]);`)
}

const resume = `const it = f(1, 2), step = async (how, v) => note(await it[how](v));
	for (let i = 0; i < «turns»; i++) await step("next", i % 3);
	await step("«how»", 8); await step("next"); await step("next");`

func TestControlFlowAgainstNode(t *testing.T) {
	compareSuspending(t, "function", grammar{
		"pause": {"«atom»", "«test»"},
		"loop":  {"while («test» && more()) { «body» }"},
	}, "note(f(1, 2));")
}

func TestAwaitAgainstNode(t *testing.T) {
	compareSuspending(t, "async function", grammar{
		"pause": {"(await «atom»)", "(await «e»)", "(await Promise.resolve(«e»))", "(await { then: (ok) => ok(note(1)) })", "(await Box.bump(new Box(), «e»))"},
		"loop":  {"for await (const c of later(2)) { «body» }", "for await («place» of «source») { «body» }"},
	}, "note(await f(1, 2));")
}

func TestYieldAgainstNode(t *testing.T) {
	compareSuspending(t, "function*", grammar{
		"pause": {"(yield «atom»)", "(yield «e»)", "(yield)", "(yield* «source»)"},
		"loop":  {"yield* items(2);"},
		"turns": {"1", "3", "6", "40"},
		"how":   {"next", "return", "throw"},
	}, resume)
}

func TestAsyncGeneratorsAgainstNode(t *testing.T) {
	compareSuspending(t, "async function*", grammar{
		"pause": {"(yield «atom»)", "(yield «e»)", "(await «e»)", "(await «atom»)", "(yield* «source»)", "(yield* later(1))"},
		"loop":  {"for await (const c of later(2)) { «body» }", "for await («place» of «source») { «body» }"},
		"turns": {"1", "3", "6", "40"},
		"how":   {"next", "return", "throw"},
	}, resume)
}
