package fuzz

import (
	"bytes"
	"context"
	"encoding/json"
	"reflect"
	"testing"
	"unicode/utf8"

	"github.com/fxamacker/cbor/v2"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/wire/jsoncodec"
	"github.com/codemode/codemode/interp/value"
)

var sampleJSON = []string{
	`{"b": [1, -0, 2.5e-3, 1E21, true, null], "a": {"__proto__": "é\n\u00e9\ud83d\ude00", "1": []}, "b": 9007199254740993}`,
	`[{"id": 1, "name": "a"}, {"id": 2, "name": "b"}, {"id": 3}, {"name": "\ud800", "toJSON": 1, "then": 2}]`,
	" \t\r\n\"text\" ", `1e400`, `[1,]`,
}

// FuzzJSON checks both readers and the writer against encoding/json.
func FuzzJSON(f *testing.F) {
	for _, text := range sampleJSON {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		const standardDepth = 10_000
		if len(text) > standardDepth {
			return
		}
		metered(t, func(r *value.Run) {
			v, err := jsoncodec.Parse(r, r.NewString(string(text)))
			compareWithStandard(t, r, text, v, err)
			// Only the reader of a host's data skips a byte order mark.
			v, err = jsoncodec.Read(r, text, standardDepth)
			compareWithStandard(t, r, bytes.TrimPrefix(text, []byte("\uFEFF")), v, err)
		})
	})
}

func compareWithStandard(t *testing.T, r *value.Run, text []byte, v value.Value, err error) {
	if json.Valid(text) != (err == nil) {
		t.Fatalf("json.Valid is %t, and the error is %v", json.Valid(text), err)
	}
	var got, want any
	// encoding/json also refuses a number that overflows.
	if json.Unmarshal(text, &want) != nil {
		return
	}
	written, _ := jsoncodec.Write(r, v, jsoncodec.Format{Indent: "\t"})
	if err := json.Unmarshal(written, &got); err != nil || !utf8.Valid(written) {
		t.Fatalf("wrote %q: %v", written, err)
	}
	if !reflect.DeepEqual(got, want) && utf8.Valid(text) && !hasDamagedKey(want) {
		t.Fatalf("got %#v, want %#v", got, want)
	}
}

// hasDamagedKey finds what encoding/json makes of a lone surrogate, which can merge two keys.
func hasDamagedKey(v any) bool {
	text, _ := json.Marshal(v)
	return bytes.Contains(text, []byte("\uFFFD")) && bytes.Contains(text, []byte("{"))
}

// FuzzBoundary has a tool reply with any bytes. What a script can read of them must leave
// well-formed, and come back the same from a tool of either format.
func FuzzBoundary(f *testing.F) {
	for _, text := range sampleJSON {
		f.Add([]byte(text), false)
	}
	f.Add([]byte("\xa3\x61z\x42\x01\x02\x61a\x86\xf9\xbe\x00\x39\x01\x2b\xf6\xf5\x62é\xc2\x49\x40\x00\x00\x00\x00\x00\x00\x00\x00\x61u\xf7"), true)
	f.Add([]byte("\x9f\xbf\x01\x02\xff\x7f\x61a\x61b\xff\xc1\x1a\x51\x4b\x67\xb0\xfb\x7f\xf8\x00\x00\x00\x00\x00\x00\x3b\xff\xff\xff\xff\xff\xff\xff\xff\xff"), true)
	var reply boundary.Data
	l := newLab(f, rawTool("reply", boundary.JSON, func(context.Context, boundary.Data) (boundary.Data, error) { return reply, nil }))
	f.Fuzz(func(t *testing.T, data []byte, isCBOR bool) {
		reply = (boundary.Data{Bytes: data})
		if isCBOR {
			reply.Format = boundary.CBOR
		}
		direct := l.run(t, `({v: await lab.reply()})`)
		if !direct.OK() {
			return
		}
		if text := direct.Value.Bytes; !json.Valid(text) || !utf8.Valid(text) {
			t.Fatalf("the value is %q", text)
		}
		if encoded := l.run(t, `lab.reply()`, codemode.WithCBOR()).Value.Bytes; len(encoded) > 0 {
			if err := deepCBOR.Wellformed(encoded); err != nil {
				t.Fatalf("the value is %x: %v", encoded, err)
			}
		}
		for _, echo := range []string{"lab.json", "lab.cbor"} {
			back := l.run(t, echo+`({v: await lab.reply()})`)
			refusedNaN := !back.OK() && len(direct.Warnings) > 0
			if !refusedNaN && !ranOut(back) && !bytes.Equal(back.Value.Bytes, direct.Value.Bytes) {
				t.Fatalf("%s changes %s to %s", echo, direct.Text(), back.Text())
			}
		}
	})
}

var deepCBOR, _ = cbor.DecOptions{MaxNestedLevels: 300}.DecMode()
