// Package terminal keeps text from scripts and tools from acting on a terminal. It is not API.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// Is reports whether a stream is a terminal.
func Is(stream any) bool {
	if g, ok := stream.(guard); ok {
		stream = g.Writer
	}
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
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
	if Is(w) {
		return guard{w}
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
