package formats_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/catalog/formats"
)

func run(t testing.TB, script string, input any) *codemode.Result {
	t.Helper()
	rt, err := codemode.New(codemode.Config{Tools: formats.Tools(), Limits: codemode.Limits{Output: 1 << 20}})
	if err != nil {
		t.Fatal(err)
	}
	return rt.Run(t.Context(), script, codemode.WithInput(input))
}

// expect maps each text to the JSON that a call gives, or to words of its failure.
func expect(t *testing.T, tool, options string, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		result := run(t, "return formats."+tool+"({ text: input, "+options+" })", text)
		if result.OK() && string(result.Value.Bytes) != want || !result.OK() && !strings.Contains(result.Error.Message, want) {
			t.Errorf("%.100q:\n got %.300s\nwant %s", text, result.Text(), want)
		}
	}
}

func TestParseCSV(t *testing.T) {
	const table = `[{"zip":"01234","price":"1,5"}]`
	expect(t, "parseCsv", "", map[string]string{
		"zip,price\n01234,\"1,5\"":                    table,
		"\uFEFFzip;price\r\n\r\n01234;1,5\r\n;\r\n":   table,
		"zip\tprice\t\r01234\t1,5\t\r":                table,
		"sep=;\n\"zip\"; price\n\"01234\";\"1,5\"\n ": table,
		"":                           "[]",
		"zip, price\n01234, \"1,5\"": table,
		"name\nDoe, J.\nAda\nBob":    "line 2 has 2 cells",
		"name\na;b\nc\nd":            `[{"name":"a;b"},{"name":"c"},{"name":"d"}]`,
		",__proto__\n0,5\" disk":     `[{"":"0","__proto__":"5\" disk"}]`,
		"a;b\n\"1\n2\";3\n4":         "line 4 has 1 cells, but line 1 has 2",
		"Report\na;b\n1;2":           "skipLines",
		"Report,\na,b":               "skipLines",
		"a,a\n1,2":                   `two columns "a"`,
		"a;b,c\n1;2,3":               "pass one as the delimiter",
		"a,b\n1,\"2\n3,4":            "line 2",
		"a,b\n1\",\"2\n3,4":          "may not be closed",
	})
	expect(t, "parseCsv", "header: false, skipLines: 1, delimiter: ':'", map[string]string{"x\na:b\n1:2": `[["a","b"],["1","2"]]`, "x\na\n1:2": "line 3"})
	expect(t, "parseCsv", `delimiter: '"'`, map[string]string{"a": "cannot be a delimiter"})
}

func TestWriteCSV(t *testing.T) {
	for input, want := range map[string]string{
		`{ rows: [{ z: 2n ** 64n, a: 'say "hi"' }, { b: [1], a: null }] }`: "z,a,b\n18446744073709551616,\"say \"\"hi\"\"\",\n,,[1]\n",
		`{ rows: [{ a: 1, b: 2 }], columns: ["b"] }`:                       "b\n2\n",
		`{ rows: [[1, "a;b"]], columns: ["x", "y"], delimiter: ";" }`:      "x;y\n1;\"a;b\"\n",
		`{ rows: [[1], { a: 1 }] }`:                                        "rows[1] does not fit",
	} {
		if got := run(t, "return (await formats.writeCsv("+input+")).text", nil).Text(); !strings.Contains(got, want) {
			t.Errorf("%s: got %q", input, got)
		}
	}
}

func TestCSVSurvivesARoundTrip(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		cell := rapid.StringMatching(`[a,;\t" \né]{0,4}`)
		rows := [][]string{{"a", "b", "c"}}
		for range rapid.IntRange(0, 4).Draw(r, "rows") {
			rows = append(rows, []string{cell.Draw(r, "cell"), "1", cell.Draw(r, "cell")})
		}
		delimiter := rapid.SampledFrom([]string{",", ";", "\t"}).Draw(r, "delimiter")
		var got [][]string
		result := run(t, "return formats.parseCsv({ ...await formats.writeCsv(input), header: false })", map[string]any{"rows": rows, "delimiter": delimiter})
		if err := result.Decode(&got); err != nil || !cmp.Equal(got, rows) {
			r.Fatalf("got %q, %v", got, err)
		}
	})
}

func TestParseYAML(t *testing.T) {
	laughs := "a0: &a0 x\n"
	for i := range 30 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	expect(t, "parseYaml", "", map[string]string{
		"\uFEFFz: no\r\non: 2030-01-31\r\nzip: 01234\r\nn: [0x10, 1.5, ~, .inf]\r\n---\r\n": `{"z":"no","on":"2030-01-31","zip":"01234","n":[16,1.5,null,".inf"]}`,
		"id: 12345678901234567891":        `{"id":12345678901234567891}`,
		"a: &a {x: 1}\nb: {<<: *a, y: 2}": `{"a":{"x":1},"b":{"y":2,"x":1}}`,
		"a: !Ref b":                       `{"a":{"!Ref":"b"}}`,
		"# nothing":                       "null",
		"a: 1\n---\nb: 2":                 "all: true",
		"a: 1\nb: 2\na: 3":                `line 3: the key "a" is there twice`,
		"a: {{ x }}":                      "in quotes",
		"a: 1\n b: [":                     "not valid YAML",
		"&a [*a]":                         "contains itself",
		laughs:                            "aliases expand",
		"[" + strings.Repeat("1,", 1<<20): "more memory",
	})
	expect(t, "parseYaml", "all: true", map[string]string{"---\na: 1\n---\n---\nb: 2": `[{"a":1},{"b":2}]`})
}

func TestParseTOML(t *testing.T) {
	var flat, tables strings.Builder
	for i := range 60_000 {
		fmt.Fprintf(&flat, "k%d = 1\n", i)
	}
	for range 20_000 {
		tables.WriteString("[[p]]\na = 1\nb = 2\n[p.c]\n")
	}
	expect(t, "parseToml", "", map[string]string{
		"\uFEFFz = 9007199254740993\r\na.b = [{ y = 1.5, x = -inf }]\r\n[[p]]\r\nd = 2030-01-31\r\nat = 2030-01-31T09:00:00Z\r\n[[p]]\r\n": `{"z":9007199254740993,"a":{"b":[{"y":1.5,"x":"-inf"}]},"p":[{"d":"2030-01-31","at":"2030-01-31T09:00:00Z"},{}]}`,
		"":                                   "{}",
		"a = 1\na = 2":                       "already defined",
		"a = 1\nb =":                         "line 2",
		strings.Repeat("a.", 5000) + "a = 1": "nested more than",
		flat.String():                        "too many keys",
		tables.String():                      `{"p":[` + strings.Repeat(`{"a":1,"b":2,"c":{}},`, 19_999) + `{"a":1,"b":2,"c":{}}]}`,
	})
}

func TestParseXML(t *testing.T) {
	expect(t, "parseXml", "", map[string]string{
		"\uFEFF<?xml version='1.0' encoding='UTF-16'?>\r\n<a:b x:y='&amp;'>\r\n <c><![CDATA[<]]>&eacute;</c>\r\n</a:b>": `{"name":"a:b","attributes":{"x:y":"&"},"children":[{"name":"c","attributes":{},"children":[],"text":"<é"}],"text":""}`,
		"<p>a <b>b</b> c</p>": `{"name":"p","attributes":{},"children":[{"name":"b","attributes":{},"children":[],"text":"b"}],"text":"a b c"}`,
		"<a>\n<b></a>":        "line 2: <b> is closed by </a>",
		"<a>":                 "not closed",
		"<a/><b/>":            "second root",
		"":                    "no element",
		`<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>`: "&e;",
		strings.Repeat("<a>", 500):                 "nested more than",
	})
}

func TestGunzip(t *testing.T) {
	compress := func(data []byte) []byte {
		var out bytes.Buffer
		w := gzip.NewWriter(&out)
		w.Write(data)
		w.Close()
		return out.Bytes()
	}
	hello := compress([]byte("héllo"))
	for want, input := range map[string][]byte{
		"héllohéllo": bytes.Repeat(hello, 2),
		"cut short":  hello[:len(hello)-3],
		"not gzip":   []byte("plain text, by mistake"),
		"64 MiB":     bytes.Repeat(compress(make([]byte, 1<<20)), 65),
	} {
		const script = "return new TextDecoder().decode((await formats.gunzip({ bytes: Uint8Array.fromBase64(input) })).bytes)"
		if got := run(t, script, input).Text(); !strings.Contains(got, want) {
			t.Errorf("got %.200s, want %s", got, want)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	for _, format := range []struct{ tool, start, row, end string }{
		{"parseCsv", "id,name\n", "%d,Ada Lovelace\n", ""},
		{"parseYaml", "", "- id: %d\n  name: Ada Lovelace\n", ""},
		{"parseToml", "", "[[row]]\nid = %d\nname = 'Ada Lovelace'\n", ""},
		{"parseXml", "<rows>", "<row id='%d'>Ada Lovelace</row>\n", "</rows>"},
	} {
		for _, rows := range []int{5000, 50_000} {
			var text strings.Builder
			for i := range rows {
				fmt.Fprintf(&text, format.row, i)
			}
			b.Run(fmt.Sprint(format.tool, "/", rows), func(b *testing.B) {
				b.SetBytes(int64(text.Len()))
				for b.Loop() {
					if result := run(b, "await formats."+format.tool+"({ text: input })", format.start+text.String()+format.end); !result.OK() {
						b.Fatal(result.Text())
					}
				}
			})
		}
	}
}

func ExampleTools() {
	rt, err := codemode.New(codemode.Config{Tools: formats.Tools()})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rt.Run(context.Background(), `return formats.parseCsv({ text: "city;zip\nJena;07743" })`).Text())
	// Output: [{"city":"Jena","zip":"07743"}]
}

func TestLibrariesLeadToTheTools(t *testing.T) {
	for script, want := range map[string]string{
		`YAML.parse("a")`: "await tools.formats.parseYaml(", "new DOMParser()": "await tools.formats.parseXml(",
		`const f = () => new DecompressionStream("gzip"); f()`: "await tools.formats.gunzip(",
	} {
		if got := run(t, script, nil).Text(); !strings.Contains(got, want) {
			t.Errorf("%s: %s", script, got)
		}
	}
}
