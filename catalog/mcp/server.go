package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/catalog/internal/remote"
	"github.com/codemode/codemode/internal/base/glob"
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

// Server says how to reach one server: by Command, by URL or by Connect.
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
	OAuth   OAuth
	// HeadersCommand is run in a shell for each connection, and prints a JSON object of
	// more headers. It takes the place of OAuth.
	HeadersCommand string

	// Connect returns a new transport of the host's own, such as one end of
	// [sdk.NewInMemoryTransports]. It is called again when a connection has been lost.
	Connect func(context.Context) (sdk.Transport, error)

	// IncludeTools, unless it is nil, names the only tools to mount, and ExcludeTools those
	// to leave out. The names are the server's own, and * in one stands for any text.
	IncludeTools, ExcludeTools []string
	// StartTimeout replaces that of the [Options].
	StartTimeout time.Duration
	// CallTimeout fails a call that has had no answer and no progress for so long.
	CallTimeout time.Duration

	// Warnings has a line for each field of the file's entry that was not used.
	Warnings []string

	// fault is a mistake in this entry of a file, which must not stop the others.
	fault error
	// variables are those that the entry's values were made from, and may be secrets.
	variables map[string]string
	rules     []toolRule
}

// A toolRule is from outside a server's entry, where a tool's name has a prefix. The last that matches counts.
type toolRule struct {
	prefix, pattern string
	mounts          bool
}

func (s *Server) check() error {
	switch {
	case s.fault != nil:
		return s.fault
	case s.Connect != nil && (s.Command != "" || s.URL != ""):
		return errors.New("it has Connect, so it takes no Command or URL")
	case s.Connect != nil:
		return nil
	case s.Transport != "" && s.Transport != Stdio && s.Transport != HTTP && s.Transport != SSE:
		return fmt.Errorf("its type is %q, not stdio, http or sse", s.Transport)
	case (s.Command == "") == (s.URL == ""):
		return errors.New(`it needs either a "command" or a "url"`)
	case s.Transport != "" && (s.Transport == Stdio) != (s.Command != ""):
		return fmt.Errorf(`its type is %s, but only stdio goes with "command", and only http and sse with "url"`, s.Transport)
	case s.OAuth.ClientCredentials && (s.OAuth.ClientID == "" || s.OAuth.ClientSecret == ""):
		return errors.New("the client_credentials grant needs a client id and a client secret")
	}
	if _, err := remote.ParseURL(s.URL); err != nil && s.URL != "" {
		return fmt.Errorf(`its "url" is %w`, err)
	}
	return nil
}

func (s *Server) mounts(tool string) bool {
	names := func(pattern string) bool { return glob.Match(pattern, tool) }
	allowed := true
	for _, rule := range s.rules {
		if glob.Match(rule.pattern, rule.prefix+tool) {
			allowed = rule.mounts
		}
	}
	return allowed && (s.IncludeTools == nil || slices.ContainsFunc(s.IncludeTools, names)) && !slices.ContainsFunc(s.ExcludeTools, names)
}
