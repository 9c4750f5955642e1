package output

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestClipFitsAndCutsBetweenCharacters(t *testing.T) {
	for _, filler := range []string{"x", "é", "🙂", "\x01", "a line\n"} {
		text := "<" + strings.Repeat(filler, 200) + ">"
		for limit := 50; limit < 200; limit++ {
			got := clipEnds(text, limit, "\n")
			if weigh(got) > limit || !utf8.ValidString(got) || !strings.Contains(got, "]\n<") || !strings.HasSuffix(got, ">") {
				t.Fatalf("limit %d: got %q", limit, got)
			}
		}
	}
}

func TestFairShare(t *testing.T) {
	if got := fairShare(100, 500, 10, 0, 70); got != 45 {
		t.Errorf("got %d", got)
	}
}
