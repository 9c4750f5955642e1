package weburl

import "strings"

// The setters follow the standard in ignoring a value that does not fit.

// SetProtocol changes the scheme, but never between a special one and another.
func (u *URL) SetProtocol(value string) {
	scheme, _ := cutScheme(dropLineBreaks(value) + ":")
	_, special := defaultPort(scheme)
	switch {
	case scheme == "", special != u.isSpecial():
	case scheme == "file" && u.hasCredentialsOrPort(), u.scheme == "file" && u.host == "":
	default:
		u.scheme = scheme
		u.setPort(u.port)
	}
}

func (u *URL) hasCredentialsOrPort() bool {
	return u.username != "" || u.password != "" || u.port != ""
}

func (u *URL) takesCredentialsAndPort() bool { return u.host != "" && u.scheme != "file" }

// SetUsername changes the user's name.
func (u *URL) SetUsername(value string) {
	if u.takesCredentialsAndPort() {
		u.username = escape(value, inUserinfo)
	}
}

// SetPassword changes the password.
func (u *URL) SetPassword(value string) {
	if u.takesCredentialsAndPort() {
		u.password = escape(value, inUserinfo)
	}
}

// SetHost changes the host, and the port if one is given.
func (u *URL) SetHost(value string) { u.changeHost(value, true) }

// SetHostname changes the host.
func (u *URL) SetHostname(value string) { u.changeHost(value, false) }

func (u *URL) changeHost(value string, takesPort bool) {
	value, _ = cutBefore(dropLineBreaks(value), u.slashes()+"?#")
	host, port, hasPort := cutPort(value)
	switch {
	case u.opaque, hasPort && (!takesPort || u.scheme == "file"):
	case host == "" && (hasPort || u.hasCredentialsOrPort()):
	case u.setHostname(host) && port != "":
		u.SetPort(port)
	}
}

// SetPort changes the port to the digits that start value.
func (u *URL) SetPort(value string) {
	text := dropLineBreaks(value)
	digits := text[:len(text)-len(strings.TrimLeft(text, "0123456789"))]
	if u.takesCredentialsAndPort() && (digits != "" || value == "") {
		u.setPort(digits)
	}
}

// SetPathname changes the path.
func (u *URL) SetPathname(value string) {
	if !u.opaque {
		u.setPath(dropLineBreaks(value))
	}
}

// SetSearch changes the query; "" removes it.
func (u *URL) SetSearch(value string) {
	u.query = ""
	if value != "" {
		u.setQuery("?" + dropLineBreaks(strings.TrimPrefix(value, "?")))
	}
}

// SetHash changes the fragment; "" removes it.
func (u *URL) SetHash(value string) {
	u.fragment = ""
	if value != "" {
		u.fragment = escape("#"+dropLineBreaks(strings.TrimPrefix(value, "#")), inFragment)
	}
}
