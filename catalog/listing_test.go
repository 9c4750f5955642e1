package catalog_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/codemode/codemode/catalog"
)

func numbered(count int) (tools []catalog.Member) {
	for i := range count {
		tools = append(tools, tool(fmt.Sprintf("t%03d", i), "Do one thing. And more."))
	}
	return tools
}

func catalogPart(l catalog.Listing) string { return l.Text[strings.Index(l.Text, "The catalog is"):] }

func TestSmallCatalogIsListedInFull(t *testing.T) {
	l := view(t, catalog.Namespace("a", "First\n## line", numbered(1)...)).Listing(catalog.ListingOptions{})
	equal(t, catalogPart(l), `The catalog is complete: 1 of 1 tools are shown.

## tools.a (1 tool): First
/** Do one thing. And more. */
tools.a.t000(input?: unknown): Promise<unknown>
`)
}

func TestLargeCatalogSharesTheBudget(t *testing.T) {
	build := func(order func([]catalog.Member)) catalog.View {
		tools := numbered(300)
		order(tools)
		namespaces := []catalog.Member{
			catalog.Pin(catalog.Namespace("a", "", tools...), "a.t299"),
			catalog.Namespace("b", "", tools...),
			catalog.Namespace("c", "", tool("only", "", catalog.Pinned)),
		}
		order(namespaces)
		return view(t, namespaces...)
	}
	v := build(func([]catalog.Member) {})
	l := v.Listing(catalog.ListingOptions{TokenBudget: 500})
	text := catalogPart(l)
	equal(t, build(slices.Reverse).Listing(catalog.ListingOptions{TokenBudget: 500}), l)
	equal(t, strings.Count(text, "Promise<"), l.Shown)
	if a, b := strings.Count(text, "tools.a.t0"), strings.Count(text, "tools.b.t0"); len(text) > 1500 || b < 5 || a-b > 1 {
		t.Errorf("%d bytes, with %d and %d tools:\n%s", len(text), a, b, text)
	}
	least := v.Listing(catalog.ListingOptions{TokenBudget: 1}).Text
	for _, want := range []string{"partial: 2 of 601", "tools.b (300 tools)", "tools.a.t299(", "tools.c.only("} {
		if !strings.Contains(least, want) {
			t.Errorf("no %q in:\n%s", want, least)
		}
	}
}

func TestInstructionsMentionTimersOnlyIfGranted(t *testing.T) {
	for _, timers := range []bool{false, true} {
		equal(t, strings.Contains(view(t).Listing(catalog.ListingOptions{Timers: timers}).Text, "setTimeout"), timers)
	}
}
