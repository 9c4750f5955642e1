package editor

import (
	"fmt"
	"os"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/codemode/codemode/cmd/cmrepl/internal/terminal"
)

// The prompts of an input's first line and of the others.
const (
	Prompt             = "> "
	ContinuationPrompt = "| "
)

// view is what the editor has to show.
type view struct {
	text   string
	cursor int
	spans  []Span
	notes  []string
}

// layout is a view as rows of a terminal.
type layout struct {
	width                   int
	rows                    []row
	cursorRow, cursorColumn int
}

type row struct {
	text    []byte
	columns int
	style   terminal.Style // in force at the end of text, if it is not empty
	// wrapped says that the row continues the one above.
	wrapped bool
}

func (v view) layOut(width int) *layout {
	l := &layout{width: width}
	l.addRow(Prompt)
	spans := v.spans
	for characters := uniseg.NewGraphemes(v.text); characters.Next(); {
		start, end := characters.Positions()
		for len(spans) > 0 && spans[0].End <= start {
			spans = spans[1:]
		}
		var style terminal.Style
		if len(spans) > 0 && spans[0].Start <= start {
			style = spans[0].Style
		}
		if start <= v.cursor && v.cursor < end {
			l.placeCursor(max(characters.Width(), 1))
		}
		l.addCharacter(characters.Str(), characters.Width(), style)
	}
	if v.cursor == len(v.text) {
		l.placeCursor(1)
	}
	for _, note := range v.notes {
		l.addRow(terminal.Clip(note, width-1))
	}
	return l
}

func (l *layout) addRow(text string) {
	l.rows = append(l.rows, row{text: []byte(text), columns: terminal.Width(text)})
}

// rowWithRoom wraps as a terminal does.
func (l *layout) rowWithRoom(columns int) *row {
	if l.rows[len(l.rows)-1].columns+columns > l.width {
		l.rows = append(l.rows, row{wrapped: true})
	}
	return &l.rows[len(l.rows)-1]
}

func (l *layout) placeCursor(columns int) {
	l.cursorColumn = l.rowWithRoom(columns).columns
	l.cursorRow = len(l.rows) - 1
}

func (l *layout) addCharacter(character string, columns int, style terminal.Style) {
	if character == "\n" || character == "\r\n" {
		l.addRow(ContinuationPrompt)
		return
	}
	if columns > 0 {
		l.put(character, columns, style)
		return
	}
	shown := strings.ReplaceAll(terminal.Escape(character), "\t", indentation)
	for _, c := range shown {
		l.put(string(c), terminal.Width(string(c)), style)
	}
}

func (l *layout) put(character string, columns int, style terminal.Style) {
	r := l.rowWithRoom(columns)
	if r.style != style && r.style != "" {
		r.text = append(r.text, terminal.Plain...)
	}
	if r.style != style {
		r.text = append(r.text, style...)
	}
	r.text, r.columns, r.style = append(r.text, character...), r.columns+columns, style
}

// join leaves it to the terminal to wrap a long line, so that it is copied as one.
func join(rows []row) string {
	var text strings.Builder
	for i, r := range rows {
		if i > 0 && (!r.wrapped || r.columns == 0) {
			text.WriteString("\r\n")
		}
		text.Write(r.text)
		if r.style != "" {
			text.WriteString(string(terminal.Plain))
		}
	}
	return text.String()
}

// screen redraws a view in place.
type screen struct {
	out *os.File
	// drawn is the view on the screen, at the given width, from its row top.
	drawn      view
	width, top int
	// cursorRow is how many of its rows are above the cursor.
	cursorRow int
}

// erase returns the sequence that takes the view off the screen.
func (s *screen) erase(width int) string {
	if s.width != 0 && s.width != width { // the terminal has wrapped the lines anew
		s.cursorRow = max(s.drawn.layOut(width).cursorRow-s.top, 0)
	}
	return terminal.Erase(s.cursorRow)
}

// draw shows as much of a view as fits. A row that left the screen could not be erased again.
func (s *screen) draw(v view) {
	width, height := terminal.Size(s.out)
	frame, l := s.erase(width), v.layOut(width)
	wanted := min(l.cursorRow+len(v.notes), len(l.rows)-1)
	s.top = max(min(max(s.top, wanted-height+1), l.cursorRow, len(l.rows)-height), 0)
	visible := l.rows[s.top:min(s.top+height, len(l.rows))]
	s.drawn, s.width, s.cursorRow = v, width, l.cursorRow-s.top
	frame += join(visible)
	if last := len(visible) - 1; s.cursorRow != last || l.cursorColumn != visible[last].columns {
		frame += fmt.Sprintf("%s\x1b[%dG", terminal.Up(last-s.cursorRow), l.cursorColumn+1)
	}
	s.out.WriteString(frame)
}

// leave shows the whole of a view for good, and moves under it.
func (s *screen) leave(v view) {
	width, _ := terminal.Size(s.out)
	v.cursor = 0
	s.out.WriteString(s.erase(width) + join(v.layOut(width).rows) + "\r\n")
	*s = screen{out: s.out}
}

func (s *screen) clear() {
	s.out.WriteString("\x1b[H\x1b[2J")
	*s = screen{out: s.out}
}

// columns sets words out in at most height rows.
func columns(words []string, width, height int) (rows []string) {
	widest := 0
	for _, word := range words {
		widest = max(widest, terminal.Width(word))
	}
	const gap = 2
	across := max((width-1+gap)/(widest+gap), 1)
	var more []string
	if fit := across * (height - 1); len(words) > across*height {
		words, more = words[:fit], []string{fmt.Sprintf("and %d more", len(words)-fit)}
	}
	rows = make([]string, (len(words)+across-1)/across)
	for i, word := range words {
		r := &rows[i%len(rows)]
		*r += strings.Repeat(" ", i/len(rows)*(widest+gap)-terminal.Width(*r)) + word
	}
	return append(rows, more...)
}
