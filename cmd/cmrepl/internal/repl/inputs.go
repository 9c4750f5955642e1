package repl

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
	"github.com/codemode/codemode/cmd/cmrepl/internal/editor"
	"github.com/codemode/codemode/cmd/cmrepl/internal/terminal"
	"github.com/codemode/codemode/parser"
)

// historyVariable names the history file. If it is set and empty, none is kept.
const historyVariable = "CMREPL_HISTORY"

// inputs is an editor, or a reader of plain lines.
type inputs interface {
	Read() (string, error)
}

func (r *repl) openInputs(ctx context.Context, streams cli.Streams) (_ inputs, release func()) {
	keyboard, screen := terminal.File(streams.In), cmp.Or(terminal.File(streams.Out), terminal.File(streams.Err))
	if keyboard == nil || screen == nil {
		return newLineReader(terminal.Reader(ctx, streams.In), io.Discard), func() {}
	}
	tools := len(slices.Collect(r.host.Tools().Tools()))
	fmt.Fprintf(screen, "cmrepl, with %s. Type .help for help, and Ctrl-D to leave.\n", cli.Count(tools, "tool"))
	if terminal.Dumb() {
		return newLineReader(terminal.Reader(ctx, keyboard), screen), func() {}
	}
	history, err := openHistory()
	if err != nil {
		r.note("The history will not be kept: " + err.Error())
		history = new(editor.History)
	}
	return editor.New(ctx, keyboard, screen, language{r, terminal.PaletteOf(screen)}, history), history.Close
}

func openHistory() (*editor.History, error) {
	path, set := os.LookupEnv(historyVariable)
	if !set {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, err
		}
		path = filepath.Join(home, ".cmrepl_history")
	}
	if path == "" {
		return new(editor.History), nil
	}
	return editor.OpenHistory(path)
}

// reparseBudget bounds the bytes that are parsed, line after line, to find where an input
// ends. Past it, only the lines that are likely to end one are tried.
const reparseBudget = 2 << 20

var errTooLong = fmt.Errorf("an input is longer than %d bytes", parser.MaxSourceBytes)

// lineReader gathers lines until they make an input.
type lineReader struct {
	lines   *bufio.Scanner
	prompts io.Writer
}

func newLineReader(in io.Reader, prompts io.Writer) lineReader {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, parser.MaxSourceBytes)
	return lineReader{lines, prompts}
}

func (l lineReader) Read() (string, error) {
	var input strings.Builder
	parsed := 0
	for fmt.Fprint(l.prompts, editor.Prompt); l.lines.Scan(); fmt.Fprint(l.prompts, editor.ContinuationPrompt) {
		line := l.lines.Text()
		input.WriteString(line)
		if input.Len() > parser.MaxSourceBytes {
			return "", errTooLong
		}
		parsed += input.Len() - len(line)
		if (parsed < reparseBudget || closesAtTopLevel(line)) && !incomplete(input.String()) {
			return input.String(), nil
		}
		input.WriteString("\n")
	}
	switch err := l.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return "", errTooLong
	case err != nil || input.Len() == 0:
		return "", cmp.Or(err, io.EOF)
	}
	return input.String(), nil
}

// closesAtTopLevel reports whether a line looks like the last of a long statement. If
// the real one does not, the lines after it just join the same input.
func closesAtTopLevel(line string) bool {
	return line != strings.TrimLeft(line, ")]}`") && !strings.HasSuffix(line, ",")
}
