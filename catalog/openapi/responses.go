package openapi

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/codemode/codemode/internal/wire/plain"
)

// replies is what the document says that an operation gives on success.
type replies struct {
	accept   string
	wantJSON bool
	schema   *plain.Node // nil unless every success has one
}

func (a *api) readReplies(e entry) (replies, error) {
	var types []string
	var schemas []plain.Node
	complete := e.method != http.MethodHead
	for _, declared := range e.node.Get("responses").Members() {
		switch status := declared.Key; {
		case status == "204" || status == "205":
			schemas = append(schemas, plain.NewObject(plain.NewString("null").Named("type")))
		case status == "302" || status == "303": // they lead to something else
			complete = false
		case strings.HasPrefix(status, "2"):
			response, _ := a.refs.Follow(&declared)
			offered, schema := a.readResponse(response)
			types = append(types, offered...)
			if schema == nil {
				complete = false
			} else {
				schemas = append(schemas, *schema)
			}
		}
	}
	r, err := acceptable(types)
	if complete && schemas != nil {
		r.schema = anyOf(schemas...)
	}
	return r, err
}

// readResponse returns the media types to ask for, which is JSON alone if that is on
// offer, and then also its schema.
func (a *api) readResponse(response *plain.Node) (types []string, schema *plain.Node) {
	var chosen *plain.Node
	for _, offer := range response.Get("content").Members() {
		types = append(types, offer.Key)
		if kindOf(offer.Key) == jsonMedia && chosen == nil || essence(offer.Key) == jsonType {
			chosen = &offer
		}
	}
	if chosen == nil {
		return types, nil
	}
	node, _ := a.refs.Follow(chosen)
	return []string{concreteType(chosen.Key)}, given(node, "schema")
}

func acceptable(types []string) (replies, error) {
	slices.Sort(types)
	finite := slices.DeleteFunc(slices.Compact(slices.Clone(types)), func(t string) bool {
		return essence(t) == "text/event-stream" || checkVerbatim(inHeader, t) != nil
	})
	switch {
	case len(types) == 0:
		return replies{accept: "application/json, */*;q=0.5"}, nil
	case len(finite) == 0:
		return replies{}, errors.New("it replies with a stream of events, which is not supported")
	}
	wantJSON := !slices.ContainsFunc(finite, func(t string) bool { return kindOf(t) != jsonMedia })
	return replies{accept: strings.Join(finite, ", "), wantJSON: wantJSON}, nil
}
