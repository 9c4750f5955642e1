package openapi

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/internal/schema"
	"github.com/codemode/codemode/internal/wire/plain"
)

// An operation is all that a call needs to make its request and read the reply.
type operation struct {
	api             *api
	route           *route
	base            *url.URL
	parameters      []*parameter
	body            *requestBody // nil without one
	credentials     []credential
	whyNoCredential string
	onlyReads       bool
	replies         replies
}

// tool returns the tool for an entry, or the reason that there can be none.
func (a *api) tool(e entry, r *route) (catalog.Member, error) {
	op, err := a.operation(e, r)
	if err != nil {
		return nil, err
	}
	spec := catalog.Spec{
		Name:        e.name,
		Description: e.description(),
		Effect:      catalog.Writes,
		Input:       a.schemas.Schema(op.inputSchema()),
		Output:      a.schemas.Schema(op.replies.schema),
		Handler:     op.call,
		Tag:         e.tag(),
		Envelope:    a.envelopeType(e),
	}
	if e.onlyReads() {
		spec.Effect = catalog.ReadOnly
	}
	if op.body.takesBytes() {
		spec.Format = boundary.CBOR // JSON cannot tell bytes from text
	}
	options := catalog.AdvisoryOutput
	if a.options.UncheckedReplies {
		options |= catalog.UncheckedOutput
	}
	if e.method == http.MethodPut || e.method == http.MethodDelete {
		options |= catalog.Idempotent
	}
	return catalog.Raw(spec, options), nil
}

// tag returns the first of the operation's tags, or "".
func (e entry) tag() string {
	if tags := e.node.Get("tags").Items(); len(tags) > 0 {
		return tags[0].Text()
	}
	return ""
}

func (a *api) operation(e entry, r *route) (op *operation, err error) {
	switch {
	case e.node.Kind() != plain.Object || e.node.Get("$ref") != nil:
		return nil, errors.New("an operation must be an object, and cannot be a $ref")
	case strings.EqualFold(e.method, http.MethodTrace) || strings.EqualFold(e.method, http.MethodConnect) || !isToken(e.method):
		return nil, errors.New("its method is not supported")
	case !strings.HasPrefix(e.path, "/"):
		return nil, errors.New("its path does not start with a slash")
	}
	op = &operation{api: a, route: r, onlyReads: e.onlyReads()}
	op.base, err = a.baseURL(e.servers(a.refs.Root))
	if err != nil {
		return nil, err
	}
	op.credentials, op.whyNoCredential = a.credentialsFor(e, op.base)
	op.body, err = op.readBody(e)
	if err != nil {
		return nil, err
	}
	if err := op.readParameters(e); err != nil {
		return nil, err
	}
	op.replies, err = a.readReplies(e)
	return op, err
}

const bodyField = "body"

// inputSchema refuses other fields, so that a mistyped one is not silently dropped.
func (op *operation) inputSchema() *plain.Node {
	var properties, required []plain.Node
	add := func(name string, f field, keywords ...plain.Node) {
		properties = append(properties, f.describedSchema(keywords...).Named(name))
		if f.required {
			required = append(required, plain.NewString(name))
		}
	}
	for _, p := range op.parameters {
		add(p.key, p.field, plain.NewBool(!p.required).Named(schema.NullIsAbsent))
	}
	if op.body != nil {
		add(bodyField, op.body.field)
	}
	return new(plain.NewObject(
		plain.NewString("object").Named("type"),
		plain.NewObject(properties...).Named("properties"),
		plain.NewArray(required...).Named("required"),
		plain.NewBool(false).Named("additionalProperties"),
	))
}

// A field is a parameter or a body, as a member of a tool's input.
type field struct {
	schema      *plain.Node
	description string
	required    bool
}

func (f field) describedSchema(keywords ...plain.Node) plain.Node {
	if f.description != "" {
		keywords = append(keywords, plain.NewString(f.description).Named("description"))
	}
	return withKeywords(f.schema, keywords...)
}
