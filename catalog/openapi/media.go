package openapi

import (
	"errors"
	"fmt"
	"strings"

	"github.com/codemode/codemode/internal/wire/plain"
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

func kindOf(mediaType string) mediaKind {
	switch name := essence(mediaType); {
	case name == "application/json" || name == "text/json" || strings.HasSuffix(name, "+json"):
		return jsonMedia
	case name == "application/x-www-form-urlencoded":
		return formMedia
	case name == "multipart/form-data":
		return multipartMedia
	case strings.HasPrefix(name, "text/") && name != "text/xml":
		return textMedia
	}
	return otherMedia
}

// A media is the encoding chosen for a body or a parameter.
type media struct {
	name   string
	kind   mediaKind
	schema *plain.Node
	fields map[string]formField // a form's Encoding objects
}

// chooseMedia picks the best of the encodings that a "content" field offers.
func (a *api) chooseMedia(content *plain.Node) (*media, error) {
	var best *media
	fault := errors.New("it has no media type")
	offers := content.Members()
	for i := range offers {
		m, err := a.readMedia(&offers[i])
		if err != nil {
			fault = err
		} else if best == nil || m.kind < best.kind || m.name == "application/json" {
			best = m
		}
	}
	if best == nil {
		return nil, fault
	}
	return best, nil
}

func (a *api) readMedia(offer *plain.Node) (*media, error) {
	node, err := a.refs.Follow(offer)
	if err != nil {
		return nil, err
	}
	m := &media{name: concreteType(offer.Key), schema: node.Get("schema")}
	m.kind = kindOf(m.name)
	shape, _ := a.refs.Follow(m.schema)
	isString := shape.Get("type").Text() == "string"
	switch {
	case checkVerbatim(inHeader, m.name) != nil || strings.Contains(m.name, "*"):
	case isBinary(shape):
		return nil, fmt.Errorf("binary data (%s) is not supported", offer.Key)
	case m.kind == jsonMedia:
		return m, nil
	case m.kind == formMedia || m.kind == multipartMedia:
		return m, a.readForm(m, node)
	case isString && essence(m.name) != "application/octet-stream" || m.kind == textMedia && shape.Get("type") == nil:
		m.kind = textMedia
		return m, nil
	}
	return nil, fmt.Errorf("the media type %q is not supported", offer.Key)
}

// concreteType picks a type within a range.
func concreteType(mediaType string) string {
	switch essence(mediaType) {
	case "*/*", "application/*", "application/*+json":
		return "application/json"
	case "text/*":
		return "text/plain"
	}
	return mediaType
}

// isBinary reports whether a schema stands for raw bytes: by its format in OpenAPI 3.0,
// and later by a media type with no encoding.
func isBinary(schema *plain.Node) bool {
	mediaType := schema.Get("contentMediaType").Text()
	return schema.Get("format").Text() == "binary" ||
		mediaType != "" && kindOf(mediaType) == otherMedia && schema.Get("contentEncoding") == nil
}

// encode returns a value in the media type, and the Content-Type to send with it.
func (m *media) encode(value *plain.Node) (text, contentType string, err error) {
	switch {
	case m.kind == jsonMedia:
		return string(value.AppendJSON(nil)), m.name, nil
	case m.kind == textMedia && value.Kind() == plain.String:
		return value.Text(), m.name, nil
	case m.kind == textMedia:
		return "", "", fmt.Errorf("%s takes a string", m.name)
	case value.Kind() != plain.Object:
		return "", "", errors.New("a form takes an object")
	case m.kind == formMedia:
		text, err = m.encodeForm(value)
		return text, m.name, err
	}
	return m.encodeMultipart(value)
}

type requestBody struct {
	field
	media *media
}

func (a *api) readBody(declared *plain.Node) (*requestBody, error) {
	node, err := a.refs.Follow(declared)
	if err != nil {
		return nil, fmt.Errorf("its body: %w", err)
	}
	if len(node.Get("content").Members()) == 0 {
		return nil, nil
	}
	m, err := a.chooseMedia(node.Get("content"))
	if err != nil {
		return nil, fmt.Errorf("its body: %w", err)
	}
	return &requestBody{field{m.schema, node.Get("description"), node.Get("required").IsTrue()}, m}, nil
}
