package mcp

import (
	"encoding/base64"
	"errors"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/codemode/codemode/catalog/internal/remote"
)

// secrets are what a session must not pass on from its server, which may echo them.
type secrets struct {
	mu sync.Mutex
	// certain are taken out of everything. The doubtful may also be ordinary words, such as the
	// password "postgres", so they stay in data and are taken out only of why a server failed.
	certain, doubtful []string
	// recent are the latest credentials of those that change.
	recent []string
	built  *remote.Redactor
}

// credentialName matches the name of a header, variable, parameter or flag that holds a credential.
var credentialName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(token|secret|passw(or)?d|pass|credentials?|key|auth|authorization|cookie|signature|(^|[-_])pat)$`)
})

func (s *secrets) addServer(server *Server) {
	s.certain = append(headerSecrets(server.Headers), server.OAuth.ClientSecret)
	if address, err := url.Parse(server.URL); err == nil {
		password, _ := address.User.Password()
		s.certain = append(s.certain, password)
		if address.User != nil { // net/http sends it as basic authentication
			s.certain = append(s.certain, base64.StdEncoding.EncodeToString([]byte(address.User.Username()+":"+password)))
		}
		for name, values := range address.Query() {
			if credentialName().MatchString(name) {
				s.certain = append(s.certain, values[0], url.QueryEscape(values[0]))
			}
		}
	}
	for _, variables := range []map[string]string{server.Env, server.variables} {
		for name, value := range variables {
			s.addSetting(name, value)
		}
	}
	for i, arg := range server.Args {
		name, value, joined := strings.Cut(arg, "=")
		if !joined && strings.HasPrefix(arg, "-") && i+1 < len(server.Args) {
			value = server.Args[i+1]
		}
		if credentialName().MatchString(name) {
			s.addSetting(name, value)
		}
		// A bridge such as mcp-remote takes whole headers.
		if header, value, ok := strings.Cut(arg, ":"); ok && credentialName().MatchString(header) {
			s.certain = append(s.certain, credentialsIn(strings.TrimSpace(value))...)
		}
	}
}

// addSetting judges a variable or a flag by its name and its length.
func (s *secrets) addSetting(name, value string) {
	const generatedLength, wordLength = 16, 8
	if _, err := os.Stat(value); err == nil {
		return // a path, such as that of a key's file, helps to explain a failure
	}
	switch named := credentialName().MatchString(name); {
	case named && (len(value) >= generatedLength || len(value) >= wordLength && strings.ContainsAny(value, "0123456789")):
		s.certain = append(s.certain, value)
	case named || len(value) >= wordLength:
		s.doubtful = append(s.doubtful, value)
	}
}

func headerSecrets(headers map[string]string) (found []string) {
	for name, value := range headers {
		if credentialName().MatchString(name) {
			found = append(found, credentialsIn(value)...)
		}
	}
	return found
}

// credentialsIn returns the parts of a header's value that are secret: "x" of "Bearer x",
// and each value of "a=x; b=y".
func credentialsIn(value string) (found []string) {
	if scheme, token, ok := strings.Cut(value, " "); ok && !strings.Contains(scheme, "=") {
		return []string{strings.TrimSpace(token)}
	}
	for pair := range strings.SplitSeq(value, ";") {
		if _, cookie, _ := strings.Cut(pair, "="); len(cookie) >= 16 {
			found = append(found, cookie)
		}
	}
	return append(found, value)
}

func (s *secrets) addIdentity(identity Identity) {
	var settings secrets
	for name, value := range identity.Env {
		settings.addSetting(name, value)
	}
	s.addRecent(append(settings.certain, headerSecrets(identity.Headers)...)...)
}

func (s *secrets) addRecent(credentials ...string) {
	const keep = 32
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, credential := range credentials {
		if !slices.Contains(s.recent, credential) {
			s.recent = append(s.recent[max(len(s.recent)+1-keep, 0):], credential)
			s.built = nil
		}
	}
}

func (s *secrets) redactor() remote.Redactor {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.built == nil {
		s.built = new(remote.NewRedactor(slices.Concat(s.certain, s.recent)))
	}
	return *s.built
}

var leaks = sync.OnceValue(func() (p struct{ credential, address *regexp.Regexp }) {
	p.credential = regexp.MustCompile(`(?i)(://[^\s/:@]*:|bearer |(?:token|secret|password|key)["']?\s*[=:]\s*["']?)(?:[^\s/@]+(@)|[\w.~+/-]*\d[\w.~+/=-]{5,})`)
	p.address = regexp.MustCompile(`\b(?:dial|read|write|proxyconnect) (?:tcp|udp)\S*(?: \S+:\d+:)? |lookup \S+(?: on \S+)?: `)
	return p
})

// redactWarily is for a failure's details, where a word too many taken out does no harm.
func (s *secrets) redactWarily(text string) string {
	text = remote.NewRedactor(s.doubtful).Text(s.redactor().Text(text))
	return leaks().credential.ReplaceAllString(text, "${1}[redacted]${2}")
}

// outline says why a server cannot be used, in words that a model may read.
func (s *secrets) outline(cause error) string {
	if errors.Is(cause, ErrSignIn) {
		return cause.Error() // all of it is ours, and the command in it must stay whole
	}
	return leaks().address.ReplaceAllString(s.redactWarily(cause.Error()), "")
}
