package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/jsonc"

	"github.com/codemode/codemode/internal/wire/plain"
)

// Transport is a way to reach a server.
type Transport string

// The transports. Without one, a Command means Stdio, and a URL is tried with
// HTTP and then with SSE.
const (
	Stdio Transport = "stdio"
	HTTP  Transport = "http" // streamable HTTP
	SSE   Transport = "sse"  // the older HTTP with server-sent events
)

// Server says how to reach one server: by Command or by URL.
type Server struct {
	Name        string // of its namespace
	Description string // by default, the title that the server gives itself
	Transport   Transport

	Command string
	Args    []string
	Env     map[string]string // added to a minimal environment
	Dir     string

	URL     string
	Headers map[string]string // sent to the URL's origin and to no other

	// fault is a mistake in this entry of a file, which must not stop the others.
	fault error
}

func (s *Server) check() error {
	switch {
	case s.fault != nil:
		return s.fault
	case s.Transport != "" && s.Transport != Stdio && s.Transport != HTTP && s.Transport != SSE:
		return fmt.Errorf("its type is %q, not stdio, http or sse", s.Transport)
	case (s.Command == "") == (s.URL == ""):
		return errors.New(`it needs either a "command" or a "url"`)
	case s.Transport != "" && (s.Transport == Stdio) != (s.Command != ""):
		return fmt.Errorf(`its type is %s, but only stdio goes with "command", and only http and sse with "url"`, s.Transport)
	}
	return nil
}

// LoadConfig reads a file with [ParseConfig], in the environment of this process.
func LoadConfig(path string) ([]Server, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	servers, err := ParseConfig(data, os.LookupEnv)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return servers, nil
}

// ParseConfig reads the usual {"mcpServers": {…}} file, with the comments and trailing
// commas that editors allow, and expands ${VAR} and ${VAR:-default} in its values. A mistake
// in one entry, such as an unset variable, is reported when that server is started.
func ParseConfig(data []byte, lookupEnv func(string) (string, bool)) ([]Server, error) {
	root, err := plain.ParseJSON(jsonc.ToJSON(data), nil)
	if err != nil {
		return nil, err
	}
	entries := cmp.Or(root.Get("mcpServers"), root.Get("servers"))
	if entries.Kind() != plain.Object {
		return nil, errors.New(`expected {"mcpServers": {"NAME": {"command": …} or {"url": …}}}`)
	}
	var servers []Server
	named := map[string]bool{}
	for _, entry := range entries.Members() {
		if named[entry.Key] {
			return nil, fmt.Errorf("there are two servers called %q", entry.Key)
		}
		named[entry.Key] = true
		if !entry.Get("disabled").IsTrue() {
			reader := entryReader{lookupEnv: lookupEnv}
			servers = append(servers, reader.server(&entry))
		}
	}
	return servers, nil
}

// An entryReader reads one server's entry and keeps its first mistake.
type entryReader struct {
	lookupEnv func(string) (string, bool)
	fault     error
}

func (r *entryReader) failf(format string, args ...any) {
	r.fault = cmp.Or(r.fault, fmt.Errorf(format, args...))
}

func (r *entryReader) server(entry *plain.Node) Server {
	s := Server{
		Name:        entry.Key,
		Description: entry.Get("description").Text(),
		Transport:   Transport(r.text(cmp.Or(entry.Get("type"), entry.Get("transport")))),
		Command:     r.text(entry.Get("command")),
		Env:         r.table(entry.Get("env")),
		Dir:         r.text(entry.Get("cwd")),
		URL:         r.text(entry.Get("url")),
		Headers:     r.table(entry.Get("headers")),
	}
	if args := entry.Get("args"); r.present(args, plain.Array) {
		for _, arg := range args.Items() {
			s.Args = append(s.Args, r.text(new(arg.Named("args"))))
		}
	}
	switch s.Transport {
	case "streamable-http", "streamable_http", "streamableHttp":
		s.Transport = HTTP
	}
	s.fault = r.fault
	return s
}

// present reports whether a field is there and of the right kind.
func (r *entryReader) present(field *plain.Node, want plain.Kind) bool {
	kind := field.Kind()
	if kind != want && kind != plain.Missing && kind != plain.Null {
		r.failf("%q: expected %s, found %s", field.Key, want, kind)
	}
	return kind == want
}

func (r *entryReader) table(field *plain.Node) map[string]string {
	if !r.present(field, plain.Object) {
		return nil
	}
	table := map[string]string{}
	for _, member := range field.Members() {
		table[member.Key] = r.text(&member)
	}
	return table
}

var variable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{(?:env:)?([A-Za-z_]\w*)(:-[^}]*)?\}`)
})

func (r *entryReader) text(field *plain.Node) string {
	if kind := field.Kind(); kind != plain.Number && kind != plain.Bool && !r.present(field, plain.String) {
		return ""
	}
	if strings.Contains(field.Text(), "${input:") {
		r.failf("%q has an ${input:…}, which only an editor can ask for; use ${VAR} and set that variable", field.Key)
	}
	return variable().ReplaceAllStringFunc(field.Text(), func(reference string) string {
		parts := variable().FindStringSubmatch(reference)
		value, set := r.lookupEnv(parts[1])
		if fallback, has := strings.CutPrefix(parts[2], ":-"); has {
			return cmp.Or(value, fallback)
		}
		if !set {
			r.failf("%q needs the environment variable %s, which is not set", field.Key, parts[1])
		}
		return value
	})
}
