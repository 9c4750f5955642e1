package inspect

import (
	"strings"
	"unicode/utf8"

	"github.com/codemode/codemode/interp/value"
)

// Terminal describes where Pretty's text is shown.
type Terminal struct {
	// Width is the number of columns. Zero means 80.
	Width int
	Color bool
}

// Pretty prints v for a person. What does not fit the width is spread over
// indented lines, and no control character of the script's gets through.
func Pretty(r *value.Run, v value.Value, terminal Terminal) string {
	p := newPrinter(r)
	p.terminal, p.color = true, terminal.Color
	p.root(v)
	marked := r.UTF8(p.text.String())
	mark := r.Scratch(len(marked))
	l := layout{r: r, text: r.NewBuilder(), width: terminal.Width}
	if l.width <= 0 {
		l.width = 80
	}
	l.write(marked)
	text := r.UTF8(l.text.String())
	r.Release(mark)
	return strings.Clone(text)
}

// The marks stand for the spaces inside a list. All else that is this low has been escaped.
const (
	markOpen = 1 + iota
	markNext
	markClose
	marks = "\x01\x02\x03"
)

// layout turns marks into spaces or line breaks.
type layout struct {
	r             *value.Run
	text          value.Builder
	width, column int
	// broken has an entry for each open list that is spread over lines, which is
	// true if short items share a line.
	broken []bool
	// flat counts the open lists, inside those, that stay on their line.
	flat int
}

// maxSharedItem is the width up to which the items of an array share lines.
const maxSharedItem = 16

func (l *layout) write(marked string) {
	for {
		at := strings.IndexAny(marked, marks)
		if at < 0 {
			l.text.Text(marked)
			return
		}
		l.r.Step(valueSteps + at/2)
		l.text.Text(marked[:at])
		l.column += columns(marked[:at])
		switch rest := marked[at+1:]; {
		case marked[at] == markOpen:
			l.open(marked[at-1], rest)
		case l.flat > 0:
			l.space()
			if marked[at] == markClose {
				l.flat--
			}
		case marked[at] == markClose:
			l.broken = l.broken[:len(l.broken)-1]
			l.newLine()
		case l.broken[len(l.broken)-1] && l.column+1+columns(rest[:strings.IndexAny(rest, marks)]) <= l.width:
			l.space()
		default:
			l.newLine()
		}
		marked = marked[at+1:]
	}
}

func (l *layout) open(bracket byte, rest string) {
	if l.flat > 0 || l.fits(rest) {
		l.flat++
		l.space()
		return
	}
	l.broken = append(l.broken, bracket == '[' && l.allShort(rest))
	l.newLine()
}

// fits reports whether the list that rest is inside ends within the line, with
// room for its bracket and a comma.
func (l *layout) fits(rest string) bool {
	room := l.width - l.column - len("],")
	for depth := 1; room > 0; {
		at := strings.IndexAny(rest, marks)
		l.r.Step(1 + at/2)
		room -= 1 + columns(rest[:at])
		if rest[at] == markOpen {
			depth++
		} else if rest[at] == markClose {
			depth--
			if depth == 0 {
				return room > 0
			}
		}
		rest = rest[at+1:]
	}
	return false
}

// allShort reports whether the list that rest is inside has only short items and no lists.
func (l *layout) allShort(rest string) bool {
	for {
		at := strings.IndexAny(rest, marks)
		l.r.Step(1 + at/2)
		if rest[at] == markOpen || columns(rest[:at]) > maxSharedItem {
			return false
		}
		if rest[at] == markClose {
			return true
		}
		rest = rest[at+1:]
	}
}

func (l *layout) space() {
	l.text.Byte(' ')
	l.column++
}

func (l *layout) newLine() {
	l.column = min(2*len(l.broken), l.width/2)
	l.r.Step(l.column / 4)
	l.text.Byte('\n')
	for range l.column {
		l.text.Byte(' ')
	}
}

// columns counts the characters of text that are not part of a style.
func columns(text string) (n int) {
	for {
		visible, styled, found := strings.Cut(text, "\x1b")
		n += utf8.RuneCountInString(visible)
		if !found {
			return n
		}
		_, text, _ = strings.Cut(styled, "m")
	}
}
