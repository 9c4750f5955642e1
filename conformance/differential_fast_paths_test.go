package conformance

import (
	"strings"
	"testing"
)

// A Number is kept as an integer while it is a safe one, which no script may notice.
func TestIntegersNearTheirLimitsAgainstNode(t *testing.T) {
	compareWithNode(t, grammar{
		"n":     {"(«sign»2 ** «bits» + «small»)", "«small»", "«small»", "(«n» «op» «n»)", "(-«n»)", "(~«n»)", "Math.«math»(«n», «n»)"},
		"sign":  {"1 * ", "-1 * "},
		"bits":  strings.Fields("0 16 26 27 30 31 32 52 53 54 62 63 64"),
		"small": strings.Fields("0 0 (-0) 1 2 3 (-1) (-2) 0.5 (-0.5) (4/2) (1.5+1.5)"),
		"op":    strings.Fields("+ + - - * * / % % & | ^ << >> >>>"),
		"math":  strings.Fields("abs min max floor ceil round trunc sign imul"),
	}, 600, 4, "", `return attempt(() => {
		let x = «n», y = «n»;
		const list = [y, 7], half = y / 2 * 2;
		return [x++, x--, --x, x += «small», x «op» y, y «op» «small», x < y, x >= y, x === y, half === y, Object.is(half, y), !y, y + "",
			list.includes(half), list.indexOf(half), new Set(list).has(half), list[y], { [y]: 1 }[half], "ab"[y], JSON.stringify(y),
			[x, y, half, 0].filter(isFinite).sort((a, b) => a - b), new Float64Array([y])[0], new Int32Array([y])[0],
			new Int8Array([5, 6])[y], y in list, list.at(y), list.slice(y), "ab".charCodeAt(y), (function () { return arguments[y]; })(8, 9),
			Math.abs(y) < 9 && [list[y] += 1, list[y]++, list, delete list[y], Object.keys(list)]];
	});`)
}

func TestLoopsAgainstNode(t *testing.T) {
	compareWithNode(t, grammar{
		"start": strings.Fields(`0 0 0 1 -0 -2 0.5 3 "1" 1n 2**53-3 null`),
		"limit": strings.Fields(`3 3 4 2.5 n n xs.length xs.length "3" NaN -1 2**53+2`),
		"order": strings.Fields(`< < < <= > >= !==`),
		"test":  {"i «order» «limit»", "i «order» «limit»", "i «order» «limit»", "«limit» «order» i", "!(i «order» «limit»)", "j = i «order» «limit»", "i «order» j++"},
		"next":  strings.Fields(`i++ i++ i++ ++i i-- i+=2 i+=0.5 i=i+1 n=i++ j=i++ j=--i i=i++ j++ i++,j++ j=i,i++ j+=i++ (i++||j++)`),
		"over":  strings.Fields(`xs xs set map map.keys() xs.entries() "a😀b" bytes turns()`),
		"loop": lines(`
			for (let i = «start», j = 3; «test»; «next») { «guard» «body» «body» }
			for (let i = «start», j = 3; «test»; «next») { «guard» «body» «body» }
			{ let i = «start»; while («test») { «guard» «next»; «body» } }
			{ let i = «start»; do { «guard» «body» } while («next», «test») }
			for (let i of «over») { «guard» «body» «body» }
			for (let [k, i = 9] of map) { «guard» log.push(k); «body» }
			for (let i in xs) { «guard» «body» }
			(«over»).forEach?.((i) => { for (const once of [0]) { «guard» «body» } });`),
		"guard": {`if (--fuel < 0) throw "spent"; log.push(i, j);`},
		"when":  {"i > 1", "i === 1", "fuel % 2", "fuel % 3 === 0", "typeof i !== 'number'"},
		"body": lines(`
			;
			«change»;
			if («when») «change»;
			if («when») «jump»;
			if («when») { «body» } else { «body» }
			try { «body» if («when») «jump»; } finally { log.push("finally"); }
			switch (i) { case 1: «body» case 2: continue; default: «body» }
			{ let fresh; log.push(fresh); fresh = i; }
			«loop»`),
		"jump": {"break", "continue", "continue", "throw i"},
		"change": lines(`
			later.push(() => i)
			i++
			i = "2"
			n--
			n = 5.5
			xs.pop()
			xs.push(fuel)
			set.delete(i)
			set.add(fuel)
			map.delete(2)
			map.set(fuel, undefined)
			map.clear()
			bytes[2] = fuel`),
	}, 700, 7, "", `let n = 3, j = 2, fuel = 20;
		const log = [], later = [], xs = [1, , 2, 3], set = new Set([1, 2, 3]), map = new Map([[1, 2], [2, 1], [3, 0]]), bytes = new Uint8Array(3);
		function* turns() { try { yield 1; yield* [2, 3]; } finally { log.push("closed"); } }
		return attempt(() => { «loop» }) + show([log, later.map((read) => read())])`)
}

// Copies share a layout with their source, and a large object or table changes its form.
func TestObjectsAndTablesAgainstNode(t *testing.T) {
	compareWithNode(t, grammar{
		"size": strings.Fields(`0 1 3 9 40 70 300`),
		"key":  strings.Fields(`"k0" "k1" "k2" "k8" "k39" "new" "7" "__proto__"`),
		"new": lines(`
			Object.fromEntries(pairs(«size»))
			{ k0: 1, k1: 2, k2: 3 }
			{ get k1() { return ++reads; }, k2: 3 }
			Object.assign(Object.create({ k0: "inherited" }), { k1: 1 })
			Object.assign(Object.create(null), { k1: 1 })
			{ ...«o» }
			{ ...«o» }
			{ ...«o», [«key»]: 0, ...«o» }
			Object.assign({}, «o»)
			(({ k1, ...rest }) => rest)(«o»)
			structuredClone(«o»)
			Object.fromEntries(thinned(new Map(Object.entries(«o»))))`),
		"o": {"a", "b"},
		"change": lines(`
			«o» = «new»
			«o» = «new»
			«o»[«key»] = reads++
			«o».k1 = reads++
			delete «o»[«key»]
			Object.keys(«o»).forEach((key, i, keys) => i % 3 && delete a[key])
			Object.«lock»(«o»)
			Object.defineProperty(«o», «key», { value: 5, «attribute»: true })
			[«key» in «o», «o».k1, Object.isFrozen(«o»), Object.getOwnPropertyDescriptor(«o», «key»)]`),
		"lock":      strings.Fields(`freeze seal preventExtensions`),
		"attribute": strings.Fields(`writable enumerable configurable`),
	}, 500, 9, `const pairs = (n) => Array.from({ length: n }, (_, i) => ["k" + i, i]);
		const thinned = (map) => { for (const [key, v] of [...map]) if (v % 2) map.delete(key); return [...map.keys()].map((key) => [key, map.get(key)]); };`,
		`let reads = 0, a = {}, b = { k0: 0 };
		a = «new»;
		return [() => «change», () => «change», () => «change», () => «change», () => «change», () => «change», () => [a, b]].map(attempt).join()`)
}
