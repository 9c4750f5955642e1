package parser

import (
	"slices"
	"strings"
	"testing"
)

// marked parses a script and returns the name that follows its caret.
func marked(t *testing.T, source string, options Options) (found *Ident) {
	t.Helper()
	script, err := Parse(strings.Replace(source, caret, "", 1), options)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	Walk(script.Main, func(n Node) bool {
		if name, ok := n.(*Ident); ok && int(name.Start) == strings.Index(source, caret) {
			found = name
		}
		return true
	})
	return found
}

func TestNamesFindTheirDeclaration(t *testing.T) {
	// The name that is meant is the one written after two spaces.
	for _, source := range []string{
		"let a; { let  a; ‸a }",
		"let  a; { let a } ‸a",
		"‸a; { var  a }",
		"let  a; f((b = ‸a) => { var a })",
		"let a; try {} catch ({  a }) { ‸a }",
		"let a; for (const  a of ‸a) ;",
		"let  a; switch (‸a) { case 1: let a }",
		"let  a; { function a() {} } ‸a",
		"let a; f(class  a { m() { ‸a } })",
	} {
		want := strings.Index(strings.Replace(source, caret, "", 1), "  a") + 2
		if b := marked(t, source, Options{}).Binding; b == nil || int(b.Pos) != want {
			t.Errorf("%s: got %+v", source, b)
		}
	}
}

func TestOnlyWhatMustBeIsBoxed(t *testing.T) {
	for source, want := range map[string]bool{
		"let ‸a = 1; a++":                       false,
		"const ‸a = 1; f(() => a)":              false,
		"f((‸a) => () => a)":                    false,
		"let ‸a = 1; f(() => a); a++":           true,
		"f(() => a); const ‸a = 1":              true,
		"const ‸a = () => a":                    true,
		"g(); const ‸a = 1; function g() { a }": true,
	} {
		if got := marked(t, source, Options{}).Binding.Boxed(); got != want {
			t.Errorf("%s: got %v", source, got)
		}
	}
}

func TestUsesThatMayComeEarly(t *testing.T) {
	for source, want := range map[string]bool{
		"let a; ‸a": false, "‸a; let a": true, "let a = ‸a": true, "f((a, b = ‸a) => 1)": false, "f((a = ‸b, b) => 1)": true,
		"switch (x) { case 1: let a; case 2: ‸a }": true,
	} {
		if got := marked(t, source, Options{}).Early; got != want {
			t.Errorf("%s: got %v", source, got)
		}
	}
}

func TestFreeNames(t *testing.T) {
	script, err := Parse("const a = b.c({ d: a, e }); x: for (;;) break x; typeof g", Options{})
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, name := range script.Free {
		names = append(names, name.Name)
	}
	if !slices.Equal(names, []string{"b", "e", "g"}) {
		t.Errorf("got %v", names)
	}
}

func TestSessionNamesPersist(t *testing.T) {
	for source, want := range map[string]bool{"let ‸a": true, "if (x) { var ‸a }": true, "if (x) { let ‸a }": false} {
		if got := marked(t, source, Options{Session: true}).Binding.Persistent; got != want {
			t.Errorf("%s: got %v", source, got)
		}
	}
}
