package editor

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"github.com/codemode/codemode/cmd/cmrepl/internal/terminal"
)

const indentation = "  "

// buffer is the text being edited. Places in it are byte offsets between characters.
type buffer struct {
	text   []byte
	cursor int
	// cut is what Ctrl-Y puts back.
	cut string
}

func (b *buffer) String() string { return string(b.text) }

func (b *buffer) set(text string) { b.text, b.cursor = []byte(text), len(text) }

// edit applies the keys of Emacs that move the cursor or change the text.
func (b *buffer) edit(k key) {
	switch k.name {
	case "":
		b.insert(k.text)
	case "alt-enter":
		b.breakLine()
	case "left", "ctrl-b":
		b.cursor = b.characterBefore()
	case "right", "ctrl-f":
		b.cursor = b.characterAfter()
	case "alt-b":
		b.cursor = b.wordBefore()
	case "alt-f":
		b.cursor = b.wordAfter()
	case "home", "ctrl-a":
		b.cursor = b.lineStart(b.cursor)
	case "end", "ctrl-e":
		b.cursor = b.lineEnd(b.cursor)
	case "backspace":
		b.removeTo(b.characterBefore())
	case "delete":
		b.removeTo(b.characterAfter())
	case "ctrl-w", "alt-backspace":
		b.cut = b.removeTo(b.wordBefore())
	case "alt-d":
		b.cut = b.removeTo(b.wordAfter())
	case "ctrl-u":
		b.cut = b.removeTo(b.lineStart(b.cursor))
	case "ctrl-k":
		b.cut = b.removeTo(max(b.lineEnd(b.cursor), b.characterAfter()))
	case "ctrl-y":
		b.insert(b.cut)
	}
}

func (b *buffer) insert(text string) {
	b.text = slices.Insert(b.text, b.cursor, []byte(text)...)
	b.cursor += len(text)
}

// removeTo removes and returns the text between the cursor and a place on either side of it.
func (b *buffer) removeTo(place int) string {
	start, end := min(place, b.cursor), max(place, b.cursor)
	removed := string(b.text[start:end])
	b.text, b.cursor = slices.Delete(b.text, start, end), start
	return removed
}

// breakLine starts a line as deep as this one, or deeper after an opening bracket.
func (b *buffer) breakLine() {
	line := b.lineBefore()
	depth := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	if line != strings.TrimRight(line, "([{") {
		depth += indentation
	}
	b.insert("\n" + depth)
}

// dedentFor makes way for a closing bracket that is about to start its line.
func (b *buffer) dedentFor(typed string) {
	closes := typed == ")" || typed == "]" || typed == "}"
	if line := b.lineBefore(); closes && strings.TrimSpace(line) == "" && strings.HasSuffix(line, indentation) {
		b.removeTo(b.cursor - len(indentation))
	}
}

func (b *buffer) lineStart(place int) int { return bytes.LastIndexByte(b.text[:place], '\n') + 1 }

func (b *buffer) lineEnd(place int) int {
	line, _, _ := bytes.Cut(b.text[place:], []byte("\n"))
	return place + len(line)
}

// lineBefore is the cursor's line as far as the cursor.
func (b *buffer) lineBefore() string { return string(b.text[b.lineStart(b.cursor):b.cursor]) }

func (b *buffer) characterAfter() int {
	character, _, _, _ := uniseg.FirstGraphemeCluster(b.text[b.cursor:], -1)
	return b.cursor + len(character)
}

// characterBefore scans from the start of the line, as characters can only be told apart forwards.
func (b *buffer) characterBefore() int {
	start, last := b.lineStart(max(b.cursor-1, 0)), 0
	for characters := uniseg.NewGraphemes(string(b.text[start:b.cursor])); characters.Next(); {
		last, _ = characters.Positions()
	}
	return start + last
}

func inWord(c rune) bool {
	return c == '_' || c == '$' || unicode.In(c, unicode.Letter, unicode.Digit, unicode.Mark)
}

func betweenWords(c rune) bool { return !inWord(c) }

func (b *buffer) wordBefore() int {
	return len(bytes.TrimRightFunc(bytes.TrimRightFunc(b.text[:b.cursor], betweenWords), inWord))
}

func (b *buffer) wordAfter() int {
	return len(b.text) - len(bytes.TrimLeftFunc(bytes.TrimLeftFunc(b.text[b.cursor:], betweenWords), inWord))
}

// lineUp moves to the line above, if there is one.
func (b *buffer) lineUp() bool {
	start := b.lineStart(b.cursor)
	if start > 0 {
		b.moveToLine(b.lineStart(start - 1))
	}
	return start > 0
}

// lineDown moves to the line below, if there is one.
func (b *buffer) lineDown() bool {
	end := b.lineEnd(b.cursor)
	if end < len(b.text) {
		b.moveToLine(end + 1)
	}
	return b.cursor > end
}

// moveToLine keeps the cursor's column, as far as the line reaches.
func (b *buffer) moveToLine(start int) {
	column, end := terminal.Width(b.lineBefore()), b.lineEnd(start)
	for b.cursor = start; b.cursor < end && column > 0; {
		next := b.characterAfter()
		column, b.cursor = column-terminal.Width(string(b.text[b.cursor:next])), next
	}
}
