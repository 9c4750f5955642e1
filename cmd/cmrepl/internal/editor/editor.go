// Package editor reads inputs of several lines from a terminal. It is not API.
//
// It never asks the terminal where the cursor is, and draws no more rows than the screen
// has. So it works at the foot of the screen, with an input of any height, and on a
// terminal that does not answer queries.
package editor

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/codemode/codemode/cmd/cmrepl/internal/terminal"
)

// ErrAbandoned is the error of an empty input at which Ctrl-C was pressed.
var ErrAbandoned = errors.New("the input was abandoned")

// Language is what an editor knows of the text.
type Language interface {
	// Incomplete reports whether Enter should start another line.
	Incomplete(input string) bool
	// Complete returns the word that text ends in, and the whole words that it may become.
	Complete(text string) (prefix string, words []string)
	// Highlight returns the parts of an input to colour, in order.
	Highlight(input string) []Span
}

// Span is the bytes [Start, End) of an input, and their style.
type Span struct {
	Start, End int
	Style      terminal.Style
}

// Editor reads one input after another.
type Editor struct {
	in       *os.File
	keys     keyReader
	screen   screen
	language Language
	history  *History
	// cooked is how the terminal is set outside Read.
	cooked *term.State

	buffer
	browser browser
	// notes are shown under the input until the next key.
	notes []string
}

// New returns an editor whose reads end when ctx is done.
func New(ctx context.Context, in, out *os.File, language Language, history *History) *Editor {
	return &Editor{in: in, keys: keyReader{Reader: bufio.NewReader(terminal.Reader(ctx, in))}, screen: screen{out: out}, language: language, history: history}
}

// Read returns the next input, or [io.EOF] after Ctrl-D.
func (e *Editor) Read() (input string, err error) {
	if err := e.takeTerminal(); err != nil {
		return "", err
	}
	e.set("")
	e.browser = browser{history: e.history}
	for done := false; !done && err == nil; {
		if e.keys.Buffered() == 0 {
			e.screen.draw(e.view())
		}
		var k key
		k, err = e.keys.next()
		if err == nil {
			e.notes = nil
			done, err = e.press(k)
		}
	}
	e.releaseTerminal()
	return e.String(), err
}

func (e *Editor) takeTerminal() (err error) {
	e.cooked, err = term.MakeRaw(int(e.in.Fd()))
	if err == nil {
		e.screen.out.WriteString(pasteModeOn)
	}
	return err
}

// releaseTerminal leaves the whole input on the screen, with the cursor under it.
func (e *Editor) releaseTerminal() {
	term.Restore(int(e.in.Fd()), e.cooked)
	e.screen.out.WriteString(pasteModeOff)
	e.notes = nil
	e.screen.leave(e.view())
}

func (e *Editor) view() view {
	text := e.String()
	return view{text: text, cursor: e.cursor, spans: e.language.Highlight(text), notes: e.notes}
}

// press handles the keys that need more than the buffer.
func (e *Editor) press(k key) (done bool, err error) {
	switch k.name {
	case "enter":
		return e.enter(), nil
	case "ctrl-c":
		if len(e.text) == 0 {
			return true, ErrAbandoned
		}
		e.screen.leave(e.view())
		e.set("")
		e.browser = browser{history: e.history}
	case "ctrl-d":
		if len(e.text) == 0 {
			return true, io.EOF
		}
		e.edit(key{name: "delete"})
	case "ctrl-z":
		e.releaseTerminal()
		terminal.Suspend()
		return false, e.takeTerminal()
	case "ctrl-l":
		e.screen.clear()
	case "ctrl-r":
		return e.search()
	case "tab":
		e.complete()
	case "up", "ctrl-p":
		if !e.lineUp() {
			e.browser.step(&e.buffer, older)
		}
	case "down", "ctrl-n":
		if !e.lineDown() {
			e.browser.step(&e.buffer, newer)
		}
	default:
		if e.keys.Buffered() == 0 {
			e.dedentFor(k.text)
		}
		e.edit(k)
	}
	return false, nil
}

func (e *Editor) enter() (done bool) {
	switch input := e.String(); {
	case !e.language.Incomplete(input):
		e.history.add(input)
		return true
	case e.keys.Buffered() > 0: // a paste that is not bracketed brings its own indentation
		e.insert("\n")
	default:
		e.breakLine()
	}
	return false
}

// complete indents, or extends the word as far as its completions agree, or lists them.
func (e *Editor) complete() {
	if strings.TrimSpace(e.lineBefore()) == "" && len(e.text) > 0 {
		e.insert(indentation)
		return
	}
	prefix, words := e.language.Complete(string(e.text[:e.cursor]))
	if shared := commonPrefix(words); len(shared) > len(prefix) {
		e.insert(shared[len(prefix):])
	} else if len(words) > 1 {
		width, height := terminal.Size(e.screen.out)
		e.notes = columns(words, width, max(height/2, 2))
	}
}

func commonPrefix(words []string) string {
	if len(words) == 0 {
		return ""
	}
	shared := []rune(words[0])
	for _, word := range words {
		for !strings.HasPrefix(word, string(shared)) {
			shared = shared[:len(shared)-1]
		}
	}
	return string(shared)
}
