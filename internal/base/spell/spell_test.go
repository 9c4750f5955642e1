package spell

import (
	"slices"
	"strings"
	"testing"
)

func TestClosest(t *testing.T) {
	names := []string{"length", "listInvoices", "getUser", "map", "max", "filter", "x", "größe"}
	for word, want := range map[string][]string{
		"lenght":                 {"length"},
		"listInvoice":            {"listInvoices"},
		"get_user":               {"getUser"},
		"mapp":                   {"map"},
		"mas":                    {"map", "max"},
		"GRÖßE":                  {"größe"},
		"filter":                 nil,
		"y":                      nil,
		"":                       nil,
		"unrelated":              nil,
		strings.Repeat("a", 500): nil,
	} {
		if got := Closest(word, names); !slices.Equal(got, want) {
			t.Errorf("Closest(%q) = %q, want %q", word, got, want)
		}
	}
}
