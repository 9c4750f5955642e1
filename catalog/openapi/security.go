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
}

func (a *api) readSecurity() (security, error) {
	s := security{byScheme: map[string]credential{}}
	given := a.options.Credentials
	schemes := a.refs.Root.Get("components").Get("securitySchemes")
	var usable []string
	for _, declared := range schemes.Members() {
		scheme, _ := a.refs.Follow(&declared)
		if c, ok := credentialFor(scheme); ok {
			usable = append(usable, declared.Key)
			c.secret = given[declared.Key]
			if c.secret == nil {
				c.secret = given[AnyScheme]
			}
			s.byScheme[declared.Key] = c
		}
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		in, name, _ := strings.Cut(key, ":")
		switch place := (slot{location(in), name}); {
		case given[key] == nil, slices.Contains(usable, key), key == AnyScheme && usable != nil:
		case key == AnyScheme:
			s.always = append(s.always, authorization("Bearer", given[key]))
		case place.holdsKeys():
			s.always = append(s.always, credential{slot: place, secret: given[key]})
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
		wire = base64.StdEncoding.EncodeToString([]byte(secret))
		user, password, _ := strings.Cut(secret, ":")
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
	forms = append(forms, wire, secret, url.QueryEscape(secret))
	if c.in == inHeader {
		r.header.Set(c.name, strings.TrimSpace(c.authScheme+" "+wire))
		return forms, nil
	}
	return forms, r.addHostPair(c.slot, wire)
}
