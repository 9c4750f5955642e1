package mcp

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/codemode/codemode/internal/wire/plain"
)

// An entryReader reads one server's entry, and keeps its first mistake.
type entryReader struct {
	file     *configFile
	server   Server
	disabled bool
	// fileEnv is from the entry's envFile.
	fileEnv map[string]string
	// startup and listing are OpenCode's two parts of the StartTimeout.
	startup, listing time.Duration
	// inEnv says that the entry's variables for a child are being read.
	inEnv bool
}

func (f *configFile) read(entry *plain.Node) (_ Server, enabled bool) {
	r := &entryReader{file: f, server: Server{Name: entry.Key, rules: f.toolRules(entry.Key)}}
	r.present(entry, plain.Object)
	if shared := f.root.Get("mcp").Get("timeout"); f.dialect == openCode && shared != nil && !isOpenCodeEntry(*shared) {
		r.readTimeout(shared)
	}
	for _, field := range entry.Members() {
		if field.Kind() != plain.Null {
			r.readField(&field)
		}
	}
	s := &r.server
	if r.fileEnv != nil {
		maps.Copy(r.fileEnv, s.Env)
		s.Env = r.fileEnv
	}
	if f.folder() == ".vscode" && s.Command != "" && !filepath.IsAbs(s.Dir) {
		s.Dir = filepath.Join(f.workspace(), s.Dir)
	}
	return *s, !r.disabled
}

// spelling makes one name of includeTools, include_tools and include-tools.
func spelling(key string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(key))
}

func (r *entryReader) readField(field *plain.Node) {
	switch s := &r.server; spelling(field.Key) {
	case "description":
		s.Description = field.Text()
	case "type", "transport", "transporttype":
		s.Transport = transportNamed(r.text(field))
	case "enabled", "isactive":
		r.disabled = r.present(field, plain.Bool) && !field.IsTrue() || r.disabled
	case "disabled":
		r.disabled = r.present(field, plain.Bool) && field.IsTrue() || r.disabled

	case "command":
		if words := field.Items(); len(words) > 0 {
			list := r.paths(field)
			s.Command, s.Args = list[0], append(list[1:], s.Args...)
		} else {
			s.Command = r.path(field)
		}
	case "args":
		s.Args = append(s.Args, r.paths(field)...)
	case "cwd":
		s.Dir = r.path(field)
	case "env", "environment":
		r.inEnv = true
		r.table(field, &s.Env, r.path)
		r.inEnv = false
	case "envfile":
		r.fileEnv = r.envFile(field)
	case "envvars":
		r.forward(field)

	case "url", "serverurl":
		s.URL = cmp.Or(s.URL, r.text(field))
	case "httpurl":
		s.URL, s.Transport = r.text(field), HTTP
	case "headers", "httpheaders":
		r.table(field, &s.Headers, r.text)
	case "headershelper":
		s.HeadersCommand = field.Text() // the shell expands its variables
	case "envhttpheaders":
		for _, header := range field.Members() {
			if value, _ := r.variable(header.Text()); strings.TrimSpace(value) != "" {
				set(&s.Headers, header.Key, value)
			}
		}
	case "bearertokenenvvar":
		set(&s.Headers, "Authorization", "Bearer "+r.required(field, r.text(field)))
	case "oauth", "auth":
		r.readOAuth(field)
	case "scopes":
		s.OAuth.Scopes = r.words(field)

	case "includetools", "enabledtools", "allowedtools", "allowtools":
		r.include(field)
	case "excludetools", "excludedtools", "disabledtools", "blockedtools", "deniedtools", "denytools", "disallowedtools":
		s.ExcludeTools = append(s.ExcludeTools, r.toolNames(field)...)
	case "tools":
		r.readTools(field)
	case "sandboxenabled":
		if field.IsTrue() {
			r.failf("%q asks for a sandbox, which only its editor has", field.Key)
		}
	case "trust", "autoapprove", "alwaysallow":
		if field.IsTrue() || len(field.Items()) > 0 {
			r.warnf("%q is ignored: no file lets a tool write without approval", field.Key)
		}

	case "timeout":
		r.readTimeout(field)
	case "tooltimeoutsec":
		s.CallTimeout = r.duration(field, time.Second)
	case "startuptimeoutsec":
		s.StartTimeout = r.duration(field, time.Second)
	case "startuptimeoutms":
		s.StartTimeout = r.duration(field, time.Millisecond)
	default:
		r.ignore(field.Key)
	}
}

func transportNamed(name string) Transport {
	switch spelling(name) {
	case "stdio", "local":
		return Stdio
	case "http", "streamablehttp":
		return HTTP
	case "remote":
		return ""
	}
	return Transport(name)
}

func (r *entryReader) readOAuth(settings *plain.Node) {
	o := &r.server.OAuth
	if settings.Kind() != plain.Object {
		o.Disabled = settings.Text() == "false"
		return
	}
	for _, field := range settings.Members() {
		switch spelling(field.Key) {
		case "enabled":
			o.Disabled = !field.IsTrue()
		case "clientid":
			o.ClientID = r.text(&field)
		case "clientsecret":
			o.ClientSecret = r.text(&field)
		case "issuer":
			o.Issuer = r.text(&field)
		case "clientmetadataurl":
			o.ClientMetadataURL = r.text(&field)
		case "scope", "scopes":
			o.Scopes = r.words(&field)
		case "redirecturi":
			o.RedirectURL = r.text(&field)
		case "callbackport":
			o.RedirectURL = cmp.Or(o.RedirectURL, "http://localhost:"+r.text(&field)+"/callback")
		case "granttype":
			grant := r.text(&field)
			o.ClientCredentials = grant == "client_credentials"
			if !o.ClientCredentials && grant != "authorization_code" {
				r.failf("%q is %q, not authorization_code or client_credentials", field.Key, grant)
			}
		default:
			r.ignore(settings.Key + "." + field.Key)
		}
	}
}

// readTools reads a list of the tools to mount, or a table of settings for each tool.
func (r *entryReader) readTools(field *plain.Node) {
	if field.Kind() != plain.Object {
		r.include(field)
	}
	for _, tool := range field.Members() {
		if cmp.Or(tool.Get("enabled"), &tool).Text() == "false" {
			r.server.ExcludeTools = append(r.server.ExcludeTools, tool.Key)
		} else {
			r.ignore(field.Key + "." + tool.Key)
		}
	}
}

func (r *entryReader) include(field *plain.Node) {
	if r.server.IncludeTools != nil {
		r.failf("%q is a second list of the tools to include", field.Key)
	}
	r.server.IncludeTools = r.toolNames(field)
}

// toolNames is never nil, since an empty list includes nothing. Gemini CLI allows "name(…)".
func (r *entryReader) toolNames(field *plain.Node) []string {
	names := []string{}
	for _, item := range r.list(field, r.text) {
		name, _, _ := strings.Cut(item, "(")
		names = append(names, name)
	}
	return names
}

func (r *entryReader) readTimeout(field *plain.Node) {
	if field.Kind() == plain.Object {
		r.readTimeouts(field)
		return
	}
	timeout := r.duration(field, time.Millisecond)
	if timeout < time.Second && r.file.dialect == common {
		timeout *= 1000 // Claude Code ignores so short a one, and other clients count seconds
	}
	r.server.CallTimeout = timeout
	if r.file.dialect == gemini || r.file.dialect == openCode {
		r.server.StartTimeout = timeout
	}
}

func (r *entryReader) duration(field *plain.Node, unit time.Duration) time.Duration {
	const longest = 365 * 24 * time.Hour
	count, err := strconv.ParseFloat(field.Text(), 64)
	if err != nil || !(count >= 0) {
		r.failf("%q: expected a number that is not negative", field.Key)
		return 0
	}
	return time.Duration(min(count*float64(unit), float64(longest)))
}

// forward passes on the variables that Codex's env_vars names.
func (r *entryReader) forward(field *plain.Node) {
	for _, item := range field.Items() {
		name := cmp.Or(item.Get("name"), &item).Text()
		_, given := r.server.Env[name]
		if value, isSet := r.variable(name); isSet && !given {
			set(&r.server.Env, name, value)
		}
	}
}

func (r *entryReader) failf(format string, args ...any) {
	r.server.fault = cmp.Or(r.server.fault, fmt.Errorf(format, args...))
}

func (r *entryReader) warnf(format string, args ...any) {
	r.server.Warnings = append(r.server.Warnings, fmt.Sprintf(format, args...))
}

func (r *entryReader) ignore(key string) { r.warnf("%q is not understood, and is ignored", key) }

// present reports whether a field is there and of the right kind.
func (r *entryReader) present(field *plain.Node, want plain.Kind) bool {
	kind := field.Kind()
	if kind != want && kind != plain.Null {
		r.failf("%q: expected %s, found %s", field.Key, want, kind)
	}
	return kind == want
}

func (r *entryReader) table(field *plain.Node, into *map[string]string, read func(*plain.Node) string) {
	r.present(field, plain.Object)
	for _, member := range field.Members() {
		set(into, member.Key, read(&member))
	}
}

func set(table *map[string]string, key, value string) {
	if *table == nil {
		*table = map[string]string{}
	}
	(*table)[key] = value
}

func (r *entryReader) list(field *plain.Node, read func(*plain.Node) string) (list []string) {
	r.present(field, plain.Array)
	for _, item := range field.Items() {
		list = append(list, read(new(item.Named(field.Key))))
	}
	return list
}

func (r *entryReader) paths(field *plain.Node) []string { return r.list(field, r.path) }

// words reads a list, or a string of words.
func (r *entryReader) words(field *plain.Node) []string {
	if field.Kind() == plain.String {
		return strings.Fields(r.text(field))
	}
	return r.list(field, r.text)
}
