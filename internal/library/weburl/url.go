// Package weburl implements the WHATWG URL Standard, which net/url does not
// follow. Its input must be valid UTF-8. It knows nothing of the interpreter
// and is not API.
package weburl

import "strings"

// URL is a parsed URL. Every part is ASCII, already percent-encoded, and
// shares no memory with the text it came from.
type URL struct {
	scheme             string
	username, password string
	host, port         string
	hasHost            bool
	path               string // "/" before each segment, unless opaque
	opaque             bool   // the path is not a list, as in "mailto:a@b"
	query, fragment    string // with their "?" and "#"; "" when absent
}

// defaultPort also tells which schemes are special: those the web itself fetches.
func defaultPort(scheme string) (port string, special bool) {
	switch scheme {
	case "http", "ws":
		return "80", true
	case "https", "wss":
		return "443", true
	case "ftp":
		return "21", true
	}
	return "", scheme == "file"
}

func (u *URL) isSpecial() bool {
	_, special := defaultPort(u.scheme)
	return special
}

// Size is the length of the URL's text, give or take its punctuation.
func (u *URL) Size() int {
	return len(u.scheme) + len(u.username) + len(u.password) + len(u.host) + len(u.port) + len(u.path) + len(u.query) + len(u.fragment)
}

// Href returns the whole URL.
func (u *URL) Href() string {
	authority := ""
	switch {
	case u.password != "":
		authority = "//" + u.username + ":" + u.password + "@" + u.Host()
	case u.username != "":
		authority = "//" + u.username + "@" + u.Host()
	case u.hasHost:
		authority = "//" + u.Host()
	case strings.HasPrefix(u.path, "//"):
		authority = "/." // or the path would read back as a host
	}
	return u.scheme + ":" + authority + u.path + u.query + u.fragment
}

// Origin returns the scheme, host and port, or "null" for a URL that has no origin.
func (u *URL) Origin() string {
	if u.scheme == "blob" {
		if inner, ok := Parse(u.path, nil); ok && (inner.scheme == "http" || inner.scheme == "https") {
			return inner.Origin()
		}
	}
	if !u.isSpecial() || u.scheme == "file" {
		return "null"
	}
	return u.scheme + "://" + u.Host()
}

// Protocol returns the scheme with its colon.
func (u *URL) Protocol() string { return u.scheme + ":" }

// Username returns the user's name.
func (u *URL) Username() string { return u.username }

// Password returns the password.
func (u *URL) Password() string { return u.password }

// Host returns the host with its port, unless that is the default.
func (u *URL) Host() string {
	if u.port == "" {
		return u.host
	}
	return u.host + ":" + u.port
}

// Hostname returns the host alone.
func (u *URL) Hostname() string { return u.host }

// Port returns the port, or "" for the default.
func (u *URL) Port() string { return u.port }

// Pathname returns the path.
func (u *URL) Pathname() string { return u.path }

// Search returns the query with its "?", or "" when it is empty.
func (u *URL) Search() string { return unlessBare(u.query) }

// Hash returns the fragment with its "#", or "" when it is empty.
func (u *URL) Hash() string { return unlessBare(u.fragment) }

func unlessBare(part string) string {
	if len(part) == 1 {
		return ""
	}
	return part
}
