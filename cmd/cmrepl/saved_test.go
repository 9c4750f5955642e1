package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
)

func TestInputsAndSavedScripts(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"double.js":   "\uFEFF// @options: {}\r\n// Double a\r\n// number.\r\nreturn input.n * 2\r\n",
		"._double.js": "\x00",
		"fail.js":     "'use strict'\n/**\n * Always fail.\n */\nnull.x",
		"in.json":     "\uFEFF{\"n\": 4}\r\n\r\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ input, script, want string }{
		{"@" + filepath.Join(dir, "in.json"), `scripts.double(input)`, "8"},
		{"1", `Object.keys(scripts).map((name) => describe(scripts[name]).description)`, `["Double a\nnumber.","Always fail."]`},
		{"1", `scripts.fail()`, "line 5, column 6 of fail.js"},
		{"{n: 1}", `1`, "want JSON"},
	} {
		var out bytes.Buffer
		runCommand([]string{"--scripts", dir, "--input", c.input, "-e", c.script}, cli.Streams{In: strings.NewReader(""), Out: &out, Err: &out})
		if !strings.Contains(out.String(), c.want) {
			t.Errorf("%s: got %s", c.script, &out)
		}
	}
}
