package schema

import "testing"

func TestBrief(t *testing.T) {
	for description, want := range map[string]string{
		"Get it. For more information, see\n\"[Limits](https://example.com/a).\" It is free.": "Get it. It is free.",
		"An [ISO 8601](https://example.com/iso) time.":                                        "An ISO 8601 time.",
		"A page, e.g. https://example.com/a.":                                                 "A page, e.g. https://example.com/a.",
		"Seed it from (https://example.com/a).":                                               "Seed it from (example.com).",
		"Starts with https:// and fits [a-z](b).":                                             "Starts with https:// and fits [a-z](b).",
		"Code:\n}\n}\nhttps://example.com/docs":                                               "Code: \n} \n}",
		"This is said. This is said. This is not.":                                            "This is said. This is not.",
	} {
		if got := (Said{}).Brief(description, 200); got != want {
			t.Errorf("%q:\n got %q\nwant %q", description, got, want)
		}
	}
}
