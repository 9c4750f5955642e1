// Package terminal measures, styles and reads a terminal, and keeps text from scripts
// and tools from acting on one. It is not API.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// File returns the terminal behind a stream, without its guard, or nil if there is none.
func File(stream any) *os.File {
	if w, ok := stream.(io.Writer); ok {
		stream = Unguarded(w)
	}
	if file, ok := stream.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return file
	}
	return nil
}

// Escape writes control characters other than line feeds and tabs, and those that
// reorder text, as \u001b does. That also keeps JSON valid.
func Escape(text string) string {
	var out strings.Builder
	for _, c := range strings.ReplaceAll(text, "\r\n", "\n") {
		if c != '\n' && c != '\t' && unicode.In(c, unicode.Cc, unicode.Bidi_Control) {
			fmt.Fprintf(&out, `\u%04x`, c)
		} else {
			out.WriteRune(c)
		}
	}
	return out.String()
}

// EscapeLine is [Escape] for text that must stay on its line.
func EscapeLine(text string) string {
	return strings.NewReplacer("\n", `\n`, "\t", `\t`).Replace(Escape(text))
}

// Guard returns a writer that escapes what goes to w if that is a terminal. Each
// write must hold whole characters.
func Guard(w io.Writer) io.Writer {
	if File(w) != nil {
		return guard{w}
	}
	return w
}

// Unguarded undoes [Guard], for a writer that does its own escaping.
func Unguarded(w io.Writer) io.Writer {
	if g, ok := w.(guard); ok {
		return g.Writer
	}
	return w
}

type guard struct{ io.Writer }

func (g guard) Write(text []byte) (int, error) {
	if _, err := io.WriteString(g.Writer, Escape(string(text))); err != nil {
		return 0, err
	}
	return len(text), nil
}
