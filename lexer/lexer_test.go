package lexer

import (
	"math"
	"slices"
	"strings"
	"testing"
)

// scanAll reads up to the token that ends the input, which it includes.
func scanAll(source string) (tokens []Token) {
	l := Scan(source, 0)
	for {
		var t Token
		l.Next(&t)
		tokens = append(tokens, t)
		if t.Kind == EOF || t.Kind == Illegal {
			return tokens
		}
	}
}

func TestOneToken(t *testing.T) {
	for _, c := range []struct {
		source string
		kind   Kind
		text   string
	}{
		{"total", Name, "total"},
		{"$_1", Name, "$_1"},
		{"größe", Name, "größe"},
		{"iné", Name, "iné"},
		{"in・", Name, "in・"},                 // a keyword, then a letter of Unicode 15.1
		{"\U00010940a", Name, "\U00010940a"}, // Unicode 17
		{"a\u200d", Name, "a\u200d"},
		{`\u0061b\u{63}`, Name, "abc"},
		{`\u0069f`, Name, "if"},
		{"#x", PrivateName, "#x"},
		{"#\U00010940", PrivateName, "#\U00010940"},
		{"await", Await, "await"},
		{"1_000.5e-3", Number, "1_000.5e-3"},
		{"0xFFn", Number, "0xFFn"},
		{`'a"\n\x41\u0042\u{1F600}\0\q'`, String, "a\"\nAB😀\x00q"},
		{"'a\\\r\nb'", String, "ab"},
		{`"\uD83D\uDE00"`, String, "😀"},
		{`"\uD83D"`, String, "\xED\xA0\xBD"},
		{"`a\\`$b`", TemplateEnd, "a\\`$b"},
		{"`a${", TemplateOpen, "a"},
		{">>>=", UShrAssign, ">>>="},
		{"?.", QuestionDot, "?."},
		{"@", At, "@"},
	} {
		tokens := scanAll(c.source)
		if got := tokens[0]; len(tokens) != 2 || got.Kind != c.kind || got.Text != c.text || got.Start != 0 || int(got.End) != len(c.source) {
			t.Errorf("%s: got %+v", c.source, tokens)
		}
	}
}

func TestPositionsAndNewlines(t *testing.T) {
	want := []Token{
		{Kind: If, Text: "if", Start: 0, End: 2},
		{Kind: Name, Text: "é", Start: 12, End: 14},
		{Kind: Question, Text: "?", Start: 21, End: 22, AfterNewline: true},
		{Kind: Number, Text: ".5", Start: 22, End: 24},
		{Kind: Name, Text: "b", Start: 29, End: 30, AfterNewline: true},
		{Kind: Name, Text: "c", Start: 33, End: 34, AfterNewline: true},
		{Kind: EOF, Start: 34, End: 34},
	}
	if got := scanAll("if\u00a0/* x */ é // y\r\n?.5/*\n*/b\u2028c"); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestIllegalTokens(t *testing.T) {
	for _, c := range []struct {
		source, says string
		at           int32
		unfinished   bool
	}{
		{"a 'b\n'", "no closing '", 2, false},
		{"`a", "no closing backtick", 0, true},
		{"/* a", "no closing */", 0, true},
		{`"ab\1"`, "octal escape", 3, false},
		{`"\xZ"`, "two hexadecimal digits", 1, false},
		{`"C:\users"`, `write \\ for a backslash`, 3, false},
		{`"\u{110000}"`, "code point", 1, false},
		{"010", "cannot start with 0", 0, false},
		{"3px", "followed directly", 0, false},
		{"1e", "exponent", 0, false},
		{"# note", "comment starts with //", 0, false},
		{`a\n`, "escaped twice", 1, false},
		{"“a”", "typographic quote", 0, false},
		{"1 – 2", "typographic dash", 2, false},
		{"a\u200b", "invisible character U+200B", 1, false},
		{"\x1b[0m", "colour codes", 0, false},
		{"a → b", "unexpected character →", 2, false},
		{"ⸯ", "unexpected character", 0, false},
		{`a\u0020`, "no character that a name can have", 1, false},
		{`\u0031`, "no character that a name can have", 0, false},
		{`\uD801\uDC00`, "no character that a name can have", 0, false},
	} {
		tokens := scanAll(c.source)
		if got := tokens[len(tokens)-1]; got.Kind != Illegal || !strings.Contains(got.Text, c.says) || got.Start != c.at || got.Unfinished != c.unfinished {
			t.Errorf("%s: got %+v", c.source, got)
		}
	}
}

func TestReadingAgain(t *testing.T) {
	l := Scan("skipped /=[/]\\//gi } b` >>=", len("skipped"))
	var tok Token
	expect := func(kind Kind, text string) {
		t.Helper()
		if tok.Kind != kind || tok.Text != text {
			t.Fatalf("want %s, got %+v", text, tok)
		}
	}
	mark := l.Mark()
	l.Next(&tok)
	l.Next(&tok)
	expect(LBracket, "[")
	l.Reset(mark)
	l.Next(&tok)
	l.RegExp(&tok)
	expect(RegExp, `/=[/]\//gi`)
	l.Next(&tok)
	l.Template(&tok)
	expect(TemplateEnd, " b")
	l.Next(&tok)
	l.Split(&tok)
	l.Next(&tok)
	expect(GreaterEq, ">=")
}

func TestIsIdentifier(t *testing.T) {
	for word, want := range map[string]bool{
		"a": true, "of": true, "async": true, "await": true, `\u0061sync`: true,
		"let": false, "static": false, "yield": false, "package": false, "class": false, `\u0069f`: false, "1": false,
	} {
		if got := scanAll(word)[0].IsIdentifier(); got != want {
			t.Errorf("%s: got %v", word, got)
		}
	}
}

func TestNumberValue(t *testing.T) {
	for text, want := range map[string]float64{
		"0": 0, "1_000": 1000, ".5": 0.5, "5.": 5, "1e400": math.Inf(1), "0XfF": 255, "0o17": 15, "0b1_1": 3,
		"0x20000000000001": 1 << 53, "0x20000000000003": 1<<53 + 4,
	} {
		if got := NumberValue(text); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
	if got := BigIntValue("0x1_0000000000000001n").String(); got != "18446744073709551617" {
		t.Errorf("got %s", got)
	}
}
