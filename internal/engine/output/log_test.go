package output

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestLogKeepsBothEndsInBoundedMemory(t *testing.T) {
	for _, entries := range []int{0, 3, 9000, 16_000, 50_000} {
		var b Log
		entry := func(i int) string { return fmt.Sprintf("%07d", i) + strings.Repeat("é", 500) }
		for i := range entries {
			b.Add(entry(i))
		}
		text := b.text()
		got := clipEntries(text, b.size, 2*maxWholeOutput)
		if b.size <= maxWholeOutput && len(got) != entries || len(text) > maxWholeOutput+100 {
			t.Fatalf("%d entries became %d, in %d bytes", entries, len(got), len(text))
		}
		if entries > 0 && (got[0] != entry(0) || got[len(got)-1] != entry(entries-1) || !utf8.ValidString(strings.Join(got, ""))) {
			t.Errorf("%d entries: an end is lost or a character is cut", entries)
		}
	}
}
