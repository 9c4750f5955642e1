package repl

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
	"github.com/codemode/codemode/cmd/cmrepl/internal/terminal"
	"github.com/codemode/codemode/parser"
)

// inputBreak is the line between the inputs of a saved session. They are loaded one by
// one, since a later one may declare a name again. The semicolon is for `cmrepl run`.
const inputBreak = "\n; // next input\n"

func (r *repl) save(_ context.Context, path string) error {
	if len(r.succeeded) == 0 {
		return errors.New("no input has succeeded yet, so there is nothing to save")
	}
	if err := os.WriteFile(path, []byte(strings.Join(r.succeeded, inputBreak)+"\n"), 0o600); err != nil {
		return err
	}
	r.note("Saved " + cli.Count(len(r.succeeded), "input") + " to " + path)
	return nil
}

func (r *repl) load(ctx context.Context, path string) error {
	source, err := cli.ReadScriptFile(path)
	if err != nil {
		return err
	}
	if len(source) > parser.MaxSourceBytes {
		return errTooLong
	}
	for input := range strings.SplitSeq(strings.ReplaceAll(source, "\r\n", "\n"), inputBreak) {
		if err := r.evaluate(ctx, strings.TrimSuffix(input, "\n")); err != nil {
			return err
		}
	}
	return nil
}

func completePath(path string) (prefix string, names []string) {
	dir, prefix := filepath.Split(path)
	entries, _ := os.ReadDir(cmp.Or(dir, "."))
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() {
			name += string(filepath.Separator)
		}
		if strings.HasPrefix(name, prefix) && name == terminal.EscapeLine(name) {
			names = append(names, name)
		}
	}
	return prefix, names
}
