package catalog_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/codemode/codemode/boundary"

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
	l := view(t, catalog.Namespace("a", "First\n## line", numbered(1)...), catalog.Skip("b", "it did not start")).Listing(catalog.ListingOptions{})
	equal(t, strings.Split(l.Text, "\n\n")[1], "Namespaces:\ntools.a (1 tool): First\ntools.b (not available; a call says why)")
	equal(t, catalogPart(l), `The catalog is complete: 1 of 1 tools are shown.
/** Do one thing. And more. */
tools.a.t000(input?: unknown): Promise<unknown>
`)
}

func TestNamesComeBeforeSignatures(t *testing.T) {
	build := func(order func([]catalog.Member)) catalog.View {
		tools := append(numbered(60), catalog.Raw(catalog.Spec{Name: "wipe", Effect: catalog.Writes, Handler: echo}))
		order(tools)
		namespaces := []catalog.Member{
			catalog.Pin(catalog.Namespace("a", "", tools...), "a.t059"),
			catalog.Namespace("b", "", tools...),
			catalog.Namespace("c", "", tool("only", "", catalog.Pinned)),
		}
		order(namespaces)
		return view(t, namespaces...)
	}
	v := build(func([]catalog.Member) {})
	l := v.Listing(catalog.ListingOptions{TokenBudget: 700})
	text := catalogPart(l)
	equal(t, build(slices.Reverse).Listing(catalog.ListingOptions{TokenBudget: 700}), l)
	equal(t, strings.Count(text, "Promise<"), l.Shown)
	equal(t, strings.Count(text, "t058, t059, wipe*\n"), 2)
	if a, b := strings.Count(text, "tools.a.t00"), strings.Count(text, "tools.b.t00"); len(text) > 2100 || b < 5 || a-b > 1 {
		t.Errorf("%d bytes, with %d and %d tools:\n%s", len(text), a, b, text)
	}
	contains(t, v.Listing(catalog.ListingOptions{TokenBudget: 1}).Text, "partial: 2 of 123", "tools.b (61 tools)", "tools.a.t059(", "tools.c.only(")
}

func TestAuxiliaryToolsComeLast(t *testing.T) {
	v := view(t, catalog.Namespace("a", "", tool("aid", strings.Repeat("Help ", 30), catalog.Auxiliary)), catalog.Namespace("b", "", numbered(20)...))
	if text := v.Listing(catalog.ListingOptions{TokenBudget: 400}).Text; strings.Contains(text, "aid(") || !strings.Contains(text, "tools.a: aid") {
		t.Error(text)
	}
}

func TestNamesThatDoNotFitAreGrouped(t *testing.T) {
	var tools []catalog.Member
	for i := range 100 {
		tools = append(tools, tool(fmt.Sprint("shop-orders-", i), ""), tool(fmt.Sprint("shop-usersBy", i), ""),
			catalog.Raw(catalog.Spec{Name: fmt.Sprint("shop-x", i), Tag: "Gift\ncards", Effect: catalog.ReadOnly, Handler: echo}))
	}
	v := view(t, catalog.Namespace("big", "", tools...), namespace("small", "ping"))
	contains(t, v.Listing(catalog.ListingOptions{TokenBudget: 300}).Text,
		"tools.big: Gift cards (100), shop_orders_… (100), shop_users… (100)\ntools.small: ping\n", "tools.small.ping(")
	equal(t, search(t, v, "gift cards")[0], "tools.big.shop_x0")
}

func TestListingStaysWithinItsCap(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		var namespaces []catalog.Member
		for i := range rapid.SampledFrom([]int{1, 3, 12, 40, 300}).Draw(r, "namespaces") {
			name := fmt.Sprint(strings.Repeat("é", rapid.IntRange(1, 12).Draw(r, "name")), i)
			tools := numbered(rapid.SampledFrom([]int{1, 2, 5, 30}).Draw(r, "tools"))
			namespaces = append(namespaces, catalog.Namespace(name, strings.Repeat("word ", i*7%50), tools...))
		}
		maxBytes := rapid.IntRange(2500, 6000).Draw(r, "cap")
		if text := view(t, namespaces...).Listing(catalog.ListingOptions{MaxBytes: maxBytes}).Text; len(text) > maxBytes {
			r.Fatalf("%d bytes:\n%s", len(text), text)
		}
	})
}

func TestInstructionsStateTheLimits(t *testing.T) {
	options := catalog.ListingOptions{Limits: boundary.Limits{Timeout: 1500 * time.Millisecond, Calls: 7, Memory: 1 << 19}, Input: true}
	contains(t, view(t).Listing(options).Text, "1.5 s, 7 tool calls", "0.5 MiB", "global input")
}

func TestInstructionsMentionTimersOnlyIfGranted(t *testing.T) {
	for _, timers := range []bool{false, true} {
		equal(t, strings.Contains(view(t).Listing(catalog.ListingOptions{Timers: timers}).Text, "setTimeout"), timers)
	}
}
