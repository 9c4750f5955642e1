package schema

import (
	"strings"
	"testing"
)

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
		if got := Brief(description, 200); got != want {
			t.Errorf("%q:\n got %q\nwant %q", description, got, want)
		}
	}
}

func TestLabels(t *testing.T) {
	const code = "{\n  /** a: b; { */\n  id: \"x;}\";\n  \"a-b\"?: { c: [{ d: 1 }]; e: 2 }[];\n  [key: string]: 1;\n  z: 1; /* 2 more */ }): Promise<{ y: 1 }>"
	if got := strings.Join(Labels(code), " "); got != `id "a-b"? z` {
		t.Errorf("got %s", got)
	}
}
