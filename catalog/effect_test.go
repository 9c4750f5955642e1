package catalog_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/codemode/codemode/catalog"
)

func TestAHostOverridesAnEffect(t *testing.T) {
	nothing := func(context.Context, struct{}) (bool, error) { return true, nil }
	crm := catalog.Namespace("crm", "",
		catalog.Func("search", "", catalog.Writes, nothing), catalog.Func("send", "", catalog.Writes, nothing))
	tools, err := catalog.New(catalog.WithEffect(crm, catalog.ReadOnly, "*.search"))
	if err != nil {
		t.Fatal(err)
	}
	search, send := tools.Snapshot().Find("crm.search"), tools.Snapshot().Find("crm.send")
	if search.Effect() != catalog.ReadOnly || strings.Contains(search.Signature(), "@writes") || send.Effect() != catalog.Writes {
		t.Errorf("%s\n%s", search.Signature(), send.Signature())
	}
	for want, member := range map[string]catalog.Member{
		"names no tool":    catalog.WithEffect(crm, catalog.ReadOnly, "search"),
		"must be ReadOnly": catalog.WithEffect(crm, 0, "*"),
	} {
		if _, err := catalog.New(member); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
