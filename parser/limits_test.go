package parser

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// nestings are what comes before and after a name, at each level.
var nestings = [][2]string{
	{"(", ")"}, {"[", "]"}, {"({a:", "})"}, {"{", "}"}, {"`${", "}`"}, {"f(", ")"}, {"!", ""}, {"new ", ""}, {"await ", ""},
	{"a = ", ""}, {"a ** ", ""}, {"a ? b : ", ""}, {"a => ", ""}, {"async (a = ", ") => 1"}, {"if (a) ", ""}, {"for (;;) ", ""},
	{"(function () {", "})"}, {"(class { a = ", " })"}, {"(class extends ", " {})"}, {"a ? (b): c => ", " : d"},
	{"a ? (b) : c => ", ""}, {"f<A>(", ")"}, {"(a: A = ", ") => 1"},
}

func nest(pair [2]string, levels int) string {
	return strings.Repeat(pair[0], levels) + "a" + strings.Repeat(pair[1], levels)
}

func TestNesting(t *testing.T) {
	for _, pair := range nestings {
		if _, err := Parse(nest(pair, 200), Options{}); err != nil {
			t.Errorf("200 levels of %q: %v", pair, err)
		}
		if _, err := Parse(nest(pair, 20_000), Options{}); err == nil || !strings.Contains(err.Error(), "levels deep") {
			t.Errorf("20,000 levels of %q: %v", pair, err)
		}
	}
	for _, pair := range [][2]string{{"A<", ">"}, {"(", ")"}, {"{ a: ", " }"}, {"() => ", ""}, {"`${", "}`"}} {
		if _, err := Parse("let x: "+nest(pair, 20_000), Options{}); err == nil || !strings.Contains(err.Error(), "levels deep") {
			t.Errorf("20,000 levels of the type %q: %v", pair, err)
		}
	}
}

func TestChains(t *testing.T) {
	for _, link := range []string{" + a", " && a", ".a", "()", "[0]", "``", "?.a", "; else if (a) a"} {
		if _, err := Parse("if (a) a"+strings.Repeat(link, 2000), Options{}); err != nil {
			t.Errorf("2,000 of %q: %v", link, err)
		}
		if _, err := Parse("if (a) a"+strings.Repeat(link, 50_000), Options{}); err == nil || !strings.Contains(err.Error(), "levels deep") {
			t.Errorf("50,000 of %q: %v", link, err)
		}
	}
}

func TestSourceSize(t *testing.T) {
	largest := "a" + strings.Repeat(" ", MaxSourceBytes-1)
	if _, err := Parse(largest, Options{}); err != nil {
		t.Error(err)
	}
	if _, err := Parse(largest+" ", Options{}); err == nil || !strings.Contains(err.Error(), "1 MiB") {
		t.Errorf("got %v", err)
	}
}

// Whether these are accepted or refused, none may cost more than its length calls for.
func TestCostFollowsLength(t *testing.T) {
	var names []string
	for i := range 20_000 {
		names = append(names, fmt.Sprint("v", i))
	}
	list := strings.Join(names, ",")
	for name, source := range map[string]string{
		"comparisons":     strings.Repeat("a<", 900) + "a" + strings.Repeat(",a", 50_000),
		"conditionals":    nest([2]string{"a ? (b) : c => (", ")"}, 150) + strings.Repeat(";a", 50_000),
		"guessed arrows":  strings.Repeat("a ? (b) : c => (", 150) + list + strings.Repeat(")", 150),
		"defaults":        strings.Repeat("(a = ", 300) + "[" + list + "]" + strings.Repeat(") => 1", 300),
		"patterns":        strings.Repeat("[", 300) + list + strings.Repeat("] = a", 300),
		"captures":        "let " + list + ";" + strings.Repeat("a => ", 900) + "[" + list + "]",
		"vars in blocks":  strings.Repeat("{ let a;", 900) + "var " + list + strings.Repeat("}", 900),
		"blocks":          strings.Repeat("{ a; }", 20_000),
		"labels in block": strings.Repeat("{ a: b }", 20_000),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Parse(source, Options{})
		runtime.ReadMemStats(&after)
		if perByte := (after.TotalAlloc - before.TotalAlloc) / uint64(len(source)); perByte > 400 {
			t.Errorf("%s: %d bytes allocated for each byte of source (error: %v)", name, perByte, err)
		}
	}
}

func TestPollEndsTheParse(t *testing.T) {
	stop := errors.New("stop")
	for name, source := range map[string]string{
		"plain":      strings.Repeat("a;", 20_000),
		"speculated": "a ? (b) : c => [" + strings.Repeat("5e-324,", 5000) + "]",
		"types":      "let a: [" + strings.Repeat("A,", 20_000) + "]",
	} {
		polls := 0
		count := func() error {
			polls++
			return nil
		}
		if _, err := Parse(source, Options{Poll: count}); err != nil || polls < len(source)/(2*pollInterval) {
			t.Errorf("%s: %d polls, error %v", name, polls, err)
		}
		// For a source with many nodes, the last poll is the resolver's.
		for _, left := range []int{1, polls} {
			_, err := Parse(source, Options{Poll: func() error {
				left--
				if left == 0 {
					return stop
				}
				return nil
			}})
			if err != stop {
				t.Errorf("%s: got %v, want the poll's error", name, err)
			}
		}
	}
}
