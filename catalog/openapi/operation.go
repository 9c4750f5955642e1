package openapi

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/internal/remote"
	"github.com/codemode/codemode/internal/wire/plain"
)

// An operation is all that a call needs to make its request and read the reply.
type operation struct {
	api         *api
	route       *route
	base        *url.URL
	parameters  []*parameter
	body        *requestBody // nil without one
	credentials []credential
	// unmet names the security schemes that the host gave no credentials for.
	unmet   []string
	replies replies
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
	}
	if e.onlyReads() {
		spec.Effect = catalog.ReadOnly
	}
	if a.options.UncheckedReplies {
		return catalog.Raw(spec, catalog.UncheckedOutput), nil
	}
	return catalog.Raw(spec), nil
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
	op = &operation{api: a, route: r}
	op.base, err = a.baseURL(e.servers(a.refs.Root))
	if err != nil {
		return nil, err
	}
	if a.home != nil && remote.SameOrigin(op.base, a.home) {
		op.credentials, op.unmet = a.security.choose(cmp.Or(e.node.Get("security"), a.refs.Root.Get("security")))
	}
	if body := e.node.Get("requestBody"); body != nil && !e.onlyReads() { // HTTP gives a body no meaning there
		op.body, err = a.readBody(body)
		if err != nil {
			return nil, err
		}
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
	add := func(name string, f field) {
		properties = append(properties, f.describedSchema().Named(name))
		if f.required {
			required = append(required, plain.NewString(name))
		}
	}
	for _, p := range op.parameters {
		add(p.key, p.field)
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
	description *plain.Node
	required    bool
}

func (f field) describedSchema() plain.Node {
	keywords := f.schema.Members()
	if f.description != nil {
		keywords = append(slices.Clip(keywords), *f.description)
	}
	return plain.NewObject(keywords...)
}
