package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/jsonc"

	"github.com/codemode/codemode/internal/wire/plain"
)

// LoadConfig reads a file with [ParseConfig], in the environment of this process. The file's
// place also counts: it tells Gemini CLI's variables, and an editor's workspace folder.
func LoadConfig(path string) ([]Server, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	servers, err := (&configFile{path: absolute, lookupEnv: os.LookupEnv}).servers(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return servers, nil
}

// ParseConfig reads the MCP servers in a file of Claude Desktop, Claude Code, Cursor, VS Code,
// Gemini CLI, Codex or OpenCode, and leaves out those that it switches off. A mistake in one
// entry, such as an unset variable, is reported when that server is started.
func ParseConfig(data []byte, lookupEnv func(string) (string, bool)) ([]Server, error) {
	return (&configFile{lookupEnv: lookupEnv}).servers(data)
}

// A dialect is a client's way of writing variables and timeouts.
type dialect uint8

const (
	common dialect = iota // Claude's, Cursor's and VS Code's, which do not clash
	gemini
	codex
	openCode
)

type configFile struct {
	path      string // absolute, or empty
	lookupEnv func(string) (string, bool)
	dialect   dialect
	root      *plain.Node
	// project is the part of Claude Code's ~/.claude.json for the working directory.
	project *plain.Node
}

func (f *configFile) servers(data []byte) (servers []Server, err error) {
	if err := f.parse(bytes.TrimPrefix(data, []byte("\ufeff"))); err != nil {
		return nil, err
	}
	tables, err := f.tables()
	if err != nil {
		return nil, err
	}
	overridden := map[string]bool{}
	for _, table := range tables {
		named := map[string]bool{}
		for _, entry := range table.Members() {
			if named[entry.Key] {
				return nil, fmt.Errorf("there are two servers called %q", entry.Key)
			}
			named[entry.Key] = true
			if overridden[entry.Key] || !f.allows(entry.Key) {
				continue
			}
			overridden[entry.Key] = true
			if server, enabled := f.read(&entry); enabled {
				servers = append(servers, server)
			}
		}
	}
	return servers, nil
}

func (f *configFile) parse(data []byte) (err error) {
	if filepath.Ext(f.path) != ".toml" && !regexp.MustCompile(`(?m)^\s*\[?mcp_servers\b`).Match(data) {
		f.root, err = plain.ParseJSON(jsonc.ToJSON(data), nil)
		return err
	}
	f.dialect = codex
	var file struct {
		Servers map[string]any `toml:"mcp_servers" json:"mcp_servers"`
	}
	err = toml.Unmarshal(data, &file)
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := fault.Position()
		return fmt.Errorf("invalid TOML at line %d, column %d: %s", line, column, strings.TrimPrefix(fault.Error(), "toml: "))
	}
	if err == nil {
		data, err = json.Marshal(file)
	}
	if err == nil {
		f.root, err = plain.ParseJSON(data, nil)
	}
	return err
}

// tables finds the objects that hold servers, the one that wins first, and settles the dialect.
func (f *configFile) tables() ([]*plain.Node, error) {
	root, section := f.root, f.root.Get("mcp")
	f.project = projectOf(root.Get("projects"))
	table := cmp.Or(root.Get("mcpServers"), root.Get("servers"), root.Get("mcp_servers"))
	if table == nil && isOpenCodeSection(section) {
		f.dialect = openCode
		return openCodeTables(section), nil
	}
	table = cmp.Or(table, section.Get("servers"))
	if root.Get("mcpServers") != nil && (f.hasGeminiName() || slices.ContainsFunc(table.Members(), isGeminiEntry)) {
		f.dialect = gemini
	}
	if table.Kind() != plain.Object && (table != nil || root.Get("projects").Kind() != plain.Object) {
		return nil, errors.New(`expected servers under "mcpServers", "servers", "mcp" or [mcp_servers], as in {"mcpServers": {"NAME": {"command": …}}}`)
	}
	return []*plain.Node{f.project.Get("mcpServers"), table}, nil
}

func (f *configFile) hasGeminiName() bool {
	name := filepath.Base(f.path)
	return f.folder() == ".gemini" || name == "settings.json" || strings.Contains(name, "gemini")
}

func isGeminiEntry(entry plain.Node) bool {
	return entry.Get("httpUrl") != nil || entry.Get("trust") != nil
}

// folder is the name of the folder that the file is in.
func (f *configFile) folder() string { return filepath.Base(filepath.Dir(f.path)) }

// projectOf finds the entry for the working directory, or for the repository that it is in.
func projectOf(projects *plain.Node) *plain.Node {
	entry := func(dir string) *plain.Node {
		resolved, _ := filepath.EvalSymlinks(dir)
		return cmp.Or(projects.Get(dir), projects.Get(filepath.ToSlash(dir)), projects.Get(resolved))
	}
	dir, err := os.Getwd()
	if err != nil || projects == nil {
		return nil
	}
	for own := entry(dir); ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); own != nil || err == nil {
			return cmp.Or(own, entry(dir))
		}
		if dir == filepath.Dir(dir) {
			return nil
		}
	}
}

// allows applies the lists of servers that Gemini CLI and Claude Code keep outside the entries.
func (f *configFile) allows(name string) bool {
	names := func(list *plain.Node) bool {
		return slices.ContainsFunc(list.Items(), func(item plain.Node) bool { return item.Text() == name })
	}
	section := f.root.Get("mcp")
	allowed := cmp.Or(section.Get("allowed"), f.root.Get("allowMCPServers"))
	excluded := []*plain.Node{section.Get("excluded"), f.root.Get("excludeMCPServers"), f.project.Get("disabledMcpServers")}
	return (len(allowed.Items()) == 0 || names(allowed)) && !slices.ContainsFunc(excluded, names)
}

// toolRules reads the rules on tools that OpenCode and Gemini CLI keep outside the entries.
func (f *configFile) toolRules(server string) (rules []toolRule) {
	if f.dialect == openCode {
		return openCodeRules(f.root, server)
	}
	for _, excluded := range slices.Concat(f.root.Get("excludeTools").Items(), f.root.Get("tools").Get("exclude").Items()) {
		for _, prefix := range []string{"", server + "__", "mcp_" + server + "_"} {
			rules = append(rules, toolRule{prefix, excluded.Text(), false})
		}
	}
	return rules
}
