package openapi_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/internal/testkit/npmtest"
)

func readGitHub(t testing.TB) []byte {
	document, err := os.ReadFile(npmtest.Path(t, "@octokit/openapi/generated/api.github.com.json"))
	if err != nil {
		t.Fatal(err)
	}
	return document
}

func TestGitHub(t *testing.T) {
	tools := view(t, readGitHub(t), unused)
	if skipped := tools.Skipped(); len(skipped) != 0 {
		t.Errorf("skipped %v", skipped)
	}
	listing := tools.Listing(catalog.ListingOptions{MaxBytes: 4000})
	if len(listing.Text) > 4000 || !strings.Contains(listing.Text, ", pulls (") {
		t.Errorf("%d tools in %d bytes:\n%s", listing.Total, len(listing.Text), listing.Text)
	}
	var shownBytes, searches int
	queries, err := os.ReadFile("testdata/github_queries.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(queries)) {
		// A line is an operation and a query for it; ! marks one that search is known to miss.
		line, knownMiss := strings.CutPrefix(line, "!")
		want, query, _ := strings.Cut(strings.TrimSpace(line), " ")
		page, err := tools.Search(nil, catalog.Query{Query: query})
		encoded, _ := json.Marshal(page)
		text, _ := catalog.Show(encoded, false)
		contains(t, text, "): Promise<")
		shownBytes += len(text)
		searches++
		var found []string
		for _, item := range page.Items[:min(len(page.Items), 3)] {
			found = append(found, strings.TrimPrefix(tools.Find(item.Path).Path(), "api."))
		}
		if slices.Contains(found, want) == knownMiss {
			t.Errorf("%q finds %v for %s; known miss %v, error %v", query, found, want, knownMiss, err)
		}
	}
	t.Logf("the description has %d bytes, and the mean of %d searches is %d", len(listing.Text), searches, shownBytes/searches)
	if shownBytes/searches > 4500 {
		t.Error("a search shows too much")
	}
}

func TestEveryReadMeExampleLoads(t *testing.T) {
	documents, signatures := 0, 0
	filepath.WalkDir(npmtest.Path(t, "@readme/oas-examples"), func(path string, _ fs.DirEntry, _ error) error {
		_, inside, _ := strings.Cut(filepath.ToSlash(path), "oas-examples/")
		if ext := filepath.Ext(path); !strings.HasPrefix(inside, "3.") || ext != ".json" && ext != ".yaml" {
			return nil
		}
		documents++
		t.Run(inside, func(t *testing.T) {
			document, _ := os.ReadFile(path)
			tools := view(t, document, unused)
			for tool := range tools.Tools() {
				signatures++
				contains(t, tool.Signature(), "Promise<")
			}
			for _, skipped := range tools.Skipped() {
				t.Log("skipped", skipped)
			}
		})
		return nil
	})
	if documents < 100 || signatures < 1000 {
		t.Errorf("only %d documents with %d tools", documents, signatures)
	}
	t.Logf("%d documents with %d tools", documents, signatures)
}

// Compare the two: loading may take at most twice as long as a plain decoding.
func BenchmarkGitHub(b *testing.B) {
	document := readGitHub(b)
	b.Run("Load", func(b *testing.B) {
		for b.Loop() {
			view(b, document, unused)
		}
	})
	b.Run("Unmarshal", func(b *testing.B) {
		for b.Loop() {
			var decoded any
			if err := json.Unmarshal(document, &decoded); err != nil {
				b.Fatal(err)
			}
		}
	})
}
