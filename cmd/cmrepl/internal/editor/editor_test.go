package editor

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestKeysEditTheBuffer(t *testing.T) {
	const left, family = "\x1b[D", "👨‍👩‍👧"
	for keys, want := range map[string]string{
		"ab" + left + "c":                         "ac▏b",
		left + "\x7f\x1b[3~\x1b[C\x0b\x17":        "▏",
		"a" + family + "e\u0301\x7f\x7f":          "a▏",
		"日本\x01\x1b[C":                            "日▏本",
		"foo.bar(x)\x17\x17":                      "foo.▏",
		"one two\x1b[1;5D\x0b\x1bOH\x19":          "two▏one ",
		"one two\x01\x1bd\x1bf":                   " two▏",
		"  if (x) {\x1b\r":                        "  if (x) {\n    ▏",
		"a\x1b\rb\x01\x7f":                        "a▏b",
		"a\x1b\rb" + left + left + "\x0b":         "a▏b",
		"\x1b[200~a\r\n\tb~\rc\x1b[201~\x15":      "a\n\tb~\n▏",
		"a\x1b[24;80R\x1b[15~\x1bx\x00\u009b\x1b": "a▏",
	} {
		var b buffer
		reader := keyReader{Reader: bufio.NewReader(strings.NewReader(keys))}
		for k, err := reader.next(); err == nil; k, err = reader.next() {
			b.edit(k)
		}
		if got := b.String()[:b.cursor] + "▏" + b.String()[b.cursor:]; got != want {
			t.Errorf("%q gave %q, want %q", keys, got, want)
		}
	}
}

func TestLayoutWrapsAsATerminalDoes(t *testing.T) {
	for _, c := range []struct {
		text   string
		cursor int
		want   string
	}{
		{"abc", 1, `["> abc"] 0,3`},
		{"abcd", 4, `["> abcd" ""] 1,0`},
		{"abc日", 3, `["> abc" "日"] 1,0`},
		{"abcd\ne", 6, `["> abcd" "| e"] 1,3`},
		{"\x1b\t", 1, `["> \\u00" "1b  "] 1,2`},
	} {
		l := view{text: c.text, cursor: c.cursor}.layOut(6)
		var rows []string
		for _, r := range l.rows {
			rows = append(rows, string(r.text))
		}
		if got := fmt.Sprintf("%q %d,%d", rows, l.cursorRow, l.cursorColumn); got != c.want {
			t.Errorf("%q: got %s, want %s", c.text, got, c.want)
		}
	}
}

func TestColumnsFitTheScreen(t *testing.T) {
	for words, want := range map[string][]string{
		"a bb ccc d":   {"a    ccc", "bb   d"},
		"a bb ccc d e": {"a    bb", "and 3 more"},
	} {
		if diff := cmp.Diff(want, columns(strings.Fields(words), 9, 2)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestHistoryFileIsTrimmedAndSurvivesDamage(t *testing.T) {
	path := filepath.Join(t.TempDir(), "history")
	if err := os.WriteFile(path, []byte(strings.Repeat("\"old\"\r\n", 2*maxEntries)+"\"torn\n\"last\"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	open := func() *History {
		h, err := OpenHistory(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(h.Close)
		return h
	}
	first := open()
	for _, input := range []string{"a\nb", "a\nb", " secret", ""} {
		first.add(input)
	}
	if entries := open().entries; len(entries) != maxEntries+1 || !cmp.Equal(entries[maxEntries-1:], []string{"last", "a\nb"}) {
		t.Errorf("%d entries, ending in %q", len(entries), entries[len(entries)-2:])
	}
}
