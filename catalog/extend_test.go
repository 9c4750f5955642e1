package catalog_test

import (
	"fmt"
	"testing"

	"github.com/codemode/codemode/catalog"
)

func sharedTools() (members []catalog.Member) {
	for i := range 100 {
		members = append(members, namespace(fmt.Sprint("shop", i), "listOrders", "getOrder", "listInvoices", "sendReminder", "getCalendar"))
	}
	return members
}

func extra(t testing.TB, members ...catalog.Member) *catalog.Catalog {
	c, err := catalog.New(members...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestAnExtendedViewIsAsOneThatWasBuiltWhole(t *testing.T) {
	mine, more := namespace("my-mail", "listInvoiceMails", "sendMail"), namespace("zoo", "feed")
	whole, shared := view(t, append(sharedTools(), mine, more)...), view(t, sharedTools()...)
	first, _ := shared.Extend(extra(t, mine))
	extended, err := first.Extend(extra(t, more))
	equal(t, err, nil)
	equal(t, extended.Listing(catalog.ListingOptions{}), whole.Listing(catalog.ListingOptions{}))
	for _, query := range []catalog.Query{
		{Query: "send mail", Limit: 1}, {Query: "list invoices", Limit: 2}, {Query: "my_mail.sendMail"},
		{Query: "list", Namespace: "my-mail"}, {Query: "send", Namespace: "shop0"}, {Namespace: "tools", Limit: 3},
	} {
		want, _ := whole.Search(nil, query)
		got, _ := extended.Search(nil, query)
		equal(t, got, want)
	}
	equal(t, shared.Find("zoo.feed") == nil, true)

	narrowed, _ := shared.Narrow(catalog.Matching("*.send*")).Extend(extra(t, mine))
	equal(t, narrowed.Find("my-mail.sendMail") != nil && narrowed.Find("my-mail.listInvoiceMails") == nil, true)
	_, err = extended.Extend(extra(t, namespace("my_mail", "other")))
	mentions(t, err, "declared twice")
}

func BenchmarkExtend(b *testing.B) {
	shared, mine := extra(b, sharedTools()...).Snapshot(), namespace("mine", "sendMail")
	for b.Loop() {
		if _, err := shared.Extend(extra(b, mine)); err != nil {
			b.Fatal(err)
		}
	}
}
