package libm

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/codemode/codemode/internal/testkit/nodetest"
)

func text(f float64) string { return strconv.FormatUint(math.Float64bits(f), 10) }

// askNode sends numbers as their bits, as JSON has no NaN, infinity or -0.
func askNode(t *testing.T, name string, inputs [][2]float64) (results []float64) {
	t.Helper()
	var encoded [][2]string
	for _, input := range inputs {
		encoded = append(encoded, [2]string{text(input[0]), text(input[1])})
	}
	script := `(xy) => { const bits = new BigUint64Array(xy.map(BigInt)), f = new Float64Array(bits.buffer);
		f[0] = Math.` + name + `(f[0], f[1]); return String(bits[0]); }`
	for _, result := range nodetest.Map[string](t, script, encoded) {
		bits, _ := strconv.ParseUint(result, 10, 64)
		results = append(results, math.Float64frombits(bits))
	}
	return results
}

// compare allows up to inexact results to be the neighbor of Node's.
func compare(t *testing.T, name string, inputs [][2]float64, inexact int, ours func(x, y float64) float64) {
	t.Helper()
	if runtime.GOARCH != "amd64" {
		t.Skip("Node's compiler fuses multiplications and additions here")
	}
	for i, want := range askNode(t, name, inputs) {
		got := ours(inputs[i][0], inputs[i][1])
		if text(got) == text(want) || math.IsNaN(got) && math.IsNaN(want) {
			continue
		}
		inexact--
		if inexact < 0 || math.Nextafter(got, want) != want {
			t.Errorf("%s%v = %v, want %v", name, inputs[i], got, want)
		}
	}
}

var edges = []float64{0, math.Copysign(0, -1), 1, -1, 0.5, -0.5, 2, -2, 3, -3, 10, 1000, 1e-10, 1e-300, 710,
	math.Pi, math.Pi / 2, math.Pi / 4, math.Pi / 6, math.Inf(1), math.Inf(-1), math.NaN()}

func sample(r *rand.Rand) float64 { return (r.Float64() - 0.3) * nodetest.Pick(r, 1.0, 3, 30, 1e3) }

// V8 does not always round correctly, so a few results are the neighbor of its.
func TestFunctionsAgreeWithNode(t *testing.T) {
	var inputs [][2]float64
	for _, x := range edges {
		inputs = append(inputs, [2]float64{x})
	}
	for r := rand.New(rand.NewPCG(1, 2)); len(inputs) < 2000; {
		inputs = append(inputs, [2]float64{sample(r)})
	}
	for name, f := range map[string]func(float64) float64{
		"exp": Exp, "log2": Log2, "log10": Log10, "sin": Sin, "cos": Cos, "tan": Tan, "asin": Asin, "acos": Acos, "atan": Atan,
	} {
		compare(t, name, inputs, len(inputs)/8, func(x, _ float64) float64 { return f(x) })
	}
	compare(t, "log", inputs, len(inputs)/50, func(x, _ float64) float64 { return Log(x) })
}

func TestHugeAnglesAgreeWithNode(t *testing.T) {
	// The last is the float that lies closest to a multiple of π/2.
	inputs := [][2]float64{{maxAngle}, {-maxAngle}, {1e22}, {math.MaxFloat64}, {math.Ldexp(6381956970095103, 797)}}
	for r := rand.New(rand.NewPCG(7, 8)); len(inputs) < 2000; {
		inputs = append(inputs, [2]float64{math.Ldexp(r.Float64()-0.5, 46+r.IntN(978))})
	}
	for name, f := range map[string]func(float64) float64{"sin": Sin, "cos": Cos, "tan": Tan} {
		compare(t, name, inputs, len(inputs)/8, func(x, _ float64) float64 { return f(x) })
	}
}

// V8 builds these from others, and is off by up to two units in the last place.
func TestDerivedFunctionsAreCloseToNode(t *testing.T) {
	inputs := slices.Concat(edges, []float64{1e-17, -1e-9, 1e-5, 1 + 1e-12, 1 - 1e-12, 39, 41, 700, 710.4, -710.4, 711, 1e18, 1e300, 5e-324, 27, -64})
	for r := rand.New(rand.NewPCG(5, 6)); len(inputs) < 2000; {
		inputs = append(inputs, sample(r))
	}
	for name, f := range map[string]func(float64) float64{
		"log1p": Log1p, "expm1": Expm1, "cbrt": Cbrt,
		"sinh": Sinh, "cosh": Cosh, "tanh": Tanh, "asinh": Asinh, "acosh": Acosh, "atanh": Atanh,
	} {
		pairs := make([][2]float64, len(inputs))
		for i, x := range inputs {
			pairs[i][0] = x
		}
		for i, want := range askNode(t, name, pairs) {
			got := f(inputs[i])
			if apart := int64(math.Float64bits(got) - math.Float64bits(want)); max(apart, -apart) > 2 && !(math.IsNaN(got) && math.IsNaN(want)) {
				t.Errorf("%s(%v) = %v, want %v", name, inputs[i], got, want)
			}
		}
	}
}

func TestPowAndAtan2AgreeWithNode(t *testing.T) {
	var inputs [][2]float64
	for _, x := range edges {
		for _, y := range edges {
			inputs = append(inputs, [2]float64{x, y})
		}
	}
	for n := -330.0; n < 310; n++ {
		inputs = append(inputs, [2]float64{10, n}, [2]float64{2, 3.5 * n}, [2]float64{1.05, n})
	}
	for r := rand.New(rand.NewPCG(3, 4)); len(inputs) < 3000; {
		inputs = append(inputs, [2]float64{sample(r), sample(r)})
	}
	compare(t, "pow", inputs, len(inputs)/200, Pow) // Node has the C library's, which is not always rounded correctly
	compare(t, "atan2", inputs, len(inputs)/5, Atan2)
}

func TestRoundResultsAreExact(t *testing.T) {
	for n := -300; n <= 300; n++ {
		if ten, two := Log10(math.Pow10(n)), Log2(math.Ldexp(1, n)); ten != float64(n) || two != float64(n) {
			t.Errorf("the logarithms of the powers of %d are %v and %v", n, ten, two)
		}
	}
	for n := 1.0; n < 5000; n++ {
		if root := Cbrt(n * n * n); root != n {
			t.Errorf("the cube root of the cube of %v is %v", n, root)
		}
	}
	if Log(math.E) != 1 || Log(2) != math.Ln2 || Log(10) != math.Ln10 || Exp(1) != math.E || Sin(math.Pi/2) != 1 || Atan(1) != math.Pi/4 || Acos(-1) != math.Pi {
		t.Error("a well-known value is off")
	}
}
