package inspect

import (
	"testing"

	"github.com/codemode/codemode/internal/wire/jsoncodec"
	"github.com/codemode/codemode/interp/value"
)

type idleHost struct{ value.Host }

func (idleHost) Poll() error { return nil }

// The one-line form is tested by scripts, in conformance/testdata/console.txt.
func TestPretty(t *testing.T) {
	for _, c := range []struct {
		json     string
		terminal Terminal
		want     string
	}{
		{`{"a":[1,"x"],"b":{}}`, Terminal{}, `{ a: [ 1, 'x' ], b: {} }`},
		{`{"name":"codemode","tags":["a","b"],"owner":{"login":"somebody","id":1}}`, Terminal{Width: 24},
			"{\n  name: 'codemode',\n  tags: [ 'a', 'b' ],\n  owner: {\n    login: 'somebody',\n    id: 1\n  }\n}"},
		{`[100,200,300,400,500,600,700]`, Terminal{Width: 20}, "[\n  100, 200, 300,\n  400, 500, 600, 700\n]"},
		{`{"\u0002":"\u001b[2J\u009b\u202e"}`, Terminal{}, `{ '\x02': '\x1B[2J\x9B\u202e' }`},
		{`[1,null]`, Terminal{Width: 12, Color: true}, "[ \x1b[33m1\x1b[0m, \x1b[1mnull\x1b[0m ]"},
	} {
		r := value.NewRun(&value.Realm{}, idleHost{}, value.Limits{Steps: 1e6, Memory: 1e6})
		v, err := jsoncodec.Read(r, []byte(c.json), 8)
		if err != nil {
			t.Fatal(err)
		}
		if got := Pretty(r, v, c.terminal); got != c.want {
			t.Errorf("%s\n got %q\nwant %q", c.json, got, c.want)
		}
	}
}
