package builtins

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/codemode/codemode/interp"
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// inputs are what a case may name. Each but the first grows with n.
var inputs = map[string]string{
	"same":        `(x) => x`,
	"numbers":     `list((i) => (i * 7919) % n)`,
	"words":       `list((i) => "w" + (10000 + ((i * 7919) % n)))`,
	"pairs":       `list((i) => ["k" + i, i])`,
	"records":     `list((id) => ({ id, name: "item " + id }))`,
	"locales":     `list(() => "en-US")`,
	"table":       `Object.fromEntries(list((i) => ["k" + i, i]))`,
	"descriptors": `Object.fromEntries(list((i) => ["k" + i, { value: i }]))`,
	"heir":        `list(() => 0).reduce((parent) => Object.create(parent), {})`,
	"map":         `new Map(list((i) => [i, i]))`,
	"set":         `new Set(list((i) => "k" + i))`,
	"text":        `"lorem ipsum ".repeat(n)`,
	"wide":        `"café 東京 ".repeat(n)`,
	"digits":      `"1234".repeat(n)`,
	"escaped":     `"caf%C3%A9/".repeat(n)`,
	"query":       `list((i) => "k" + ((i * 7919) % n) + "=v").join("&")`,
	"json":        `JSON.stringify(list((id) => ({ id, name: "item " + id, tags: [0.5] })))`,
	"huge":        `(1n << BigInt(n * 16)) / 7n`,
	"bytes":       `Uint8Array.from(list((i) => i * 7919))`,
	"floats":      `Float64Array.from(list((i) => (i * 7919) % n))`,
	"buffer":      `Buffer.from("lorem ipsum ".repeat(n))`,
	"blob":        `new Blob(["café 東京 ".repeat(n)])`,
	"headers":     `new Headers(list((i) => ["k" + ((i * 7919) % n), "v"]))`,
	"form":        `list((i) => "k" + i).reduce((all, name) => (all.append(name, "v"), all), new FormData())`,
	"marked":      `(list((i) => performance.mark("k" + i)), performance)`,
	"cookies":     `new Headers(list((i) => ["set-cookie", "k" + i]))`,
	"controller":  `list(() => () => {}).reduce((c, fn) => (c.signal.addEventListener("abort", fn), c), new AbortController())`,
	"secret":      `await crypto.subtle.importKey("raw", new Uint8Array(16 * n), { name: "HMAC", hash: "SHA-512" }, true, ["sign", "verify"])`,
	"password":    `await crypto.subtle.importKey("raw", new Uint8Array(n), "PBKDF2", false, ["deriveBits", "deriveKey"])`,
	"sealing":     `await crypto.subtle.generateKey({ name: "AES-GCM", length: 128 }, false, ["encrypt", "decrypt"])`,
	"gcm":         `{ name: "AES-GCM", iv: new Uint8Array(12), additionalData: new Uint8Array(n) }`,
	"pattern":     `new RegExp("a/".repeat(n))`,
	"url":         `new URL("https://a.example/" + "path/".repeat(n))`,
	"parameters":  `new URLSearchParams(list((i) => ["k" + ((i * 7919) % n), "v"]))`,
	"lengthy":     `() => "«n»"`,
}

// receivers gives as large an instance of an owner as there can be. An owner that is
// left out is its own receiver.
var receivers = map[string]string{
	"Array.prototype":           `numbers`,
	"Array Iterator":            `numbers.values()`,
	"AsyncGenerator.prototype":  `(async function* (all) { yield all; })(numbers)`,
	"AsyncIterator.prototype":   `(async function* () {})()`,
	"BigInt.prototype":          `huge`,
	"Boolean.prototype":         `true`,
	"Date.prototype":            `new Date(0)`,
	"Error.prototype":           `new Error(text)`,
	"Function.prototype":        `same`,
	"RegExp String Iterator":    `text.matchAll(/./g)`,
	"TextEncoder.prototype":     `new TextEncoder()`,
	"URL.prototype":             `url`,
	"Generator.prototype":       `(function* (all) { yield all; })(numbers)`,
	"Iterator.prototype":        `numbers.values()`,
	"Iterator Helper":           `numbers.values().map(same)`,
	"Iterator Wrapper":          `Iterator.from({ next: () => ({ value: numbers }) })`,
	"Map.prototype":             `map`,
	"Map Iterator":              `map.entries()`,
	"Number.prototype":          `1234.5678`,
	"Object.prototype":          `table`,
	"Promise.prototype":         `Promise.resolve(numbers)`,
	"RegExp.prototype":          `pattern`,
	"Set.prototype":             `set`,
	"Set Iterator":              `set.values()`,
	"String.prototype":          `wide`,
	"String Iterator":           `wide[Symbol.iterator]()`,
	"Symbol.prototype":          `Symbol(text)`,
	"TextDecoder.prototype":     `new TextDecoder()`,
	"TypedArray":                `Int16Array`,
	"TypedArray.prototype":      `floats`,
	"ArrayBuffer.prototype":     `floats.buffer`,
	"DataView.prototype":        `new DataView(floats.buffer)`,
	"Buffer.prototype":          `buffer`,
	"Blob.prototype":            `blob`,
	"FormData.prototype":        `form`,
	"File.prototype":            `new File([text], "a.txt")`,
	"Headers.prototype":         `headers`,
	"EventTarget.prototype":     `new EventTarget()`,
	"Event.prototype":           `new Event(text)`,
	"CustomEvent.prototype":     `new CustomEvent("a", { detail: table })`,
	"AbortController.prototype": `new AbortController()`,
	"AbortSignal.prototype":     `AbortSignal.abort(table)`,
	"DOMException.prototype":    `new DOMException(text)`,
	"CryptoKey.prototype":       `secret`,
	"Uint8Array.prototype":      `bytes`,
	"URLSearchParams.prototype": `parameters`,
	"URLSearchParams Iterator":  `parameters.entries()`,
	"WeakMap.prototype":         `new WeakMap(pairs.map((pair) => [pair, 1]))`,
	"WeakRef.prototype":         `new WeakRef(table)`,
	"Response.prototype":        `new Response(text)`,
	"WeakSet.prototype":         `new WeakSet(pairs)`,
}

func TestMain(m *testing.M) {
	for _, l := range libraries {
		l.load()
	}
	m.Run()
}

// use is one use of a built-in: statements that prepare it, and an expression.
type use struct{ name, setup, expression string }

func (d declaration) String() string { return d.owner + "." + d.name }

// scalingUses reads the cases, and fails unless they are for just the built-ins that scale.
func scalingUses(t testing.TB) (uses []use) {
	content, err := os.ReadFile("testdata/scaling.txt")
	if err != nil {
		t.Fatal(err)
	}
	cases := map[string]string{}
	for _, line := range regexp.MustCompile(`(?m)^([^#:\n]+): (.+?) => (.+)$`).FindAllStringSubmatch(string(content), -1) {
		for name := range strings.FieldsSeq(line[2]) {
			cases[line[1]+"."+name] = strings.NewReplacer("$&", "$&", "$", name).Replace(line[3])
		}
	}
	for _, d := range declarations {
		if expression, ok := cases[d.String()]; d.cost.scales && !ok {
			t.Errorf("%v scales, but testdata/scaling.txt has no case for it", d)
		} else if d.cost.scales {
			uses = append(uses, use{name: d.String(), expression: expression})
			delete(cases, d.String())
		}
	}
	for name := range cases {
		t.Errorf("%s has a scaling case, but does not declare that it scales", name)
	}
	return uses
}

// caller returns statements that declare receiver, and attempt(self, ...args), which
// calls, constructs or reads d and ignores what it throws.
func (d declaration) caller() string {
	key := fmt.Sprintf("%q", d.name)
	if symbol, ok := strings.CutPrefix(d.name, "@@"); ok {
		key = "Symbol." + symbol
	}
	return fmt.Sprintf(`const receiver = %s, key = %s;
		let member;
		try { member = receiver[key] ?? Intl[key]; } catch {}
		const call = typeof member !== "function" ? (self) => self[key]
			: member.prototype && key !== "Symbol" ? (self, a, b, c) => new member(a, b, c) : (self, a, b, c) => member.call(self, a, b, c);
		const attempt = (self, a, b, c) => { try { return call(self, a, b, c); } catch {} };`, cmp.Or(receivers[d.owner], d.owner), key)
}

// fixedUses calls each fixed built-in on a large receiver, with a small argument and
// a large one that needs no long conversion.
func fixedUses() (uses []use) {
	for _, d := range declarations {
		if !d.cost.scales {
			uses = append(uses, use{d.String(), d.caller(), `[attempt(receiver, 1, 1), attempt(receiver, table, same)]`})
		}
	}
	return uses
}

var namePattern = regexp.MustCompile(`\w+`)

// preamble declares n and the inputs that u names, and prepares u.
func (u use) preamble(n int) string {
	var source strings.Builder
	fmt.Fprintf(&source, "const n = %d, list = (item) => Array.from({ length: n }, (_, i) => item(i));\n", n)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(namePattern.FindAllString(u.setup+" "+u.expression, -1)))) {
		if input, ok := inputs[name]; ok {
			fmt.Fprintf(&source, "const %s = %s;\n", name, strings.Replace(input, "«n»", strings.Repeat("x", 8*n), 1))
		}
	}
	return source.String() + u.setup
}

type quietHost struct{ random uint64 }

func (*quietHost) Poll() error          { return nil }
func (*quietHost) Now() float64         { return 0 }
func (*quietHost) Zone() *time.Location { return time.UTC }
func (*quietHost) Log(string)           {}

func (h *quietHost) Random() uint64 {
	h.random += 0x9E3779B97F4A7C15
	return h.random
}

// runMarked runs source, in which mark() calls back. It returns the limit that ended the run, if one did.
func runMarked(t testing.TB, source string, limits value.Limits, mark func(*value.Run)) error {
	script, err := parser.Parse(source, parser.Options{})
	if err != nil {
		t.Fatal(err)
	}
	r := value.NewRun(realm, new(quietHost), limits)
	return r.Protect(func() {
		r.Global = r.NewObjectWithProto(realm.Globals)
		r.Set(r.Global, r.NewKey("mark"), r.NewNative(&value.Code{Native: func(r *value.Run, _ value.Value, _ value.Args) value.Value {
			mark(r)
			return value.Undefined
		}}).Value())
		result := interp.Start(r, script, interp.Scope{}).Promise()
		r.RunJobs()
		if result.State != value.Fulfilled {
			t.Fatalf("the script threw %s", r.UTF8(r.ToString(result.Result)))
		}
	})
}

// reading is a run's account beside Go's.
type reading struct{ steps, charged, live, goLive int }

func readAccount(r *value.Run) reading {
	return reading{steps: int(r.StepsUsed()), charged: r.PeakMemory(), live: r.LiveMemory()}
}

func readHeap(r *value.Run) reading {
	now := readAccount(r)
	runtime.GC()
	runtime.GC() // a sync.Pool outlasts one
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	now.goLive = int(stats.HeapAlloc)
	return now
}

// measure returns the steps of the expression, and the memory of it and its inputs.
func (u use) measure(t *testing.T, n int, read func(*value.Run) reading) reading {
	var at []reading
	source := fmt.Sprintf("mark(); %s; mark(); const result = (%s); mark();", u.preamble(n), u.expression)
	if err := runMarked(t, source, value.Limits{Steps: 1 << 40, Memory: 1 << 40}, func(r *value.Run) { at = append(at, read(r)) }); err != nil {
		t.Fatal(err)
	}
	start, before, after := at[0], at[1], at[2]
	return reading{
		steps: after.steps - before.steps, charged: after.charged - start.charged,
		live: after.live - start.live, goLive: after.goLive - start.goLive,
	}
}

const smallInput, largeInput = 2000, 4000

func TestScalingBuiltInsPayForTheirWork(t *testing.T) {
	const noise = 16 << 10
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // collections are quicker without threads to wake
	for _, u := range scalingUses(t) {
		t.Run(u.name, func(t *testing.T) {
			// The first run also builds the tables that all runs share.
			small, large := u.measure(t, smallInput, readAccount), u.measure(t, largeInput, readHeap)
			most := 2.5
			if strings.Contains(u.name, "BigInt") || strings.Contains(u.expression, "huge") {
				most = 4 // changing the base is not linear
			}
			if growth := float64(large.steps) / float64(small.steps); growth < 1.5 || growth > most {
				t.Errorf("twice the input took the steps from %d to %d", small.steps, large.steps)
			}
			if large.goLive > 2*large.charged+noise {
				t.Errorf("%d bytes were charged, and Go keeps %d", large.charged, large.goLive)
			}
			if large.goLive > 2*large.live+noise || large.live > 2*large.goLive+noise {
				t.Errorf("the heap walk finds %d bytes, and Go %d", large.live, large.goLive)
			}
		})
	}
}

func TestFixedBuiltInsCostTheSameOnAnyInput(t *testing.T) {
	for _, u := range fixedUses() {
		t.Run(u.name, func(t *testing.T) {
			small, large := u.measure(t, smallInput/4, readAccount), u.measure(t, smallInput/2, readAccount)
			if large.steps > small.steps+small.steps/10 {
				t.Errorf("twice the input took the steps from %d to %d", small.steps, large.steps)
			}
		})
	}
}

// Every argument converts to a new long string and gives one for each option. When the
// next conversion runs, the heap walk must find whatever Go still keeps of the earlier ones.
func TestBuiltInsHoldWhatTheyConvert(t *testing.T) {
	const size = 100_000
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	meddler := fmt.Sprintf(`let conversions;
		const long = () => (conversions++ && mark(), "1".padStart(%d));
		const meddler = { toString: long, valueOf: long, length: 2 };
		for (const name of [0, 1, "cause", "value", "currency", "unit", "calendar", "numberingSystem"]) Object.defineProperty(meddler, name, { get: long });`, size)
	for _, d := range declarations {
		u := use{setup: d.caller() + meddler}
		source := u.preamble(2) + `mark();
			for (const self of [receiver, meddler]) {
				for (const second of [meddler, long]) conversions = 0, attempt(self, meddler, second, meddler);
			}`
		var unseen []int
		err := runMarked(t, source, value.Limits{Steps: 1 << 40, Memory: 1 << 40}, func(r *value.Run) {
			now := readHeap(r)
			unseen = append(unseen, now.goLive-now.live)
		})
		if hidden := slices.Max(unseen) - unseen[0]; err != nil || hidden > size*3/4 {
			t.Errorf("%v keeps %d bytes that the heap walk does not find (error: %v)", d, hidden, err)
		}
	}
}
