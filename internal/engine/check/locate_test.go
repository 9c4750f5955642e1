package check

import (
	"strings"
	"testing"

	"github.com/codemode/codemode/boundary"
)

func TestExcerptPutsTheCaretUnderThePlace(t *testing.T) {
	long := strings.Repeat("é+", 1e5)
	for _, source := range []string{"@", "\uFEFF@b", "a\r\n\tb @\r\nc", "a\u2028🙂@", long + "@" + long} {
		d := Locate(new(boundary.Diagnostic), source, strings.Index(source, "@"))
		line, caret, _ := strings.Cut(d.Excerpt, "\n")
		if []rune(line)[len(caret)-1] != '@' || len(line) > 3*excerptReach || strings.ContainsAny(line, lineBreaks+"\uFEFF") {
			t.Errorf("got\n%s", d.Excerpt)
		}
	}
}
