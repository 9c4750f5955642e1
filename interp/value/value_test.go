package value

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

type quietHost struct{ Host }

func (quietHost) Poll() error { return nil }

func newTestRun(limits Limits) *Run { return NewRun(&Realm{}, quietHost{}, limits) }

var roomy = Limits{Steps: 1 << 40, Memory: 1 << 30}

func TestANumberHasOneForm(t *testing.T) {
	for _, size := range []float64{0, 1, 2, 3, 0.5, 1.5, 1 << 31, 1<<32 + 0.5, MaxSafeInteger, 1 << 53, 1 << 62, 1 << 63, 1e300, 5e-324, math.Inf(1), math.NaN()} {
		for _, f := range []float64{size, -size} {
			v := Number(f)
			isInt := f == math.Trunc(f) && size <= MaxSafeInteger && (f != 0 || !math.Signbit(f))
			if v.IsInt() != isInt || isInt && v != Int(int64(f)) || math.Float64bits(v.Float()) != math.Float64bits(f) {
				t.Errorf("Number(%v) is %#v", f, v)
			}
			if v.Type() != TypeNumber || v.IsString() || v.IsBigInt() || v.IsObject() || v.IsNullish() || v.IsBool() || v.IsHole() {
				t.Errorf("Number(%v) passes for another type", f)
			}
			if got, want := v.Truthy(), f != 0 && f == f; got != want {
				t.Errorf("Truthy(%v) = %v", f, got)
			}
		}
	}
	for _, n := range []int64{1 << 53, 1<<53 + 1, -1<<53 - 1, math.MaxInt64, math.MinInt64} {
		if Int(n) != Number(float64(n)) {
			t.Errorf("Int(%d) is not rounded", n)
		}
	}
}

func unitsOfString(s String) []uint16 {
	units := make([]uint16, s.Len())
	for i := range units {
		units[i] = s.At(i)
	}
	return units
}

// Strings share buffers and grow in place, so each one must keep its text whatever is made from it.
func TestStringsKeepTheirText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := newTestRun(roomy)
		made, want := []String{{}}, [][]uint16{{}}
		add := func(s String, units []uint16) {
			if len(units) < 5000 {
				made, want = append(made, s), append(want, units)
			}
		}
		pick := func(t *rapid.T) int { return rapid.IntRange(max(0, len(made)-4), len(made)-1).Draw(t, "string") }
		t.Repeat(map[string]func(*rapid.T){
			"new": func(t *rapid.T) {
				text := strings.Repeat(rapid.SampledFrom([]string{"a", "bc", "é", "x🙂"}).Draw(t, "text"), rapid.IntRange(1, 90).Draw(t, "count"))
				add(r.NewString(text), utf16.Encode([]rune(text)))
			},
			"concat": func(t *rapid.T) {
				i, j := pick(t), pick(t)
				add(r.Concat(made[i], made[j]), slices.Concat(want[i], want[j]))
			},
			"join": func(t *rapid.T) {
				i, j := pick(t), pick(t)
				add(r.Join([]Value{made[i].Value(), made[j].Value(), made[i].Value()}), slices.Concat(want[i], want[j], want[i]))
			},
			"build": func(t *rapid.T) {
				i, j, b := pick(t), pick(t), r.NewBuilder()
				b.Append(made[i])
				b.Byte('-')
				b.Append(made[j])
				add(b.String(), slices.Concat(want[i], []uint16{'-'}, want[j]))
			},
			"slice": func(t *rapid.T) {
				i := pick(t)
				to := rapid.IntRange(0, len(want[i])).Draw(t, "to")
				from := rapid.IntRange(0, to).Draw(t, "from")
				add(r.Substring(made[i], from, to), want[i][from:to])
			},
		})
		for i, s := range made {
			fresh := r.NewStringUnits(want[i])
			if !slices.Equal(unitsOfString(s), want[i]) || !r.EqualStrings(s, fresh) || !r.SameKey(r.StringKey(s), r.StringKey(fresh)) {
				t.Fatalf("string %d is %q, want %q", i, r.UTF8(s), r.UTF8(fresh))
			}
		}
	})
}

func TestGrowingAStringAtEitherEndIsLinear(t *testing.T) {
	for name, grow := range map[string]func(r *Run, s, piece String) String{
		"end":   func(r *Run, s, piece String) String { return r.Concat(s, piece) },
		"start": func(r *Run, s, piece String) String { return r.Concat(piece, s) },
		"both":  func(r *Run, s, piece String) String { return r.Concat(r.Concat(piece, s), piece) },
	} {
		const turns = 100_000
		r, s := newTestRun(roomy), String{}
		for range turns {
			s = grow(r, s, Static("piece"))
		}
		if perTurn := r.StepsUsed() / turns; perTurn > 20 {
			t.Errorf("growing at the %s costs %d steps a turn", name, perTurn)
		}
	}
}

// A table and an object used as one must agree with a plain list, and a cursor must survive every change.
func TestTablesKeepInsertionOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := newTestRun(roomy)
		table, o := r.NewTable(ClassMap, MapPrototype), r.NewObject()
		var names []string
		var cursor Cursor
		visited := 0
		for _, n := range rapid.SliceOfN(rapid.IntRange(0, 119), 0, 600).Draw(t, "changes") {
			name := fmt.Sprint("k", n/3)
			key, at := r.NewKey(name), slices.Index(names, name)
			switch n % 3 {
			case 0:
				table.Put(r, key.Raw(), Null)
				r.Set(o, key, Null)
				if at < 0 {
					names = append(names, name)
				}
			case 1:
				r.Delete(o, key)
				if table.Delete(r, key.Raw()) != (at >= 0) {
					t.Fatalf("deleting %s from %v", name, names)
				}
				if at >= 0 {
					names = slices.Delete(names, at, at+1)
					if at < visited {
						visited--
					}
				}
			default:
				next, _, ok := table.Next(r, &cursor)
				if ok != (visited < len(names)) || ok && !next.Str().Is(names[visited]) {
					t.Fatalf("the cursor gave %s at %d of %v", r.Describe(next), visited, names)
				}
				visited = min(visited+1, len(names))
			}
		}
		keys := r.OwnKeys(o, StringKeys)
		if !slices.EqualFunc(keys, names, func(k Key, name string) bool { return k.Raw().Str().Is(name) }) || table.Len() != len(names) {
			t.Fatalf("%d keys and %d entries, want %v", len(keys), table.Len(), names)
		}
	})
}

func TestOnlyWhatIsHeldCounts(t *testing.T) {
	allocate := func(hold bool) error {
		r := newTestRun(Limits{Steps: 1 << 40, Memory: 1 << 20})
		return r.Protect(func() {
			for range 100 {
				if a := r.NewArray(10_000); hold {
					r.Hold(a.Value())
				}
			}
		})
	}
	if err := allocate(false); err != nil {
		t.Errorf("garbage ended the run: %v", err)
	}
	if err := allocate(true); !errors.Is(err, ErrMemory) {
		t.Errorf("held arrays gave %v", err)
	}
}

func TestTryDoesNotCatchALimit(t *testing.T) {
	r := newTestRun(Limits{Steps: 1000, Memory: 1 << 20})
	err := r.Protect(func() {
		if _, threw := r.Try(func() { r.Throw(Null) }); !threw {
			t.Error("Try missed an exception")
		}
		r.Try(func() { r.Step(1000) })
	})
	if !errors.Is(err, ErrSteps) {
		t.Errorf("got %v", err)
	}
}
