package host

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
)

// loadScripts mounts each NAME.js of the folders as tools.scripts.NAME.
func loadScripts(dirs []string) (catalog.Member, error) {
	var scripts []catalog.Member
	for _, dir := range dirs {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, fmt.Errorf("--scripts: %w", err)
		}
		for _, entry := range entries {
			name, isScript := strings.CutSuffix(entry.Name(), ".js")
			// Editors and macOS leave hidden files beside the real ones.
			if !isScript || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
				continue
			}
			source, err := cli.ReadScriptFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, fmt.Errorf("--scripts: %w", err)
			}
			scripts = append(scripts, catalog.Script(catalog.ScriptSpec{Name: name, Description: firstComment(source), Source: source}))
		}
	}
	return catalog.Namespace("scripts", "Saved scripts, which may call any of the other tools", scripts...), nil
}

// comment matches a block comment that starts a line, or a run of line comments.
var comment = regexp.MustCompile(`(?m)^[ \t\x{FEFF}]*(?:/\*(?s:.*?)\*/|//.*(?:\n[ \t]*//.*)*)`)

// firstComment gives the text of a script's first comment, without its marks or an options line.
func firstComment(source string) string {
	for _, found := range comment.FindAllString(source, 2) {
		var lines []string
		for line := range strings.Lines(strings.TrimSuffix(found, "*/")) {
			line = strings.TrimSpace(strings.TrimLeft(line, "\uFEFF \t/*"))
			if !strings.HasPrefix(line, "@options:") {
				lines = append(lines, line)
			}
		}
		if text := strings.TrimSpace(strings.Join(lines, "\n")); text != "" {
			return text
		}
	}
	return ""
}
