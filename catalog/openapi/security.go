package openapi

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/internal/remote"
	"github.com/codemode/codemode/internal/wire/plain"
)

// A Secret gives a credential, for each request that needs it: an API key, a token,
// or for basic authentication "user:password". As with any tool, the text of its
// error reaches a script only if it comes from [catalog.Failf].
type Secret func(ctx context.Context) (string, error)

// AnyScheme is the key in [Options].Credentials of a secret for every scheme that has
// none of its own. If the document declares no scheme, it is sent as a bearer token.
const AnyScheme = ""

// Env returns the secret that an environment variable holds at the time of the request.
func Env(variable string) Secret {
	return func(context.Context) (string, error) {
		if value := strings.TrimSpace(os.Getenv(variable)); value != "" {
			return value, nil
		}
		return "", catalog.Failf("the host has no credential for this API: the environment variable %s is not set", variable)
	}
}

// A credential is a secret and the place for it in a request.
type credential struct {
	slot
	authScheme string // what precedes it in an Authorization header
	secret     Secret
}

func authorization(scheme string, secret Secret) credential {
	return credential{slot{inHeader, "Authorization"}, scheme, secret}
}

type security struct {
	byScheme map[string]credential
	always   []credential
	// likely is what the host gave for the declared schemes, and assumed is what an
	// operation without a requirement is sent.
	likely, assumed []credential
}

func (a *api) readSecurity() (security, error) {
	s := security{byScheme: map[string]credential{}}
	secrets := a.options.Credentials
	schemes := a.refs.Root.Get("components").Get("securitySchemes")
	var usable []string
	for _, declared := range schemes.Members() {
		scheme, _ := a.refs.Follow(&declared)
		if c, ok := credentialFor(scheme); ok {
			usable = append(usable, declared.Key)
			c.secret = secrets[declared.Key]
			if c.secret != nil && !slices.ContainsFunc(s.likely, func(other credential) bool { return other.slot == c.slot }) {
				s.likely = append(s.likely, c)
			}
			if c.secret == nil {
				c.secret = secrets[AnyScheme]
			}
			s.byScheme[declared.Key] = c
		}
	}
	if s.likely == nil && usable != nil && secrets[AnyScheme] != nil {
		s.likely = []credential{s.byScheme[usable[0]]}
	}
	for _, key := range slices.Sorted(maps.Keys(secrets)) {
		in, name, _ := strings.Cut(key, ":")
		switch place := (slot{location(in), name}); {
		case secrets[key] == nil, slices.Contains(usable, key), key == AnyScheme && usable != nil:
		case key == AnyScheme:
			s.always = append(s.always, authorization("Bearer", secrets[key]))
		case place.holdsKeys():
			s.always = append(s.always, credential{slot: place, secret: secrets[key]})
		default:
			return s, fmt.Errorf("a credential is given for %q, but the document's usable security schemes are %q", key, usable)
		}
	}
	return s, nil
}

func (s slot) holdsKeys() bool {
	return s.in == inQuery && s.name != "" || (s.in == inHeader || s.in == inCookie) && isToken(s.name)
}

// credentialFor says where a scheme's secret goes, if sending one is all that it takes.
func credentialFor(scheme *plain.Node) (c credential, ok bool) {
	switch scheme.Get("type").Text() {
	case "apiKey":
		c.slot = slot{location(scheme.Get("in").Text()), scheme.Get("name").Text()}
		// Kubernetes, like many converted from Swagger, can declare a bearer token only so.
		if c.normalized() == (slot{inHeader, "authorization"}) && strings.Contains(strings.ToLower(scheme.Get("description").Text()), "bearer") {
			c.authScheme = "Bearer"
		}
		return c, c.holdsKeys()
	case "oauth2", "openIdConnect":
		return authorization("Bearer", nil), true
	case "http":
		name := strings.ToLower(scheme.Get("scheme").Text())
		if isToken(name) && name != "digest" {
			return authorization(strings.ToUpper(name[:1])+name[1:], nil), true
		}
	}
	return c, false
}

func namesAScheme(requirement *plain.Node) bool {
	return slices.ContainsFunc(requirement.Items(), func(alternative plain.Node) bool { return len(alternative.Members()) > 0 })
}

// assumeRequirement is for a document that declares schemes and never says where they apply.
func (s *security) assumeRequirement() { s.assumed = s.likely }

// credentialsFor returns what an operation at base is sent, or why it is sent nothing.
func (a *api) credentialsFor(e entry, base *url.URL) (credentials []credential, whyNone string) {
	own := given(e.node, "security")
	credentials, unmet := a.security.choose(cmp.Or(own, a.refs.Root.Get("security")))
	if own == nil {
		credentials = slices.Concat(a.security.assumed, credentials)
	}
	switch {
	case a.home == nil || !remote.SameOrigin(base, a.home):
		return nil, "the operation has a server of its own, and credentials go only to the base URL"
	case unmet != nil:
		return credentials, "the host has no credential for " + strings.Join(unmet, " or ")
	case len(a.options.Credentials) > 0:
		return credentials, "the document asks for none here"
	}
	return credentials, "the host has none"
}

// repeatsCredential reports whether a field asks again for the token that the host
// sends, as Slack's "token" does. A script cannot know it, so it is never required.
func (op *operation) repeatsCredential(name, description string) bool {
	return len(op.credentials) > 0 && (name == "token" || name == "access_token") && strings.Contains(strings.ToLower(description), "auth")
}

// choose returns the credentials of the first alternative that the host can meet, or
// else the names of the schemes that it lacks.
func (s *security) choose(alternatives *plain.Node) (credentials []credential, unmet []string) {
	for _, alternative := range alternatives.Items() {
		var met []credential
		for _, scheme := range alternative.Members() {
			if c := s.byScheme[scheme.Key]; c.secret != nil {
				met = append(met, c)
			} else {
				unmet = append(unmet, scheme.Key)
			}
		}
		if len(met) > 0 && len(met) == len(alternative.Members()) {
			return append(met, s.always...), nil
		}
	}
	return s.always, unmet
}

// addTo puts the credential in a request, and returns the forms of it to keep from scripts.
func (c *credential) addTo(ctx context.Context, r *request) (forms []string, err error) {
	secret, err := c.secret(ctx)
	if err != nil {
		return nil, fmt.Errorf("getting the credential for the %s %s: %w", c.in, c.name, err)
	}
	wire := secret
	switch {
	case c.authScheme == "Basic":
		user, password, _ := strings.Cut(secret, ":") // a key alone is a user without a password
		wire = base64.StdEncoding.EncodeToString([]byte(user + ":" + password))
		forms = []string{cmp.Or(password, user)}
	case c.in == inQuery:
		wire = percentEncode(secret, "")
	default:
		if err := checkVerbatim(c.in, secret); err != nil {
			return nil, catalog.Failf("the host's credential cannot be sent: %v", err)
		}
		forms = strings.Fields(secret) // the token of a "Bearer token", which a reply may quote alone
		forms = forms[max(0, len(forms)-1):]
	}
	forms = append(forms, wire, secret)
	if c.in == inHeader {
		if prefix := c.authScheme + " "; c.authScheme != "" && !strings.HasPrefix(strings.ToLower(wire), strings.ToLower(prefix)) {
			wire = prefix + wire
		}
		r.header.Set(c.name, wire)
		return forms, nil
	}
	return forms, r.addHostPair(c.slot, wire)
}
