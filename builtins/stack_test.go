//go:build !race

package builtins

import (
	"runtime"
	"strings"
	"testing"

	"github.com/codemode/codemode/interp/value"
)

// In these forms, @ stands for the next level.
const (
	nestedExpressions = `
		x + (@) | (@) + x | (@) - 1 | "s" + (@) | o.p + (@) | o.p * (@) | o.p & (@) | o.p < (@) | o.p === (@) | o.p == (@) | (@) === "s"
		-(@) | !(@) | typeof (@) | (@) ?? 1 | -(x && (@)) | -(x ? (@) : 1) | (@) ? x : 1 | -(x, @) | "p" in (@) | o.p instanceof (@)
		(@).p | (@)?.p | (@)[x] | o[@] | o.p[@] | (@).p++ | o[@]++ | delete o[@] | (@).#p | #p in (@)
		x = @ | x += @ | o.p = @ | o.p += @ | o[x] = @ | o[@] = x | o[x] += @ | o.q ??= @ | (@).p = x | [x] = @ | [x = @] = [] | { q: x = @ } = o
		[...[x = @]] = [] | { [@]: x } = o | [x = @] = new Set().values()
		id(@) | id(x, @) | id(...[@]) | id(x, ...[@]) | id?.(@) | (@)() | o.id(@) | o[key](@) | (@).id() | id.call(x, @) | id.apply(x, [@])
		Math.abs(@) | Math.max(o.p, @) | key.slice(o.p, @) | o.key.slice(o.p, @) | [].map((y) => y, @) | key.replace(/a/, @) | new Base(@) | new Base(...[@])
		[@] | [...(@)] | [...[], @] | { p: @ } | { [@]: 1 } | { ...(@) } | { ...o, p: @ } | class extends (@) {} | class { [@]() {} }
		` + "`s${@}` | `s${@}`.length | id`s${@}`"
	nestedStatements = `
		if (x) { @ } | while (x) { @ } | do { @ } while (x) | for (let i = 0; i < 1; i++) { @ } | for (const k in o) { @ }
		for (const k of [1]) { @ } | for (const k of [1].values()) { @ } | switch (x) { case 1: @ } | switch (x) { case x: @ }
		try { @ } catch (e) { throw e; } | try { @ } finally { x = 1; } | try { throw 1; } catch { @ } | try { x = 1; } finally { @ }`
	// Each of these is one call of the recursion, which goes on at f().
	nestedCalls = `
		f() | new Base(f()) | [1].map(f) | [2, 1].sort(f) | [1].reduce(f, 0) | [1].flatMap(f) | Array.from([1], f) | new Set([1]).forEach(f)
		key.replace(/i/, f) | key.replace("i", f) | f.bind()() | f.call() | Reflect.apply(f, x, []) | Object.groupBy([1], f)
		({ get p() { return f(); } }).p | ({ ...{ get p() { return f(); } } }) | +{ valueOf: f } | [{ toString: f }].join() | JSON.stringify({ toJSON: f })
		JSON.parse("1", f) | [...(function* () { f(); })()] | [1].values().map(f).toArray() | new (class extends Base { p = f(); })()`
)

func forms(list string) []string {
	return strings.Split(strings.ReplaceAll(strings.TrimSpace(list), "\n\t\t", " | "), " | ")
}

func nested(form, innermost string) string {
	text := "@"
	for range 30 {
		text = strings.Replace(text, "@", form, 1)
	}
	return strings.Replace(text, "@", innermost, 1)
}

// The depth of calls is bounded by an estimate of Go's stack, which a change to a node or to Go can outdate.
func TestGoStackStaysWithinItsEstimate(t *testing.T) {
	const limit, noise = 4 << 20, 1 << 20
	bodies := map[string]string{}
	for _, form := range forms(nestedExpressions) {
		bodies[form] = nested("("+form+")", "f()")
	}
	for _, form := range forms(nestedStatements) {
		bodies[form] = nested(form, "f();")
	}
	for _, form := range forms(nestedCalls) {
		bodies[form] = form
	}
	for form, body := range bodies {
		t.Run(form, func(t *testing.T) {
			source := `let depth = 0, deepest;
				class Base { #p; static f = function f() { if (++depth === deepest) mark(); let x = 1; ` + body + ` }; }
				const key = "id", id = (y) => y, o = { p: 1, id, key };
				const overflow = () => { try { Base.f(); } catch (e) { if (e instanceof RangeError) return; throw e; } throw "no overflow"; };
				mark(); overflow(); deepest = depth - 1; depth = 0; overflow();`
			var sizes []int
			runtime.GC() // frees the stacks of the cases before
			err := runMarked(t, source, value.Limits{Steps: 1 << 40, Memory: limit}, func(*value.Run) {
				var stats runtime.MemStats
				runtime.ReadMemStats(&stats)
				sizes = append(sizes, int(stats.StackInuse))
			})
			if err != nil {
				t.Fatal(err)
			}
			if grown := sizes[1] - sizes[0]; grown > limit+noise {
				t.Errorf("the stack grew by %d bytes, under a limit of %d", grown, limit)
			}
		})
	}
}
