package cli

import (
	"io"
	"os"

	"github.com/codemode/codemode/parser"
)

// ReadScript reads just enough of an oversized script for the parser to refuse it.
func ReadScript(from io.Reader) (string, error) {
	source, err := io.ReadAll(io.LimitReader(from, parser.MaxSourceBytes+1))
	return string(source), err
}

// ReadScriptFile is [ReadScript] for a file.
func ReadScriptFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return ReadScript(file)
}
