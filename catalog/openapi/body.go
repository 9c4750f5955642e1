package openapi

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/codemode/codemode/catalog/internal/schema"
	"github.com/codemode/codemode/internal/wire/plain"
)

// jsonPatchSchema stands in where a document gives every kind of patch one schema, as Kubernetes does.
var jsonPatchSchema = mustParse(`{"type": "array", "items": {
	"type": "object",
	"properties": {
		"op": {"enum": ["add", "remove", "replace", "move", "copy", "test"]},
		"path": {"type": "string"}, "value": {}, "from": {"type": "string"}},
	"required": ["op", "path"]}}`)

// A requestBody has the media types that a value may pick, the best first.
type requestBody struct {
	field
	offers []*media
}

// readBody returns nil for an operation that takes no body.
func (op *operation) readBody(e entry) (*requestBody, error) {
	node, err := op.api.refs.Follow(e.node.Get("requestBody"))
	required := node.Get("required").IsTrue()
	switch {
	case e.onlyReads() && !required: // HTTP gives it no meaning, and generators add one to every operation
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("its body: %w", err)
	case len(node.Get("content").Members()) == 0:
		return nil, nil
	}
	offers, err := op.readContent(node.Get("content"))
	if err != nil {
		return nil, fmt.Errorf("its body: %w", err)
	}
	if e.method == http.MethodPatch || essence(offers[0].name) != jsonType {
		offers = patchesFirst(offers)
	}
	b := &requestBody{field: field{description: given(node, "description").Text(), required: required}, offers: reachable(offers)}
	b.describe()
	return b, nil
}

// patchesFirst makes an array a JSON Patch and an object a merge patch, where those are on offer.
func patchesFirst(offers []*media) []*media {
	var patches []*media
	for _, m := range offers {
		switch name := essence(m.name); {
		case m.kind != jsonMedia:
		case name == mergePatchType:
			m.schema = new(withKeywords(m.schema, plain.NewBool(true).Named(schema.MergePatch)))
			patches = append(patches, m)
		case name == jsonPatchType:
			patch := &media{name: m.name, schema: m.schema, takes: arrayKind}
			if m.takes != arrayKind {
				patch.schema = jsonPatchSchema
			}
			patches = slices.Insert(patches, 0, patch)
		}
	}
	return append(patches, offers...)
}

// reachable leaves out the offers that take nothing that a better one does not.
func reachable(offers []*media) (kept []*media) {
	var taken kindSet
	for _, m := range offers {
		if m.lastResort && kept != nil && !kept[0].lastResort {
			continue
		}
		firstWithFiles := m.hasFileFields() && !slices.ContainsFunc(kept, (*media).hasFileFields)
		if m.takes&^taken != 0 || m.kind == otherMedia || firstWithFiles {
			kept, taken = append(kept, m), taken|m.takes
		}
	}
	return kept
}

// describe sets the schema of the body, and says which types are sent as they are.
func (b *requestBody) describe() {
	var schemas []plain.Node
	var rawTypes []string
	for i, m := range b.offers {
		if !slices.ContainsFunc(b.offers[:i], func(better *media) bool { return better.schema == m.schema }) {
			schemas = append(schemas, *cmp.Or(m.schema, new(plain.NewObject())))
		}
		if m.isRaw() {
			rawTypes = append(rawTypes, m.name)
		}
	}
	b.schema = anyOf(schemas...)
	if rawTypes != nil {
		b.description = strings.TrimSpace("Text or bytes are sent as " + strings.Join(rawTypes, " or ") + ". " + b.description)
	}
}

// takesBytes reports whether a Uint8Array in the body may be sent as bytes, not as base64.
func (b *requestBody) takesBytes() bool {
	return b != nil && slices.ContainsFunc(b.offers, func(m *media) bool { return m.kind >= multipartMedia || m.hasFileFields() })
}

// pick returns the media type that a value is meant for.
func (b *requestBody) pick(value *plain.Node) *media {
	best := cmp.Or(
		b.first(func(m *media) bool { return m.holdsFiles(value) }),
		b.first(func(m *media) bool { return m.takes.has(value.Kind()) }),
		b.offers[0])
	f, isFile := asFile(value)
	raw := b.first((*media).isRaw)
	if !isFile || raw == nil || !best.isRaw() && !f.data.IsBytes() {
		return best
	}
	likely := f.likelyType()
	return cmp.Or(
		b.first(func(m *media) bool { return m.isRaw() && essence(m.name) == essence(likely) }),
		b.first(func(m *media) bool { return m.isRaw() && m.covers(likely) }),
		raw)
}

func (b *requestBody) first(fits func(*media) bool) *media {
	if i := slices.IndexFunc(b.offers, fits); i >= 0 {
		return b.offers[i]
	}
	return nil
}
