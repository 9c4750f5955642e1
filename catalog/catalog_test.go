package catalog_test

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"
	"github.com/google/go-cmp/cmp"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
)

func echo(_ context.Context, input boundary.Data) (boundary.Data, error) { return input, nil }

func tool(name, description string, options ...catalog.Option) catalog.Member {
	return catalog.Raw(catalog.Spec{Name: name, Description: description, Effect: catalog.ReadOnly, Handler: echo}, options...)
}

func namespace(name string, toolNames ...string) catalog.Member {
	var tools []catalog.Member
	for _, name := range toolNames {
		tools = append(tools, tool(name, ""))
	}
	return catalog.Namespace(name, "", tools...)
}

func view(t testing.TB, members ...catalog.Member) catalog.View {
	t.Helper()
	c, err := catalog.New(members...)
	if err != nil {
		t.Fatal(err)
	}
	return c.Snapshot()
}

func paths(v catalog.View) string {
	var paths []string
	for t := range v.Tools() {
		paths = append(paths, t.Path())
	}
	return strings.Join(paths, " ")
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func mentions(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one that mentions %q", err, want)
	}
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func TestNamesAndAliases(t *testing.T) {
	v := view(t, namespace("my-lab", "get-user", "a-b", "a_b", "x-y", "x.y", "2fa"))
	_, lab := v.Root().Lookup("my_lab")
	for name, want := range map[string]string{
		"get-user": "tools.my_lab.get_user", "get_user": "tools.my_lab.get_user", "_2fa": "tools.my_lab._2fa",
		"a-b": `tools.my_lab["a-b"]`, "a_b": "tools.my_lab.a_b", "x_y": "", "constructor": "",
	} {
		found, _ := lab.Lookup(name)
		if (found == nil) != (want == "") || found != nil && v.Find(want) != found {
			t.Errorf("%s: found %v, want %s", name, found, want)
		}
	}
	for glob, want := range map[string]bool{"*": true, "my-lab.get-user": true, "my_lab.get_*": true, "*.g*r": true, "get*": false, "my-lab": false, "*user*user": false} {
		if v.Find("my-lab.get-user").Matches(glob) != want {
			t.Errorf("glob %s: want %v", glob, want)
		}
	}
}

func TestMistakesInDeclarations(t *testing.T) {
	for want, member := range map[string]catalog.Member{
		`"a.b": its name is declared twice`: namespace("a", "b", "b"),
		"empty":                             tool("", ""),
		"reserved":                          namespace("$codemode"),
		"not printable":                     tool("a\nb", ""),
		"its effect":                        catalog.Raw(catalog.Spec{Name: "a", Handler: echo}),
		"no handler":                        catalog.Func[int, int]("a", "", catalog.Writes, nil),
		"chan int":                          catalog.Func("a", "", catalog.Writes, func(context.Context, int) (chan int, error) { return nil, nil }),
		`"delete" names no tool`:            catalog.Exclude(namespace("a", "delete"), "delete"),
	} {
		_, err := catalog.New(member)
		mentions(t, err, want)
	}
}

func TestFiltersAndNarrowing(t *testing.T) {
	v := view(t, nil,
		catalog.Exclude(catalog.Include(namespace("a", "get", "get-secret", "put"), "a.get*"), "*_secret"),
		catalog.Namespace("b", "", namespace("inner", "put")))
	equal(t, paths(v), "a.get b.inner.put")

	narrow := v.Narrow(catalog.Matching("*.put", "a.*")).Narrow(nil).Narrow(catalog.Matching("b.*"))
	equal(t, paths(narrow), "b.inner.put")
	equal(t, narrow.Root().Names(), []string{"b"})
	equal(t, narrow.Root().Suggest(nil, "get"), nil)
	equal(t, search(t, narrow, "a.get"), nil)
	if _, a := narrow.Root().Lookup("a"); a != nil || strings.Contains(narrow.Listing(catalog.ListingOptions{}).Text, "tools.a") {
		t.Error("a namespace with no tools left is still there")
	}
}

func TestLiveNamespace(t *testing.T) {
	live := catalog.NewLive("server")
	c, err := catalog.New(catalog.Exclude(live, "server.drop"))
	if err != nil {
		t.Fatal(err)
	}
	live.Set("", tool("old", ""))
	before := c.Snapshot()
	live.Set("", tool("new", ""), tool("new", ""), tool("drop", ""), catalog.Skip("upload", "it takes a file"))
	equal(t, paths(before), "server.old")
	equal(t, paths(c.Snapshot()), "server.new")
	equal(t, c.Snapshot().Skipped(), []catalog.Skipped{
		{Path: "server.new", Reason: "its name is declared twice"}, {Path: "server.upload", Reason: "it takes a file"},
	})
	equal(t, testing.AllocsPerRun(10, func() { c.Snapshot() }), 0)
}

func TestSuggestions(t *testing.T) {
	root := view(t, namespace("lab", "listInvoices", "get-user"), namespace("files", "read")).Root()
	_, lab := root.Lookup("lab")
	equal(t, lab.Suggest(nil, "listInvoice"), []string{"tools.lab.listInvoices"})
	equal(t, lab.Suggest(nil, "fetchUserByName"), []string{"tools.lab.get_user"})
	equal(t, lab.Suggest(nil, "read"), []string{"tools.files.read"})
	equal(t, root.Suggest(nil, "file"), []string{"tools.files"})
	equal(t, root.Suggest(nil, "files_read"), []string{"tools.files.read"})
	equal(t, root.Suggest(nil, "zebra"), nil)
}

func TestGoFunction(t *testing.T) {
	type input struct {
		ID    int64      `json:"id"`
		Extra any        `json:"extra,omitempty"`
		At    *time.Time `json:"at"`
	}
	type output struct {
		Extra any            `json:"extra"`
		Tags  []string       `json:"tags"`
		Meta  map[string]int `json:"meta"`
		Next  *[]int         `json:"next"`
	}
	f := view(t, catalog.Func("f", "", catalog.ReadOnly, func(ctx context.Context, in input) (output, error) {
		boundary.ReportCost(ctx, float64(in.ID))
		boundary.AttachImage(ctx, boundary.Image{MIMEType: "image/png"})
		return output{Extra: in.Extra}, nil
	})).Find("f")
	data := func(text string) boundary.Data { return boundary.Data{Bytes: []byte(text)} }

	reply, err := f.Call(t.Context(), data(`{"id": 2, "extra": [9007199254740993, "<"]}`))
	equal(t, err, nil)
	equal(t, reply, boundary.Reply{
		Data: data(`{"extra":[9007199254740993,"<"],"tags":[],"meta":{},"next":null}`), Cost: 2, Images: []boundary.Image{{MIMEType: "image/png"}},
	})
	_, err = f.Admit(nil, data(`{"ID": 1}`))
	mentions(t, err, "Did you mean \"id\"?\nSignature: tools.f(input: { id: number; extra?: unknown; at?: string | null })")
}

func TestOutputIsValidatedInEitherFormat(t *testing.T) {
	s, err := catalog.ParseSchema([]byte(`{"type": "array", "items": {"type": "string"}}`))
	equal(t, err, nil)
	f := view(t, catalog.Raw(catalog.Spec{Name: "f", Effect: catalog.ReadOnly, Output: s, Handler: echo})).Find("f")
	good := []any{"a", []byte{1}}
	for format, marshal := range map[boundary.Format]func(any) ([]byte, error){boundary.JSON: json.Marshal, boundary.CBOR: cbor.Marshal} {
		encoded, _ := marshal(good)
		equal(t, f.ValidateOutput(nil, boundary.Data{Format: format, Bytes: encoded}), nil)
		encoded, _ = marshal(slices.Concat(good, []any{1}))
		mentions(t, f.ValidateOutput(nil, boundary.Data{Format: format, Bytes: encoded}), "output[2]: expected string, got 1")
	}
}
