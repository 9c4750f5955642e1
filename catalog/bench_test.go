package catalog_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
)

type order struct {
	ID   int      `json:"id"`
	Note string   `json:"note,omitempty"`
	Tags []string `json:"tags,omitempty"`
}

func keep(_ context.Context, o order) (order, error) { return o, nil }

// atEachSize runs a benchmark on catalogs of 1,000 and 10,000 tools.
func atEachSize(b *testing.B, run func(*testing.B, catalog.Member)) {
	verbs := []string{"list", "get", "create", "update", "delete"}
	nouns := []string{"order", "invoice", "customer", "refund", "shipment", "coupon", "product"}
	for _, size := range []int{1000, 10_000} {
		var namespaces, tools []catalog.Member
		for i := range size {
			verb, noun := verbs[i%len(verbs)], nouns[i%len(nouns)]
			tools = append(tools, catalog.Func(fmt.Sprintf("%s-%s-%d", verb, noun, i), verb+" one "+noun, catalog.ReadOnly, keep))
			if len(tools) == 100 {
				namespaces, tools = append(namespaces, catalog.Namespace(fmt.Sprint("shop", len(namespaces)), "", tools...)), nil
			}
		}
		b.Run(fmt.Sprint(size), func(b *testing.B) { run(b, catalog.Join(namespaces...)) })
	}
}

func BenchmarkBuild(b *testing.B) {
	atEachSize(b, func(b *testing.B, tools catalog.Member) {
		for b.Loop() {
			view(b, tools).Listing(catalog.ListingOptions{})
		}
	})
}

func mustSearch(b *testing.B, v catalog.View) {
	if page, err := v.Search(nil, catalog.Query{Query: "create a refund"}); err != nil || len(page.Items) == 0 {
		b.Fatal(page, err)
	}
}

func BenchmarkBuildAndFirstSearch(b *testing.B) {
	atEachSize(b, func(b *testing.B, tools catalog.Member) {
		for b.Loop() {
			mustSearch(b, view(b, tools))
		}
	})
}

func BenchmarkSearch(b *testing.B) {
	atEachSize(b, func(b *testing.B, tools catalog.Member) {
		v := view(b, tools)
		mustSearch(b, v)
		for b.Loop() {
			mustSearch(b, v)
		}
	})
}

// BenchmarkStartOfRun is all that a narrowed run asks of the catalog to reach a tool.
func BenchmarkStartOfRun(b *testing.B) {
	atEachSize(b, func(b *testing.B, tools catalog.Member) {
		c, err := catalog.New(tools)
		if err != nil {
			b.Fatal(err)
		}
		for b.Loop() {
			_, shop := c.Snapshot().Narrow(catalog.Matching("shop0.*")).Root().Lookup("shop0")
			if found, _ := shop.Lookup("list_order_0"); found == nil {
				b.Fatal("no tool")
			}
		}
	})
}

func BenchmarkValidatedCall(b *testing.B) {
	f := view(b, catalog.Func("f", "", catalog.ReadOnly, keep)).Find("f")
	input := boundary.Data{Bytes: []byte(`{"id":7,"note":"fragile"}`)}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := f.Admit(nil, input); err != nil {
			b.Fatal(err)
		}
		if _, err := f.Call(b.Context(), input); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkAdmit has a schema that is silent about other properties, so each row is searched for them.
func BenchmarkAdmit(b *testing.B) {
	s, _ := catalog.ParseSchema([]byte(`{"properties": {"rows": {"items": {"properties": {"id": {"type": "integer"}, "note": {"type": "string"}}}}}}`))
	f := view(b, catalog.Raw(catalog.Spec{Name: "f", Effect: catalog.Writes, Input: s, Handler: echo})).Find("f")
	for _, rows := range []int{1, 10_000} {
		input := jsonData(`{"rows": [` + strings.Repeat(`{"id": 7, "note": "fragile"},`, rows-1) + `{}]}`)
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := f.Admit(nil, input); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
