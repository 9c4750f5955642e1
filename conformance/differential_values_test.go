package conformance

import (
	"strings"
	"testing"
)

func TestExpressionsAgainstNode(t *testing.T) {
	compareWithNode(t, grammar{
		"literal": strings.Fields(`0 -0 1 -1 2 7 0.5 -2.5 31 32 255 2147483647 -2147483648 4294967296 9007199254740991 1e21 1e-7
			NaN Infinity -Infinity "" "a" "10" "9" "0x1f" "1e3" "\n2\t" "é" "😀" true false null undefined 0n 3n -5n
			[] [2] [1,2] {} {valueOf:()=>3} {toString:()=>"4"}`),
		"binary": strings.Fields(`+ + + - - * / % << >> >>> & | ^ < <= > >= == != === !== && || ?? ,`),
		"assign": strings.Fields(`= += += -= *= /= %= <<= >>= >>>= &= |= ^= &&= ||= ??=`),
		"unary":  strings.Fields(`- + ! ~ typeof void`),
		"place":  strings.Fields(`a a b o.p o[k] xs[0] xs[i] xs[i++]`),
		"e": lines(`
			(«literal»)
			(«literal»)
			«place»
			xs.length
			(«e» «binary» «e»)
			(«e» «binary» «e»)
			(«e» «binary» («literal»))
			(«place» «binary» «e»)
			(«unary» «e»)
			(«e» ? «e» : «e»)
			(«place» «assign» «e»)
			(«place» «assign» «e»)
			(«place»++)
			(--«place»)
			([«place», «place» = «e»] = [«e»])
			` + "`${«e»}|${«e»}`" + `
			«e»?.[«e»]
			[«e», ...[«e»]]
			({ [«e»]: «e», ...«e» })
			(() => «e»)()
			((a, c = a) => «e» «binary» c)(«e»)
			Math.«math»(«e», «e»)
			«convert»(«e»)`),
		"math":    strings.Fields(`abs round floor ceil trunc sign min max imul clz32 fround sqrt`),
		"convert": strings.Fields(`Number String Boolean BigInt parseInt parseFloat isNaN Number.isInteger`),
	}, 1500, 7, "", `let a = «literal», b = «literal», i = 0, k = "q"; const o = { p: 1, q: "2" }, xs = [3, 4];
		let result; try { result = «e» } catch (e) { result = e } return show([result, a, b, i, o, xs])`)
}

func TestStringsAgainstNode(t *testing.T) {
	compareWithNode(t, grammar{
		"piece": {"a", "a", "b", "ab", "A", " ", ",", `\n`, "é", `e\u0301`, "ß", "Σ", "İ", "ǅ", "ﬁ", "😀", "𐐀", `\ud83d`, `\ude00`, `\ufeff`, "$&", "$'", "$$", "", ""},
		"s":     {`"«piece»«piece»«piece»«piece»«piece»«piece»"`, `"«piece»«piece»"`, `"«piece»"`, `("«piece»«piece»" + "«piece»")`, `"«piece»«piece»«piece»".repeat(20).slice(3)`},
		"n":     strings.Fields(`0 1 2 3 5 9 -1 -3 1.7 NaN undefined "2" null -Infinity`),
		"call": lines(`
			«byIndex»(«n», «n»)
			«bySearch»(«s», «n»)
			«bySearch»("«piece»")
			«plain»()
			«pad»(«n», «s»)
			«replace»("«piece»", «s»)
			«replace»("«piece»", (...parts) => parts.length + ":" + parts[1])
			normalize("«form»")`),
		"byIndex":  strings.Fields(`at charAt charCodeAt codePointAt slice substring substr repeat`),
		"bySearch": strings.Fields(`indexOf lastIndexOf includes startsWith endsWith split concat`),
		"plain":    strings.Fields(`toUpperCase toLowerCase trim trimStart trimEnd isWellFormed toWellFormed`),
		"pad":      {"padStart", "padEnd"},
		"replace":  {"replace", "replaceAll"},
		"form":     {"NFC", "NFD", "NFKC", "NFKD"},
	}, 1000, 9, "", `const s = «s», t = «s»; return attempt(() => s.«call») + attempt(() => t.«call») + show([s < t, [...s], new Set([s, t, s + ""]).size])`)
}

func TestNumberFormatsAgainstNode(t *testing.T) {
	compareWithNode(t, grammar{
		"d":      strings.Fields(`0 0 1 2 3 4 5 5 5 6 7 8 9 9 9`),
		"digits": {"«d»", "«d»«d»", "«d»«d»«d»", "«d»«d»«d»«d»«d»«d»", "«digits»«digits»«digits»"},
		"sign":   {"", "", "-"},
		"x": {"«sign»«digits».«digits»", "«sign»«digits».«digits»", "«sign»«digits»", "«sign»«d».«digits»e«sign»«d»«d»",
			"«sign»«d».«digits»e«sign»«d»«d»«d»", "«sign».«digits»5", "0x«digits»", " «digits»px"},
		"n":     strings.Fields(`undefined 0 1 2 2 3 5 10 17 21 50 100 101`),
		"radix": strings.Fields(`2 3 8 10 16 36`),
		"option": lines(`
			maximumFractionDigits: «d»
			minimumFractionDigits: «d»
			maximumSignificantDigits: «d»
			style: "percent"
			style: "currency", currency: "USD"
			notation: "compact"
			useGrouping: false`),
	}, 1000, 9, "", `const text = "«x»", x = Number(text); return [() => x, () => parseFloat(text), () => parseInt(text), () => x.toFixed(«n»),
		() => x.toPrecision(«n»), () => x.toExponential(«n»), () => x.toString(«radix»), () => BigInt(x).toString(«radix»),
		() => x.toLocaleString("en-US", { «option», «option» })].map(attempt).join()`)
}

func TestDatesAgainstNode(t *testing.T) {
	compareWithNode(t, grammar{
		"year":  strings.Fields(`1970 1999 2000 2024 2025 2100 1900 0099`),
		"two":   strings.Fields(`01 02 03 09 10 11 12 12 00 13 28 29 30 31`),
		"month": strings.Fields(`Jan February mar Sept Dec`),
		"time":  {"«two»:«two»", "«two»:«two»:«two»", "«two»:«two»:«two».5", "«two»:«two»:«two».123456"},
		"zone":  {"", "Z", "+05:30", "-0800"},
		"n":     strings.Fields(`0 1 2 11 12 28 31 59 60 99 365 2024 -1 -400 1.9 1e9 NaN "3"`),
		"date": lines(`
			"«year»-«two»-«two»"
			"«year»-«two»"
			"«year»-«two»-«two»T«time»«zone»"
			"«year»-«two»-«two» «time»«zone»"
			"«two»/«two»/«year» «time» PM"
			"«month» «two», «year»"
			"Tue, «two» «month» «year» «time» GMT«zone»"
			«n» * 86400123456
			"«year»" * 1e9
			«n», «n», «n»
			2024, «n», «n», «n», «n», «n», «n»`),
		"field": strings.Fields(`FullYear Month Date Hours Minutes Seconds Milliseconds UTCMonth UTCDate UTCHours`),
		"text":  strings.Fields(`toISOString toJSON toString toUTCString toDateString toTimeString getDay getTimezoneOffset`),
	}, 1000, 9, "", `const d = new Date(«date»); return [() => d, () => d.«text»(), () => d.get«field»(), () => d.set«field»(«n», «n»),
		() => d.«text»(), () => Date.parse(d.toUTCString()), () => Date.UTC(«n», «n»)].map(attempt).join()`)
}

// Two things are left to the tests of internal/library/regex, because V8 strays from the
// specification: modifiers such as (?i:…), and under the flag u a negative assertion
// on a subject with a surrogate pair, inside which V8 finds a match.
func TestRegExpsAgainstNode(t *testing.T) {
	compareWithNode(t, grammar{
		"atom": strings.Fields(`a a a b b c A ab abc 1 \x20 \n . . \d \w \W \s \S [ab] [^a] [a-c1] [^\W1] [\s\S] [] [^] é É ſ K σ 😀
			\ud83d \u{1F600} [😀é] [^😀] \p{L} \P{Lu} \p{Script=Greek} \1 \2 \k<n> \0 \cJ \- a{ ]`),
		"anchor": strings.Fields(`^ $ \b \B`),
		"times":  strings.Fields(`* + ? *? +? ?? {2} {0} {1,2} {0,2}? {2,}`),
		"open":   strings.Fields(`( ( ( (?: (?: (?<n>`),
		"look":   strings.Fields(`(?= (?! (?<= (?<!`),
		"p": {"«atom»", "«atom»", "«atom»«times»", "«atom»«times»«p»", "«p»«p»", "«p»«p»«p»", "«p»|«p»", "«anchor»«p»", "«p»«anchor»",
			"«open»«p»)", "«open»«p»)«times»", "«open»«p»|«p»)«times»«p»", "«open»«p»|)«times»", "«look»«p»)«p»", "«p»«look»«p»)"},
		"flags":       {"", "", "g", "g", "i", "gi", "m", "gm", "s", "u", "gu", "iu", "giu", "y", "gy", "d", "dgimsu"},
		"ascii":       {"a", "a", "b", "ab", "abc", "aa", "c", "A", "B", "k", "s", "1", " ", `\n`, "-", "{"},
		"wide":        {"a", "b", "ab", "c", "A", "1", " ", `\n`, "é", "É", "ſ", "K", "Σ", "ς", "😀", `\ud83d`, `\u2028`},
		"subject":     {"«ascii»«ascii»«ascii»«ascii»«ascii»«ascii»«ascii»", "«wide»«wide»«wide»«wide»«wide»«wide»«wide»"},
		"replacement": {"", "-", "[$&]", "$1|$2", "$`", "$'", "$<n>", "$$$01$10"},
		"n":           {"0", "0", "1", "2", "20"},
	}, 2000, 5, "", "const source = String.raw`«p»`;"+`
		const flags = "«flags»", make = () => new RegExp(source, flags);
		const s = "«subject»".replaceAll("😀", flags.includes("u") && /!|\\B/.test(source) ? "é" : "😀");
		return [(re) => (re.lastIndex = «n», [re.exec(s), re.lastIndex, re.test(s), re.lastIndex]), (re) => s.match(re), (re) => [...s.matchAll(re)],
		(re) => s.search(re), (re) => s.split(re), (re) => s.replace(re, "«replacement»"), (re) => s.replace(re, (...parts) => show(parts))]
		.map((use) => attempt(() => use(make()))).join()`)
}
