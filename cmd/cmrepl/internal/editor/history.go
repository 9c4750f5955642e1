package editor

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/codemode/codemode/cmd/cmrepl/internal/terminal"
)

const (
	maxEntries = 1000
	// maxSavedEntry keeps a pasted blob out of the file.
	maxSavedEntry = 16 << 10
)

// History holds past inputs, oldest first. The zero value keeps them only in memory.
type History struct {
	entries []string
	// file has a JSON string on each line. It is appended to, so editors can share it.
	file *os.File
}

// OpenHistory reads a history file, or creates one that only its owner can read.
func OpenHistory(path string) (*History, error) {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	h := &History{}
	var lines []string
	for line := range strings.Lines(string(text)) {
		if entry := ""; json.Unmarshal([]byte(line), &entry) == nil {
			h.entries, lines = append(h.entries, entry), append(lines, line)
		}
	}
	h.file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if info, err := h.file.Stat(); err == nil && info.Mode().IsRegular() {
		h.file.Chmod(0o600)
	}
	if len(lines) > 2*maxEntries && h.file.Truncate(0) == nil {
		h.file.WriteString(strings.Join(lines[len(lines)-maxEntries:], ""))
	}
	return h, nil
}

// Close releases the file.
func (h *History) Close() { h.file.Close() }

// add keeps an input that starts with a space out of the file, as shells do for secrets.
func (h *History) add(input string) {
	input = strings.TrimRight(input, " \t\n")
	if n := len(h.entries); input == "" || n > 0 && h.entries[n-1] == input {
		return
	}
	h.entries = append(h.entries, input)
	if h.file != nil && input[0] != ' ' && len(input) <= maxSavedEntry {
		json.NewEncoder(h.file).Encode(input) // a full disk is no reason to stop the session
	}
}

// direction is a step through a history.
type direction int

const (
	older direction = 1
	newer direction = -1
)

// find returns the age of the nearest entry beyond from that matches, or 0. The latest entry's age is 1.
func (h *History) find(from int, toward direction, matches func(entry string) bool) int {
	for age := from + int(toward); age >= 1 && age <= len(h.entries); age += int(toward) {
		if matches(h.at(age)) {
			return age
		}
	}
	return 0
}

func (h *History) at(age int) string { return h.entries[len(h.entries)-age] }

// browser steps through the entries that start with what was typed.
type browser struct {
	history *History
	typed   string
	age     int // of the entry in the buffer, or 0 for what was typed
}

func (b *browser) step(buffer *buffer, toward direction) {
	shown := buffer.String()
	if b.age == 0 || shown != b.history.at(b.age) {
		b.typed, b.age = shown, 0
	}
	age := b.history.find(b.age, toward, func(entry string) bool { return entry != shown && strings.HasPrefix(entry, b.typed) })
	if age > 0 {
		b.age = age
		buffer.set(b.history.at(age))
	} else if toward == newer {
		b.age = 0
		buffer.set(b.typed)
	}
}

// search shows the latest entry that contains what is typed, until a key that it has no use for.
func (e *Editor) search() (done bool, err error) {
	original, query, age, found := e.String(), buffer{}, 0, true
	for {
		e.notes = []string{searchNote(query.String(), found)}
		e.screen.draw(e.view())
		k, err := e.keys.next()
		e.notes = nil
		from := 0
		switch {
		case err != nil:
			return false, err
		case k.name == "ctrl-r":
			from = age
		case k.name == "" || k.name == "backspace":
			query.edit(k)
		case k.name == "ctrl-c" || k.name == "ctrl-g":
			e.set(original)
			return false, nil
		default:
			return e.press(k)
		}
		match := e.history.find(from, older, func(entry string) bool { return strings.Contains(entry, query.String()) })
		found = match > 0
		if found {
			age = match
			e.set(e.history.at(age))
		}
	}
}

func searchNote(query string, found bool) string {
	if found {
		return "search: " + terminal.EscapeLine(query)
	}
	return "search (no match): " + terminal.EscapeLine(query)
}
