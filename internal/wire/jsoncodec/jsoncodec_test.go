package jsoncodec

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/codemode/codemode/internal/testkit/nodetest"
	"github.com/codemode/codemode/interp/value"
)

type idleHost struct{ value.Host }

func (idleHost) Poll() error { return nil }

func newRun(memory int) *value.Run {
	return value.NewRun(&value.Realm{}, idleHost{}, value.Limits{Steps: 1 << 50, Memory: memory})
}

func rewrite(r *value.Run, v value.Value, err error, indent string) string {
	if err != nil {
		return err.Error()
	}
	text, _ := Write(r, v, Format{Indent: indent})
	return string(text)
}

func randomJSON(r *rand.Rand, depth int) string {
	text := func() string {
		return `"` + nodetest.Join(r, 3, "a", "b", "0", "é", "😀", `\n`, `\"`, `\\`, `\u0061`, `\ud800`, `\u001f`, "__proto__",
			strings.Repeat("x😀", 43)) + `"`
	}
	items := func(item func() string) string {
		parts := make([]string, r.IntN(5))
		for i := range parts {
			parts[i] = item()
		}
		return strings.Join(parts, nodetest.Pick(r, ",", " ,\r\n\t"))
	}
	switch kind := r.IntN(3 + 3*min(depth, 1)); kind {
	case 0:
		return nodetest.Pick(r, "true", "false", "null", "0", "-0", "1e400", "5e-324", "0.1E+2", "123456789012345678901")
	case 1:
		return fmt.Sprintf("%.*f", r.IntN(18), r.NormFloat64()*1000)
	case 2:
		return text()
	case 3:
		return "[" + items(func() string { return randomJSON(r, depth-1) }) + "]"
	}
	return "{" + items(func() string { return nodetest.Pick(r, text(), `"a"`, `"ab"`, `"id"`) + ":" + randomJSON(r, depth-1) }) + "}"
}

// All texts go through one run, so each meets the guesses that the others left.
func TestParseAndStringifyAgreeWithNode(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	texts := []string{"", " ", "undefined", "[object Object]", "<html><body>Not found, sorry</body></html>", "01", "-", "1.", "1e", `"\`, `"\u12"`}
	for len(texts) < 3000 {
		text := randomJSON(random, 3)
		if at := random.IntN(len(text)); random.IntN(3) == 0 && value.ASCIIPrefix(text) == len(text) {
			text = text[:at] + nodetest.Pick(random, "", ",", "]", "}", ":", "x", "\n") + nodetest.Pick(random, "", text[at+1:])
		}
		texts = append(texts, text)
	}
	r := newRun(1 << 20)
	nodetest.Compare(t, `(text) => {
		const exact = (key, v, { source }) => (/^-?\d+$/.test(source) && !Number.isSafeInteger(v) ? JSON.rawJSON(source) : v);
		try { return JSON.stringify(JSON.parse(text, exact), null, 1); } catch (e) { return e.message; }
	}`,
		texts, func(text string) string {
			v, err := Parse(r, r.NewString(text))
			return rewrite(r, v, err, " ")
		})
}

func TestRead(t *testing.T) {
	for text, want := range map[string]string{
		`[9007199254740993, -12345678901234567890123, 9007199254740993.0]`: `[9007199254740993,-12345678901234567890123,9007199254740992]`,
		`{"é": "😀\u00e9", "é": 1, "b": 2}`:                                 `{"é":1,"b":2}`,
		"\"a\xffb\"":                                                       "\"a\uFFFDb\"",
		`[[{"a": 1}]]`:                                                     `[[{"a":1}]]`,
		`[[{"a": []}]]`:                                                    ErrTooDeep.Error(),
		strings.Repeat("9", value.MaxBigIntBits):                           "Integer too large in JSON at position 0 (line 1 column 1)",
	} {
		r := newRun(1 << 24)
		v, err := Read(r, []byte(text), 3)
		if got := rewrite(r, v, err, ""); got != want {
			t.Errorf("%.60s gave %.60s, want %s", text, got, want)
		}
	}
}

func TestPartialResultsCount(t *testing.T) {
	for name, text := range map[string]string{
		"array": "[" + strings.Repeat(`[1,2,3,4,5,6,7,8],`, 20_000) + "0]",
		"table": `{"0":` + strings.Repeat(`[`+strings.Repeat("[],", 1000)+`0],"1":{"0":`, 100) + "0" + strings.Repeat("}", 101),
	} {
		r := newRun(2 << 20)
		if err := r.Protect(func() { _, _ = Read(r, []byte(text), 256) }); !errors.Is(err, value.ErrMemory) {
			t.Errorf("%s: got %v, want the memory limit", name, err)
		}
		if live := r.LiveMemory(); live > 1<<16 {
			t.Errorf("%s: %d bytes stay live", name, live)
		}
	}
}

func reply(size int) []byte {
	var text bytes.Buffer
	for id := 0; text.Len() < size; id++ {
		fmt.Fprintf(&text, `,{"id":%d,"title":"Fix \"thing\" %d in café","score":%d.25,"open":true,"milestone":null,`+
			`"user":{"login":"user%d","url":"https://example.test/users/%[4]d"},"tags":["a","b"]}`, id, id*7919, id%1000, id%400)
	}
	return append(append([]byte{'['}, text.Bytes()[1:]...), ']')
}

func BenchmarkReply(b *testing.B) {
	text := reply(10 << 20)
	run := func(name string, work func() error) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if err := work(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	run("Read", func() error {
		_, err := Read(newRun(128<<20), text, 256)
		return err
	})
	run("encoding/json", func() error { return json.Unmarshal(text, new(any)) })
	v, _ := Read(newRun(128<<20), text, 256)
	run("Write", func() error {
		Write(newRun(128<<20), v, Format{})
		return nil
	})
}
