package catalog_test

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/codemode/codemode/catalog"
)

func show(t *testing.T, value any) string {
	t.Helper()
	encoded, err := json.Marshal(value)
	equal(t, err, nil)
	text, _ := catalog.Show(encoded, false)
	return text
}

func TestSearchIsShownAsTypeScript(t *testing.T) {
	input, err := catalog.ParseSchema([]byte(`{"required": ["shop"], "properties": {
		"page": {"type": "integer", "minimum": 1, "maximum": 9007199254740991},
		"shop": {"type": "string", "description": "A [shop](https://example.com/shops) on https://example.com/all. See https://example.com/more."}}}`))
	equal(t, err, nil)
	var tools []catalog.Member
	for _, name := range strings.Fields("a b c d e") {
		description := "Sell " + name + ". It needs a key. It needs a key."
		tools = append(tools, catalog.Raw(catalog.Spec{Name: name, Description: description, Effect: catalog.Writes, Input: input, Handler: echo}))
	}
	v := view(t, catalog.Namespace("s", "", tools...))
	page, err := v.Search(nil, catalog.Query{Query: "sell", Limit: 4})
	equal(t, err, nil)
	const rest = "(input: {\n  /** @integer @minimum 1 */\n  page?: number;\n  shop: string;\n}): Promise<unknown>\n"
	first := `/** Sell a. It needs a key. @writes */
tools.s.a(input: {
  /** @integer @minimum 1 */
  page?: number;
  /** A shop on example.com. */
  shop: string;
}): Promise<unknown>`
	contains(t, show(t, page), first+"\n", "/** Sell c. @writes */\ntools.s.c"+rest+
		"tools.s.d({ shop, page? }) // Sell d. @writes\n"+`// 1 more: search({"query":"sell","limit":4,"offset":4})`)

	item := page.Items[0]
	described, _ := v.Describe(nil, "s.a")
	for _, value := range []any{item, described, page.Items[:1], []string{item.Signature}, map[string]string{"signature": item.Signature}} {
		equal(t, show(t, value), first)
	}
	equal(t, show(t, map[string]any{"found": item, "n": []int{1}}), "// \"found\":\n"+first+"\n// \"n\": [1]")

	changed := item
	changed.Description = "the script's own words"
	contains(t, show(t, changed), changed.Description)
	for _, value := range []any{item.Path, []string{item.Path}, map[string]any{"signature": item.Path}, []int{}} {
		equal(t, show(t, value), "")
	}
}

// A script can make up an item, and what it adds must not be lost.
func TestShowTakesAnyText(t *testing.T) {
	piece := rapid.SampledFrom([]string{"/**", "/*", "*/", "*/\n", "\n", " ", "{", "}", "[", "]", ":", ";", `"`, `\`, "a", "A b. ", "@x"})
	rapid.Check(t, func(r *rapid.T) {
		item := catalog.Item{Path: "tools.a", Signature: "tools.a(input: {" + strings.Join(rapid.SliceOf(piece).Draw(r, "code"), "") + "): Promise<1>"}
		other := catalog.Item{Path: "tools.b", Signature: "tools.b(): Promise<1>"}
		contains(t, show(t, []any{[]catalog.Item{item, other, other, {Path: item.Path, Signature: item.Signature + " "}}, "kept"}), "tools.a(", `"kept"`)
	})
}
