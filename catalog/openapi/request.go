package openapi

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/internal/remote"
	"github.com/codemode/codemode/internal/wire/callscope"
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
	parse := plain.ParseJSON
	if data.Format == boundary.CBOR {
		parse = plain.ParseCBOR
	}
	input, err := parse(data.Bytes, nil)
	if err != nil {
		return boundary.Data{}, catalog.Failf("the input could not be read: %v", err)
	}
	r, err := op.newRequest(ctx, input)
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
	isWrite := !callscope.ReadOnly(ctx, op.onlyReads)
	x := &exchange{
		op: op, redact: remote.NewRedactor(secrets), isWrite: isWrite, writing: isWrite, outcome: boundary.ToolFailure,
		credentialed: len(op.credentials) > 0 || r.header.Get("Authorization") != "",
	}
	return x.run(ctx, op.message(r))
}

func (op *operation) newRequest(ctx context.Context, input *plain.Node) (r *request, err error) {
	r = &request{pairs: map[location][]string{}, header: http.Header{"Accept": {op.replies.accept}}}
	if op.route.query != "" {
		r.pairs[inQuery] = []string{percentEncode(op.route.query, "%!$&'()*+,/:=?@")}
	}
	for name, value := range op.api.options.Headers {
		r.header.Set(name, value)
	}
	variables := map[string]string{}
	for _, p := range op.parameters {
		value := given(input, p.key)
		if value == nil && p.isIdempotencyKey() {
			value = new(plain.NewString(op.api.idempotencyKey(ctx, p.schema)))
		}
		if value != nil {
			if err := r.addParameter(p, value, variables); err != nil {
				return nil, fmt.Errorf("%s: %w", p.key, err)
			}
		}
	}
	if body := input.Get(bodyField); body != nil && op.body != nil {
		var contentType string
		r.body, contentType, err = op.body.pick(body).encode(body)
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
	shadows := func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return decode(name) == s.name || strings.HasPrefix(decode(name), s.name+"[")
	}
	if slices.ContainsFunc(strings.Split(strings.Join(r.pairs[s.in], "&"), "&"), shadows) {
		return catalog.Failf("the request was not sent: only the host may set the %s parameter %q", s.in, s.name)
	}
	name := s.name
	if s.in == inQuery {
		name = percentEncode(name, "")
	}
	r.pairs[s.in] = append(r.pairs[s.in], name+"="+value)
	return nil
}

func (op *operation) message(r *request) *message {
	address := *op.base
	address.RawPath = strings.TrimRight(op.base.EscapedPath(), "/") + r.path
	address.Path = decode(address.RawPath)
	address.RawQuery = strings.Join(r.pairs[inQuery], "&")
	if cookies := r.pairs[inCookie]; cookies != nil {
		r.header.Set("Cookie", strings.Join(cookies, "; "))
	}
	return &message{op.route.method, &address, r.header, r.body}
}
