package catalog_test

import (
	"context"
	"errors"
	"net/netip"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
)

func jsonData(text string) boundary.Data { return boundary.Data{Bytes: []byte(text)} }

// mirror declares a tool that replies with its input, as its Go type holds it.
func mirror[T any]() catalog.Member {
	return catalog.Func("f", "", catalog.ReadOnly, func(_ context.Context, in T) (T, error) { return in, nil })
}

type sku string

func (s *sku) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		return catalog.Failf("a SKU cannot be empty")
	}
	return errors.New("the password of the SKU database is hunter2")
}

func TestFieldThatItsDecoderRefuses(t *testing.T) {
	type line struct {
		SKU  *sku       `json:"sku"`
		Host netip.Addr `json:"host,omitzero"`
	}
	type input struct {
		ID     int32               `json:"id,omitempty"`
		Count  int                 `json:"count,string,omitempty"`
		At     time.Time           `json:"at,omitzero"`
		Data   []byte              `json:"data,omitempty"`
		Lines  []line              `json:"lines,omitempty"`
		ByHost map[netip.Addr]line `json:"byHost,omitempty"`
	}
	f := view(t, mirror[input]()).Find("f")
	for text, want := range map[string]string{
		`{"id": 99999999999}`:                      "input.id: expected a valid int32, got 99999999999",
		`{"count": "many"}`:                        `input.count: expected a valid int, got the string "many"`,
		`{"id": 1, "at": "noon"}`:                  `input.at: expected a time such as "2030-01-31T09:00:00Z", got the string "noon"`,
		`{"data": "%"}`:                            `input.data: expected a Uint8Array or base64 text, got the string "%"`,
		`{"lines": [{}, {"sku": "x"}]}`:            `input.lines[1].sku: expected a valid sku, got the string "x"`,
		`{"lines": [{"sku": ""}]}`:                 "input.lines[0].sku: a SKU cannot be empty",
		`{"byHost": {"::1": {"host": "nowhere"}}}`: `input.byHost["::1"].host: expected a valid Addr, got the string "nowhere"`,
		`{"byHost": {"here": {}}}`:                 `input.byHost.here: expected a valid Addr, got the key "here"`,
	} {
		_, err := f.Call(t.Context(), jsonData(text))
		if failure, ok := errors.AsType[*boundary.Failure](err); !ok || failure.Kind != boundary.InvalidToolInput || failure.Message != want {
			t.Errorf("%s:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestKeywordsInTags(t *testing.T) {
	type paging struct {
		Size int `json:"size" jsonschema:"minimum=1,maximum=100,default=20"`
	}
	type input struct {
		State  *string  `json:"state" jsonschema:"enum=open,enum=closed,description=One, or the other"`
		Labels []string `json:"labels,omitempty" jsonschema:"enum=bug,docs,maxItems=2"`
		Code   string   `json:"code,omitempty" jsonschema:"required,pattern=^\\d{2,3}$"`
		Prose  string   `json:"prose,omitempty" jsonschema:"Such as a=b, default=none"`
		Paging paging   `json:"paging,omitzero"`
	}
	f := view(t, mirror[input]()).Find("f")
	for text, want := range map[string]string{
		`{}`:                                    `missing required property "code"`,
		`{"code": "1"}`:                         "input.code: expected a string that matches",
		`{"code": "12", "state": "shut"}`:       `input.state: expected "open" or "closed"`,
		`{"code": "12", "labels": ["x"]}`:       `input.labels[0]: expected "bug" or "docs"`,
		`{"code": "12", "paging": {"size": 0}}`: "input.paging.size: expected a number >= 1",
	} {
		_, err := f.Admit(nil, jsonData(text))
		mentions(t, err, want)
	}
	reply, err := f.Call(t.Context(), jsonData(`{"code": "123"}`))
	equal(t, err, nil)
	equal(t, string(reply.Data.Bytes), `{"state":null,"code":"123","paging":{"size":20}}`)
	equal(t, f.ValidateOutput(nil, reply.Data), nil)
	mentions(t, f.ValidateOutput(nil, jsonData(`{"state": "shut"}`)), "output.state")
	contains(t, f.Signature(), "/** One, or the other */\n  state?: \"open\" | \"closed\" | null;")
	contains(t, f.Signature(), "/** Such as a=b, default=none */")
}

func TestMistakesInTags(t *testing.T) {
	for want, member := range map[string]catalog.Member{
		"Did you mean minimum?": mirror[struct {
			N int `jsonschema:"min=1"`
		}](),
		"is not a number": mirror[struct {
			N int `jsonschema:"minimum=one"`
		}](),
		"does not apply": mirror[struct {
			N int `jsonschema:"pattern=a"`
		}](),
		"cannot hold": mirror[struct {
			N int `jsonschema:"enum=a"`
		}](),
		"field S: its default does not fit": mirror[struct {
			S string `jsonschema:"enum=a,default=b"`
		}](),
	} {
		_, err := catalog.New(member)
		mentions(t, err, want)
	}
}

func TestDroppingANullKeepsBytesInCBOR(t *testing.T) {
	s, err := catalog.ParseSchema([]byte(`{"properties": {"a": {"type": "string"}, "list": {"items": {"$ref": "#"}}}}`))
	equal(t, err, nil)
	f := view(t, catalog.Raw(catalog.Spec{Name: "f", Effect: catalog.ReadOnly, Input: s, Format: boundary.CBOR, Handler: echo})).Find("f")
	type object = map[any]any
	input, _ := cbor.Marshal(object{"a": nil, "list": []any{object{"a": []byte{1}}, object{"a": nil, "other": nil}}})
	admitted, err := f.Admit(nil, boundary.Data{Format: boundary.CBOR, Bytes: input})
	equal(t, err, nil)
	var got object
	equal(t, cbor.Unmarshal(admitted.Input.Bytes, &got), nil)
	equal(t, got, object{"list": []any{object{"a": []byte{1}}, object{"other": nil}}})
}
