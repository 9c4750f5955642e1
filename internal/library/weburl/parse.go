package weburl

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Growth bounds the memory that parsing or escaping needs for each byte of
// text: an escape takes three, and the result is built and then copied.
const Growth = 6

// Work estimates the time to parse text, in units of about ten nanoseconds.
func Work(text string) int {
	work := 30 + 2*len(text)
	if strings.ContainsFunc(text, func(r rune) bool { return r == '%' || r >= utf8.RuneSelf }) {
		size := min(len(text), maxUnicodeDomain) // it may have a Unicode domain
		work += 10*size + size*size/32
	}
	return work
}

// Parse reads a URL, which may be relative to base if that is not nil.
func Parse(input string, base *URL) (u URL, ok bool) {
	rest := dropLineBreaks(strings.TrimFunc(input, func(r rune) bool { return r <= ' ' }))
	rest, fragment := cutBefore(rest, "#")
	rest, query := cutBefore(rest, "?")
	scheme, rest := cutScheme(rest)
	switch {
	case scheme != "":
		u.scheme = scheme
		if base != nil && (base.scheme != scheme || !u.isSpecial()) {
			base = nil
		}
	case base == nil, base.opaque && (rest != "" || query != "" || fragment == ""):
		return u, false
	default:
		u.scheme = base.scheme
	}
	switch {
	case base != nil && rest == "":
		u, ok = *base, true
	case u.scheme == "file":
		ok = u.parseFile(rest, base)
	case base != nil:
		ok = u.parseRelative(rest, base)
	default:
		ok = u.parseAbsolute(rest, query != "" || fragment != "")
	}
	if query != "" {
		u.setQuery(query)
	}
	u.fragment = escape(fragment, inFragment)
	return u, ok
}

func dropLineBreaks(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '\t' || r == '\n' || r == '\r' {
			return -1
		}
		return r
	}, s)
}

// cutBefore splits s ahead of the first of the given characters.
func cutBefore(s, characters string) (before, rest string) {
	if i := strings.IndexAny(s, characters); i >= 0 {
		return s[:i], s[i:]
	}
	return s, ""
}

func cutScheme(s string) (scheme, rest string) {
	for i := range len(s) {
		switch c := s[i]; {
		case isLetter(c), i > 0 && (isDigit(c) || c == '+' || c == '-' || c == '.'):
		case c == ':' && i > 0:
			return strings.Clone(strings.ToLower(s[:i])), s[i+1:]
		default:
			return "", s
		}
	}
	return "", s
}

func isLetter(c byte) bool { return c|0x20-'a' < 26 }

func isDigit(c byte) bool { return c-'0' < 10 }

// slashes lists the characters that separate path segments.
func (u *URL) slashes() string {
	if u.isSpecial() {
		return `/\`
	}
	return "/"
}

// leadingSlashes counts the separators that start s.
func (u *URL) leadingSlashes(s string) int { return len(s) - len(strings.TrimLeft(s, u.slashes())) }

func (u *URL) parseAbsolute(s string, followed bool) bool {
	switch slashes := u.leadingSlashes(s); {
	case u.isSpecial():
		return u.parseAuthorityAndPath(s[slashes:])
	case slashes >= 2:
		return u.parseAuthorityAndPath(s[2:])
	case slashes == 1:
		u.setPath(s)
	default:
		u.opaque, u.path = true, escape(s, inAnyPart)
		// A last space would be trimmed away if the query and fragment were removed.
		if trimmed, spaced := strings.CutSuffix(u.path, " "); spaced && followed {
			u.path = trimmed + "%20"
		}
	}
	return true
}

func (u *URL) parseRelative(s string, base *URL) bool {
	slashes := u.leadingSlashes(s)
	if slashes >= 2 {
		return u.parseAbsolute(s, false)
	}
	*u = *base
	u.query = ""
	if slashes == 1 {
		u.setPath(s)
	} else {
		u.path = string(u.appendSegments(u.dropSegment([]byte(base.path)), s))
	}
	return true
}

func (u *URL) parseFile(s string, base *URL) bool {
	u.hasHost = true
	slashes := u.leadingSlashes(s)
	if slashes >= 2 {
		host, path := cutBefore(s[2:], u.slashes())
		if isDrive(host) {
			host, path = "", s[2:]
		}
		u.setPath(path)
		return u.setHostname(host)
	}
	var path []byte
	s = s[slashes:]
	if base != nil {
		u.host = base.host
		if first, _ := cutBefore(s, u.slashes()); isDrive(first) {
			// A drive starts the path afresh.
		} else if slashes == 0 {
			path = u.dropSegment([]byte(base.path))
		} else if drive, _ := cutBefore(base.path[1:], "/"); isDrive(drive) {
			path = []byte("/" + drive)
		}
	}
	u.path = string(u.appendSegments(path, s))
	return true
}

// isDrive reports whether a segment is a Windows drive, "C:" or "C|".
func isDrive(s string) bool { return len(s) == 2 && isLetter(s[0]) && (s[1] == ':' || s[1] == '|') }

// authority = [username [":" password] "@"] host [":" port]
func (u *URL) parseAuthorityAndPath(s string) bool {
	authority, path := cutBefore(s, u.slashes())
	at := strings.LastIndexByte(authority, '@')
	if at >= 0 {
		username, password, _ := strings.Cut(authority[:at], ":")
		u.username, u.password = escape(username, inUserinfo), escape(password, inUserinfo)
	}
	host, port, hasPort := cutPort(authority[at+1:])
	if host == "" && authority != "" {
		return false
	}
	ok := u.setHostname(host)
	u.setPath(path)
	return ok && (!hasPort || u.setPort(port))
}

// cutPort splits at the first colon outside an IPv6 address's brackets.
func cutPort(s string) (host, port string, found bool) {
	bracketed := false
	for i := range len(s) {
		switch c := s[i]; {
		case c == '[' || c == ']':
			bracketed = c == '['
		case c == ':' && !bracketed:
			return s[:i], s[i+1:], true
		}
	}
	return s, "", false
}

func (u *URL) setHostname(s string) bool {
	host, ok := parseHost(s, u.isSpecial())
	if u.scheme == "file" && (s == "" || host == "localhost") {
		host, ok = "", true
	}
	if ok {
		u.host, u.hasHost = strings.Clone(host), true
	}
	return ok
}

func (u *URL) setPort(digits string) bool {
	if digits != "" {
		n, err := strconv.ParseUint(digits, 10, 16)
		if err != nil {
			return false
		}
		digits = strconv.FormatUint(n, 10)
	}
	if usual, _ := defaultPort(u.scheme); digits == usual {
		digits = ""
	}
	u.port = digits
	return true
}

func (u *URL) setPath(s string) {
	if s == "" && u.hasHost && !u.isSpecial() {
		u.path = ""
		return
	}
	u.path = string(u.appendSegments(nil, s[min(u.leadingSlashes(s), 1):]))
}

// appendSegments adds the segments of a relative path, resolving "." and "..".
func (u *URL) appendSegments(path []byte, s string) []byte {
	for slashes := u.slashes(); ; s = s[1:] {
		var segment string
		segment, s = cutBefore(s, slashes)
		dots := countDots(segment)
		if dots == 2 {
			path = u.dropSegment(path)
		}
		switch {
		case dots > 0 && s == "":
			path = append(path, '/')
		case dots > 0:
		case u.scheme == "file" && len(path) == 0 && isDrive(segment):
			path = append(path, '/', segment[0], ':')
		default:
			path = appendEscaped(append(path, '/'), segment, inPath)
		}
		if s == "" {
			return path
		}
	}
}

// countDots is 1 for the segment ".", 2 for ".." and 0 for others. A dot may be escaped.
func countDots(segment string) int {
	for dots := 1; dots <= 2; dots++ {
		switch {
		case strings.HasPrefix(segment, "."):
			segment = segment[1:]
		case strings.HasPrefix(segment, "%2e"), strings.HasPrefix(segment, "%2E"):
			segment = segment[3:]
		default:
			return 0
		}
		if segment == "" {
			return dots
		}
	}
	return 0
}

func (u *URL) dropSegment(path []byte) []byte {
	if u.scheme == "file" && len(path) == len("/C:") && isDrive(string(path[1:])) {
		return path
	}
	return path[:max(bytes.LastIndexByte(path, '/'), 0)]
}

func (u *URL) setQuery(query string) {
	if u.isSpecial() {
		u.query = escape(query, inSpecialQuery)
	} else {
		u.query = escape(query, inQuery)
	}
}
