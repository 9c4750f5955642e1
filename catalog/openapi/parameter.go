package openapi

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/codemode/codemode/internal/wire/plain"
)

// A location is the part of a request that a value goes in.
type location string

const (
	inPath        location = "path"
	inQuery       location = "query"
	inQueryString location = "querystring" // the whole query, as one value
	inHeader      location = "header"
	inCookie      location = "cookie"
)

// A slot is one named place in a request.
type slot struct {
	in   location
	name string
}

func (s slot) normalized() slot {
	if s.in == inHeader {
		s.name = strings.ToLower(s.name)
	}
	return s
}

type parameter struct {
	slot
	field
	key   string // its name in the input
	style style
	media *media // if it has "content" in place of a style
}

func (op *operation) readParameters(e entry) error {
	index := map[slot]int{}
	for _, owner := range []*plain.Node{e.item, e.node} { // the second overrides the first
		declared := owner.Get("parameters").Items()
		for i := range declared {
			p, err := op.readParameter(&declared[i])
			if err != nil {
				return err
			}
			if at, overrides := index[p.normalized()]; overrides {
				op.parameters[at] = p
			} else if op.scriptMaySet(p.normalized()) {
				index[p.normalized()] = len(op.parameters)
				op.parameters = append(op.parameters, p)
			}
		}
	}
	for _, name := range op.route.variables() {
		if _, declared := index[slot{inPath, name}]; !declared {
			return fmt.Errorf("the path parameter %q is not declared", name)
		}
	}
	op.assignKeys()
	return nil
}

// scriptMaySet leaves out the host's slots, the headers that the specification says
// to ignore, and those that would change how a request is framed or routed.
func (op *operation) scriptMaySet(s slot) bool {
	if s.name == "" { // an empty row, exported from an API client
		return false
	}
	switch s.in {
	case inPath:
		return slices.Contains(op.route.variables(), s.name)
	case inHeader:
		switch s.name {
		case "accept", "content-type", "authorization",
			"accept-encoding", "connection", "content-length", "cookie", "host", "te", "trailer", "transfer-encoding", "upgrade",
			"x-http-method", "x-http-method-override", "x-method-override":
			return false
		}
		for name := range op.api.options.Headers {
			if strings.EqualFold(name, s.name) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(op.credentials, func(c credential) bool { return c.normalized() == s })
}

// assignKeys names each parameter after itself or, if another field has that name
// too, after its location as well: query_id.
func (op *operation) assignKeys() {
	uses := map[string]int{}
	if op.body != nil {
		uses[bodyField]++
	}
	for _, p := range op.parameters {
		uses[p.name]++
	}
	for _, p := range op.parameters {
		p.key = p.name
		if uses[p.name] > 1 {
			for uses[p.key] > 0 {
				p.key = string(p.in) + "_" + p.key
			}
			uses[p.key]++
		}
	}
}

func (op *operation) readParameter(declared *plain.Node) (*parameter, error) {
	node, err := op.api.refs.Follow(declared)
	if err != nil {
		return nil, fmt.Errorf("a parameter: %w", err)
	}
	p := &parameter{slot: slot{location(node.Get("in").Text()), node.Get("name").Text()}}
	p.field = field{schema: given(node, "schema"), description: given(node, "description").Text()}
	suppliedByHost := p.isIdempotencyKey() || op.repeatsCredential(p.name, p.description)
	p.required = p.in == inPath || node.Get("required").IsTrue() && !suppliedByHost
	if err := op.readSerialization(p, node); err != nil {
		return nil, fmt.Errorf("the parameter %q: %w", p.name, err)
	}
	return p, nil
}

func (op *operation) readSerialization(p *parameter, node *plain.Node) (err error) {
	if p.name != "" && (p.in == inHeader || p.in == inCookie) && !isToken(p.name) {
		return errors.New("its name is not valid")
	}
	if content := given(node, "content"); content != nil || p.in == inQueryString {
		offers, err := op.readContent(content)
		if err != nil {
			return err
		}
		p.media = offers[0]
		if p.media.kind == multipartMedia || p.media.hasFileFields() {
			return errors.New("a parameter cannot be multipart")
		}
		p.schema, node = p.media.schema, nil
		if p.in == inQueryString {
			return nil
		}
	}
	p.style, err = readStyle(p.in, node)
	return err
}

// serialize returns the value as it goes on the wire: the text of a path variable
// or of a header, or else the pairs for a query or for cookies.
func (p *parameter) serialize(value *plain.Node) ([]string, error) {
	if p.media != nil {
		text, _, err := p.media.encode(value)
		switch {
		case err != nil:
			return nil, err
		case p.in == inQueryString && p.media.kind == formMedia:
			return []string{text}, nil
		case p.in == inQueryString:
			return []string{percentEncode(text, "")}, nil
		}
		value = new(plain.NewString(text))
	}
	var w styleWriter
	parts := w.write(&p.style, p.name, new(withoutNulls(*value)))
	return parts, w.err
}

// isToken reports whether s can be the name of an HTTP method, header or cookie.
func isToken(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(c rune) bool {
		return c <= ' ' || c > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, c)
	})
}
