package openapi

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/codemode/codemode/catalog/internal/remote"
)

const maxRedirects = 10

var redirectStatuses = []int{
	http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect,
}

var errOtherOrigin = errors.New("it leads to another origin")

// origins are those that a read may be redirected to. A host name may start with "*.".
type origins []*url.URL

func parseOrigins(addresses []string) (list origins, err error) {
	for _, address := range addresses {
		origin, err := remote.ParseURL(address)
		if err != nil || origin.User != nil || origin.RawQuery != "" || strings.Trim(origin.Path, "/") != "" ||
			strings.Contains(strings.TrimPrefix(origin.Host, "*."), "*") {
			return nil, errors.New("an origin to follow must look like https://files.example.com or https://*.example.com")
		}
		list = append(list, origin)
	}
	return list, nil
}

func (list origins) include(target *url.URL) bool {
	return slices.ContainsFunc(list, func(origin *url.URL) bool {
		candidate := *target
		if domain, wild := strings.CutPrefix(origin.Hostname(), "*"); wild {
			if !strings.HasSuffix(strings.ToLower(target.Hostname()), strings.ToLower(domain)) {
				return false
			}
			candidate.Host = origin.Hostname() + ":" + target.Port()
		}
		return remote.SameOrigin(origin, &candidate)
	})
}

// redirected returns the request that a response leads to, or the reason that it is not
// followed. For a response that is no redirect it returns neither.
func (x *exchange) redirected(m *message, response *http.Response) (*message, error) {
	status, location := response.StatusCode, response.Header.Get("Location")
	if !slices.Contains(redirectStatuses, status) || location == "" {
		return nil, nil
	}
	target, err := m.url.Parse(location)
	if err != nil {
		return nil, fmt.Errorf("it redirects to %.200q, which is not a URL", x.redact.Text(location))
	}
	next := &message{m.method, target, m.header.Clone(), m.body}
	if status == http.StatusSeeOther && m.method != http.MethodHead {
		next.method, next.body = http.MethodGet, ""
		next.header.Del("Content-Type")
	}
	leaves := !remote.SameOrigin(m.url, target)
	holdsCredential := x.redact.Text(target.String()) != target.String()
	x.redirects++
	var reason string
	switch {
	case leaves && (x.isWrite || holdsCredential || !x.op.api.follow.include(target)):
		return nil, fmt.Errorf("the redirect to %s was not followed, since %w; .raw gives its status and location", target, errOtherOrigin)
	case status <= http.StatusFound && (x.writing || m.method != http.MethodGet && m.method != http.MethodHead):
		reason = "that would turn it into a GET" // which would pass for its success
	case x.redirects > maxRedirects:
		reason = fmt.Sprintf("it was redirected more than %d times", maxRedirects)
	case leaves:
		// The host's fixed headers stay behind as well as its credentials.
		next.header, x.leftOrigin = headersOf(next.header, "Accept", "Content-Type", "Range"), true
		return next, nil
	default:
		return next, nil
	}
	return nil, fmt.Errorf("the redirect to %s was not followed, since %s", target, reason)
}

func headersOf(header http.Header, names ...string) http.Header {
	kept := http.Header{}
	for _, name := range names {
		if values := header[name]; values != nil {
			kept[name] = values
		}
	}
	return kept
}
