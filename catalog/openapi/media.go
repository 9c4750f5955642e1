package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/codemode/codemode/internal/wire/plain"
)

const (
	jsonType       = "application/json"
	jsonPatchType  = "application/json-patch+json"
	mergePatchType = "application/merge-patch+json"
	formType       = "application/x-www-form-urlencoded"
	multipartType  = "multipart/form-data"
	bytesType      = "application/octet-stream"
)

// A mediaKind is a family of media types, in order of preference.
type mediaKind uint8

const (
	jsonMedia mediaKind = iota
	formMedia
	multipartMedia
	textMedia
	otherMedia
)

func essence(mediaType string) string {
	name, _, _ := strings.Cut(mediaType, ";")
	return strings.ToLower(strings.TrimSpace(name))
}

func isMediaType(text string) bool {
	family, subtype, _ := strings.Cut(essence(text), "/")
	return isToken(family) && isToken(subtype) && checkVerbatim(inHeader, text) == nil
}

func kindOf(mediaType string) mediaKind {
	switch name := essence(mediaType); {
	case name == jsonType || name == "text/json" || strings.HasSuffix(name, "+json"):
		return jsonMedia
	case name == formType:
		return formMedia
	case name == multipartType:
		return multipartMedia
	case strings.HasPrefix(name, "text/") && name != "text/xml":
		return textMedia
	}
	return otherMedia
}

// concreteType picks a type within a range.
func concreteType(mediaType string) string {
	switch essence(mediaType) {
	case "*/*", "application/*", "application/*+json":
		return jsonType
	case "text/*":
		return "text/plain"
	}
	return mediaType
}

// intendedType mends the misspellings that published documents have.
func intendedType(mediaType string) string {
	switch name := essence(mediaType); {
	case !isMediaType(mediaType):
		return jsonType
	case path.Base(name) == path.Base(multipartType):
		return multipartType
	case path.Base(name) == path.Base(formType) && name != formType:
		return formType
	}
	return mediaType
}

// A media is one encoding of a body or a parameter.
type media struct {
	name   string // which may be a range if the kind is otherMedia
	kind   mediaKind
	schema *plain.Node
	takes  kindSet
	// lastResort marks a type, such as XML, that a script must write by hand although
	// the document gives it a structure.
	lastResort bool
	fields     map[string]formField
}

// isRaw reports whether values are sent as they are.
func (m *media) isRaw() bool { return m.kind >= textMedia }

// readContent returns the encodings that a "content" field offers, the best first.
func (op *operation) readContent(content *plain.Node) (offers []*media, err error) {
	fault := errors.New("it has no media type")
	for _, declared := range content.Members() {
		m, err := op.readMedia(&declared)
		if err != nil {
			fault = err
			continue
		}
		offers = append(offers, m)
		if m.kind == jsonMedia && m.takes == anyKind && strings.HasSuffix(essence(declared.Key), "/*") {
			offers = append(offers, binaryMedia(declared.Key))
		}
	}
	if offers == nil {
		return nil, fault
	}
	slices.SortStableFunc(offers, func(a, b *media) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.jsonRank(), b.jsonRank()))
	})
	return offers, nil
}

func (m *media) jsonRank() int {
	switch essence(m.name) {
	case jsonType:
		return -1
	case jsonPatchType:
		return 1
	}
	return 0
}

func (op *operation) readMedia(declared *plain.Node) (*media, error) {
	node, err := op.api.refs.Follow(declared)
	if err != nil {
		return nil, err
	}
	name, schema := intendedType(declared.Key), given(node, "schema")
	m := &media{name: concreteType(name), schema: schema, takes: op.api.kindsOf(schema)}
	m.kind = kindOf(m.name)
	shape, _ := op.api.refs.Follow(schema)
	isRange := strings.Contains(m.name, "*")
	switch {
	case m.kind == multipartMedia || m.kind == formMedia && m.takes.has(plain.Object):
		return m, op.readForm(m, node)
	case isBinary(shape):
		return binaryMedia(name), nil
	case m.kind == jsonMedia && !isRange:
		return m, nil
	}
	structured := !m.takes.has(plain.String)
	if isRange || !isText(m.name) {
		m = binaryMedia(name)
	} else if m.takes != stringKind {
		m = &media{name: m.name, kind: textMedia, schema: textBodySchema, takes: stringKind}
	}
	m.kind, m.lastResort = max(m.kind, textMedia), structured
	return m, nil
}

func binaryMedia(name string) *media {
	return &media{name: name, kind: otherMedia, schema: rawBodySchema, takes: stringKind | objectKind}
}

// encode returns a value in the media type, and the Content-Type to send with it.
func (m *media) encode(value *plain.Node) (content, contentType string, err error) {
	switch {
	case m.kind == jsonMedia:
		return string(value.AppendJSON(nil)), m.name, nil
	case m.isRaw():
		return m.encodeRaw(value)
	}
	return m.encodeForm(value)
}

func (m *media) encodeRaw(value *plain.Node) (content, contentType string, err error) {
	f, ok := asFile(value)
	switch {
	case !ok:
		return "", "", fmt.Errorf("%s takes a string or a Uint8Array", m.name)
	case f.contentType != "" && !m.covers(f.contentType):
		return "", "", cmp.Or(f.checkType(), fmt.Errorf("the type %.80q is not one that the operation takes, such as %s", f.contentType, m.name))
	case f.contentType != "" || !strings.Contains(m.name, "*"):
		return f.content(), cmp.Or(f.contentType, m.name), nil
	}
	if likely := f.likelyType(); m.covers(likely) {
		return f.content(), likely, nil
	}
	return f.content(), bytesType, nil
}

// covers reports whether a raw body may be labelled with a type. A range does not cover
// forms, in which many servers would read a field that overrides the method.
func (m *media) covers(contentType string) bool {
	offered, name := essence(m.name), essence(contentType)
	if offered == bytesType && name != bytesType {
		offered = "*/*"
	}
	inRange, _ := path.Match(offered, name)
	isForm := kindOf(name) == formMedia || kindOf(name) == multipartMedia
	return isMediaType(contentType) && (offered == name || inRange && !isForm)
}
