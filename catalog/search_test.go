package catalog_test

import (
	"strings"
	"testing"

	"github.com/codemode/codemode/catalog"
)

func itemPaths(page catalog.Page) (paths []string) {
	for _, item := range page.Items {
		paths = append(paths, item.Path)
	}
	return paths
}

func search(t *testing.T, v catalog.View, query string) []string {
	t.Helper()
	page, err := v.Search(nil, catalog.Query{Query: query})
	equal(t, err, nil)
	return itemPaths(page)
}

func office(t *testing.T) catalog.View {
	input, err := catalog.ParseSchema([]byte(`{"properties": {"postalCode": {"type": "string", "description": "Where."}}}`))
	equal(t, err, nil)
	return view(t,
		catalog.Namespace("billing", "Money",
			tool("listInvoices", "List a page of invoices. Ends a comment: */ declare /* zebra"),
			tool("create-invoice", "Create an invoice"),
			tool("createInvoiceReminder", "Create a reminder for an invoice"),
			tool("getURLs", "Addresses of\nstored policies.")),
		catalog.Namespace("maps", "",
			tool("route", "Die STRASSE für Ärzte"),
			tool("tianqi", "查询天气"),
			catalog.Raw(catalog.Spec{Name: "locate", Effect: catalog.Writes, Input: input, Handler: echo})))
}

func TestSearchFindsTheToolMeant(t *testing.T) {
	v := office(t)
	for query, want := range map[string]string{
		"list invoice":         "billing.listInvoices",
		"creating an invoice":  "billing.create_invoice",
		"add invoices":         "billing.create_invoice",
		"create_invoice":       "billing.create_invoice",
		"remind":               "billing.createInvoiceReminder",
		"url":                  "billing.getURLs",
		"policy":               "billing.getURLs",
		"straße ärzte":         "maps.route",
		"天气":                   "maps.tianqi",
		"postal code":          "maps.locate",
		"tools.maps.route":     "maps.route",
		"billing.listInvoices": "billing.listInvoices",
	} {
		if got := search(t, v, query); len(got) == 0 || got[0] != "tools."+want {
			t.Errorf("%q: got %v, want %s first", query, got, want)
		}
	}
	equal(t, search(t, v, "zebra"), nil) // beyond the first sentence
}

func TestBrowsingAndPaging(t *testing.T) {
	v := office(t)
	var all []string
	var remaining []int
	for q := (&catalog.Query{Namespace: "tools.maps", Limit: 2}); q != nil; {
		page, err := v.Search(nil, *q)
		equal(t, err, nil)
		all, remaining, q = append(all, itemPaths(page)...), append(remaining, page.Remaining), page.Next
	}
	equal(t, all, []string{"tools.maps.locate", "tools.maps.route", "tools.maps.tianqi"})
	equal(t, remaining, []int{1, 0})
	for want, q := range map[string]catalog.Query{
		"Did you mean tools.billing?": {Namespace: "biling"},
		"negative":                    {Offset: -1},
		"at most":                     {Query: strings.Repeat("x", 5000)},
	} {
		_, err := v.Search(nil, q)
		mentions(t, err, want)
	}
}

func TestDescribe(t *testing.T) {
	v := office(t)
	for path, want := range map[string]string{
		"maps.locate":                "/** @writes */\ntools.maps.locate(input?: {\n  /** Where. */\n  postalCode?: string;\n}): Promise<unknown>",
		"tools.billing.listInvoices": "/** List a page of invoices. Ends a comment: *\\/ declare /* zebra */\ntools.billing.listInvoices(input?: unknown): Promise<unknown>",
		"maps":                       "tools.maps.locate\ntools.maps.route\ntools.maps.tianqi",
	} {
		item, err := v.Describe(nil, path)
		equal(t, err, nil)
		equal(t, item.Signature, want)
	}
	_, err := v.Describe(nil, "maps.locat")
	mentions(t, err, "Did you mean tools.maps.locate?")
}

type stepCounter int

func (c *stepCounter) Step(n int) { *c += stepCounter(n) }
func (c *stepCounter) Alloc(int)  {}

func TestSearchCostsTheSameWhenCached(t *testing.T) {
	v := office(t)
	var first, second stepCounter
	for _, meter := range []*stepCounter{&first, &second} {
		_, err := v.Search(meter, catalog.Query{Query: "invoices"})
		equal(t, err, nil)
	}
	if first == 0 || first != second {
		t.Errorf("%d steps, then %d", first, second)
	}
}
