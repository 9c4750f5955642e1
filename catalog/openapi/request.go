package openapi

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/internal/remote"
	"github.com/codemode/codemode/internal/wire/plain"
)

// A request is the parts of an HTTP request, each already encoded.
type request struct {
	path   string
	pairs  map[location][]string // of the query and of the cookies
	header http.Header
	body   string
}

func (op *operation) call(ctx context.Context, data boundary.Data) (boundary.Data, error) {
	input, err := plain.ParseJSON(data.Bytes, nil)
	if err != nil {
		return boundary.Data{}, catalog.Failf("the input could not be read: %v", err)
	}
	r, err := op.newRequest(input)
	if err != nil {
		return boundary.Data{}, catalog.Failf("the request was not sent: %v", err)
	}
	var secrets []string
	for _, c := range op.credentials {
		forms, err := c.addTo(ctx, r)
		if err != nil {
			return boundary.Data{}, err
		}
		secrets = append(secrets, forms...)
	}
	redact := newRedactor(secrets)
	reply, err := op.send(ctx, r, redact)
	switch {
	case err == nil:
		return reply, nil
	case ctx.Err() != nil:
		return boundary.Data{}, ctx.Err()
	}
	return boundary.Data{}, catalog.Failf("%s", redact.text(err.Error()))
}

func (op *operation) newRequest(input *plain.Node) (r *request, err error) {
	r = &request{pairs: map[location][]string{}, header: http.Header{"Accept": {op.replies.accept}}}
	if op.route.query != "" {
		r.pairs[inQuery] = []string{percentEncode(op.route.query, "%!$&'()*+,/:=?@")}
	}
	for name, value := range op.api.options.Headers {
		r.header.Set(name, value)
	}
	variables := map[string]string{}
	for _, p := range op.parameters {
		if value := input.Get(p.key); value != nil {
			if err := r.addParameter(p, value, variables); err != nil {
				return nil, fmt.Errorf("%s: %w", p.key, err)
			}
		}
	}
	if body := input.Get(bodyField); body != nil && op.body != nil {
		var contentType string
		r.body, contentType, err = op.body.media.encode(body)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", bodyField, err)
		}
		r.header.Set("Content-Type", contentType)
	}
	r.path, err = op.route.fill(variables, op.api.routes)
	return r, err
}

func (r *request) addParameter(p *parameter, value *plain.Node, variables map[string]string) error {
	parts, err := p.serialize(value)
	if err != nil || parts == nil {
		return err
	}
	switch p.in {
	case inPath:
		variables[p.name] = parts[0]
	case inHeader:
		r.header.Set(p.name, parts[0])
	case inCookie:
		r.pairs[inCookie] = append(r.pairs[inCookie], parts...)
	default:
		r.pairs[inQuery] = append(r.pairs[inQuery], parts...)
	}
	return nil
}

// addHostPair adds to the query or the cookies a name that the script's free-form
// objects must not shadow.
func (r *request) addHostPair(s slot, value string) error {
	if taken, _ := url.ParseQuery(strings.Join(r.pairs[s.in], "&")); taken.Has(s.name) {
		return catalog.Failf("the request was not sent: only the host may set the %s parameter %q", s.in, s.name)
	}
	name := s.name
	if s.in == inQuery {
		name = percentEncode(name, "")
	}
	r.pairs[s.in] = append(r.pairs[s.in], name+"="+value)
	return nil
}

func (op *operation) send(ctx context.Context, r *request, redact redactor) (boundary.Data, error) {
	address := op.base.Scheme + "://" + op.base.Host + strings.TrimRight(op.base.EscapedPath(), "/") + r.path
	if query := strings.Join(r.pairs[inQuery], "&"); query != "" {
		address += "?" + query
	}
	if cookies := r.pairs[inCookie]; cookies != nil {
		r.header.Set("Cookie", strings.Join(cookies, "; "))
	}
	outgoing, err := http.NewRequestWithContext(ctx, op.route.method, address, strings.NewReader(r.body))
	if err != nil {
		return boundary.Data{}, fmt.Errorf("the request was not sent: %w", remote.WithoutURL(err))
	}
	outgoing.Header = r.header
	response, err := op.api.client.Do(outgoing)
	if err != nil {
		return boundary.Data{}, fmt.Errorf("the request failed: %w", remote.WithoutURL(err))
	}
	defer response.Body.Close()
	return op.readReply(response, redact)
}

// checkRedirect follows a redirect only within the origin, and only if it does not
// turn a write into a GET that would pass for its success.
func checkRedirect(next *http.Request, via []*http.Request) error {
	const maxRedirects = 10
	switch status := next.Response.StatusCode; {
	case !remote.SameOrigin(next.URL, via[0].URL):
		return fmt.Errorf("HTTP %d redirects to another origin, which is not followed", status)
	case next.Method != via[len(via)-1].Method && status != http.StatusSeeOther:
		return fmt.Errorf("HTTP %d would turn it into a GET, so it is not followed", status)
	case len(via) > maxRedirects:
		return fmt.Errorf("it was redirected more than %d times", maxRedirects)
	}
	return nil
}
