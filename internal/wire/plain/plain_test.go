package plain

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func mustParse(t *testing.T, text string) *Node {
	t.Helper()
	n, err := ParseJSON([]byte(text), nil)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestJSONKeepsOrderAndDigits(t *testing.T) {
	n := mustParse(t, "\uFEFF{\r\n\"z\": 9007199254740993, \"a\": [1.50, true, null, \"\\u00e9\\n\"], \"\": {}}")
	if got, want := string(n.AppendJSON(nil)), `{"z":9007199254740993,"a":[1.50,true,null,"é\n"],"":{}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if n.Get("missing").Get("deeper").Kind() != Missing {
		t.Error("a missing member has a kind")
	}
}

func TestJSONErrorsSayWhere(t *testing.T) {
	for text, want := range map[string]string{
		"":                         "line 1, column 1: expected a value",
		"{\n  \"a\" 1}":            "line 2, column 7: expected :",
		"[1,]":                     "expected a value",
		"[1] x":                    "expected the end",
		strings.Repeat("[", 1<<20): "more than 1000 levels",
	} {
		if _, err := ParseJSON([]byte(text), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzJSONAgreesWithStandardLibrary(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-0.5e+3,"\ud83d\ude00"],"a":2}`, `01`, `"\x"`, `"\`, `1.`, `{"a":1,}`, "[\x00", `tru`, `-`} {
		f.Add([]byte(seed))
	}
	decode := func(data []byte) (value any) {
		d := json.NewDecoder(bytes.NewReader(data))
		d.UseNumber()
		if err := d.Decode(&value); err != nil {
			return err.Error()
		}
		return value
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		n, err := ParseJSON(data, nil)
		data = bytes.TrimPrefix(data, []byte("\uFEFF"))
		if err != errTooDeep && (err == nil) != json.Valid(data) {
			t.Fatalf("error %v, but valid is %v", err, json.Valid(data))
		}
		if err == nil {
			if diff := cmp.Diff(decode(data), decode(n.AppendJSON(nil))); diff != "" {
				t.Error(diff)
			}
		}
	})
}

func TestCBOR(t *testing.T) {
	for encoded, want := range map[string]string{
		"1bffffffffffffffff":           "18446744073709551615",
		"3bffffffffffffffff":           "-18446744073709551616",
		"c249010000000000000000":       "18446744073709551616",
		"c349010000000000000000":       "-18446744073709551617",
		"84f93e00f97c00f7f5":           "[1.5,null,null,true]",
		"a2617a01616143010203":         `{"z":1,"a":"AQID"}`,
		"bf019f02ffff":                 `{"1":[2]}`,
		"c07f61616162ff":               `"ab"`,
		"9bffffffffffffffff":           "ends early",
		"0101":                         "more follows",
		"ff":                           "no item starts",
		"a18001":                       "not a scalar",
		strings.Repeat("81", 5000):     "levels deep",
		strings.Repeat("c0", 1000_000): "ends early",
	} {
		data, _ := hex.DecodeString(encoded)
		n, err := ParseCBOR(data, nil)
		if err == nil && string(n.AppendJSON(nil)) != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%.30s: got %s, %v; want %s", encoded, n.AppendJSON(nil), err, want)
		}
	}
}

func TestReferences(t *testing.T) {
	doc := NewDocument(mustParse(t, `{"$id": "https://example.com/root", "$defs": {
		"a/b~ c": {"title": "escaped"}, "list": [0, {"title": "second"}],
		"enum": {"$anchor": "here", "title": "anchored"}, "old": {"$id": "#then", "title": "draft 07"},
		"inner": {"$id": "inner", "$defs": {"x": {"title": "inner x"}, "y": {"$ref": "#/$defs/x"}}},
		"x": {"title": "outer x"}, "loop": {"$ref": "#/$defs/loop"}}}`))
	for ref, want := range map[string]string{
		"#/$defs/a~1b~0%20c":                "escaped",
		"#/$defs/list/1":                    "second",
		"#here":                             "anchored",
		"#then":                             "draft 07",
		"inner#/$defs/y":                    "inner x",
		"https://example.com/root#/$defs/x": "outer x",
		"#/$defs/list/2":                    "points to nothing",
		"file:///schema.json":               "outside the document",
		"#/$defs/loop":                      "circle",
	} {
		n, err := doc.Follow(new(NewObject(NewString(ref).Named("$ref"))))
		if n.Get("title").Text() != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %s, %v; want %s", ref, n.AppendJSON(nil), err, want)
		}
	}
}
