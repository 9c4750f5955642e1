package openapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/codemode/codemode/catalog/internal/schema"
	"github.com/codemode/codemode/internal/wire/plain"
)

// A fieldRole is what a form's schema says that a field holds.
type fieldRole uint8

const (
	undeclaredField fieldRole = iota
	untypedField              // any JSON, which is how Twilio declares a field that holds JSON text
	typedField
	base64Field
	fileOrTextField // a string stays text
	fileField       // a string is the content of a file
)

// A formField says how one field of a form is written.
type formField struct {
	role        fieldRole
	style       *style // nil unless the document gives one
	contentType string
}

// anyPartsSchema is for a multipart body whose parts the document does not name.
var anyPartsSchema = anyOf(*filePartSchema, *mustParse(`{"type": "object"}`))

// readForm reads the fields of a form, and lets its schema take files.
func (op *operation) readForm(m *media, node *plain.Node) error {
	if !m.takes.has(plain.Object) {
		m.schema, m.takes = anyPartsSchema, stringKind|objectKind
		m.fields = map[string]formField{loneFileName: {role: fileField}}
		return nil
	}
	m.fields, m.takes = map[string]formField{}, objectKind
	var suppliedByHost []string
	for _, part := range op.api.parts(m.schema) {
		for _, property := range part.Get("properties").Members() {
			role := op.api.roleOf(&property, m.kind)
			m.fields[property.Key] = formField{role: max(role, m.fields[property.Key].role)}
			if op.repeatsCredential(property.Key, property.Get("description").Text()) {
				suppliedByHost = append(suppliedByHost, property.Key)
			}
		}
	}
	for _, encoding := range node.Get("encoding").Members() {
		if err := op.api.readEncoding(m, &encoding); err != nil {
			return fmt.Errorf("the form field %q: %w", encoding.Key, err)
		}
	}
	if m.schema != nil && (m.hasFileFields() || suppliedByHost != nil) {
		m.schema = op.api.rewrite(m.schema, func(keyword plain.Node) plain.Node {
			switch keyword.Key {
			case "properties":
				return op.api.acceptFiles(&keyword, m.fields)
			case "required":
				isSupplied := func(name plain.Node) bool { return slices.Contains(suppliedByHost, name.Text()) }
				return plain.NewArray(slices.DeleteFunc(slices.Clone(keyword.Items()), isSupplied)...)
			}
			return keyword
		})
	}
	return nil
}

func (a *api) roleOf(property *plain.Node, kind mediaKind) fieldRole {
	var binary, base64 bool
	var others kindSet
	for _, part := range a.parts(property) {
		switch items := a.parts(part.Get("items")); {
		case isBinary(part) || slices.ContainsFunc(items, isBinary):
			binary = true
		case isBase64(part) || slices.ContainsFunc(items, isBase64):
			base64 = true
		default:
			others |= ownKinds(part)
		}
	}
	// Stripe and Slack declare their uploads as plain strings.
	soundsLikeFile := kind == multipartMedia && (property.Key == "file" || property.Key == "files") ||
		strings.Contains(property.Get("description").Text(), multipartType)
	switch {
	case binary && others == 0:
		return fileField
	case base64:
		return base64Field
	case binary || soundsLikeFile && others&(stringKind|arrayKind) != 0:
		return fileOrTextField
	case others == 0:
		return untypedField
	}
	return typedField
}

func (a *api) readEncoding(m *media, encoding *plain.Node) error {
	f := m.fields[encoding.Key]
	// OpenAPI 3.0 ignores styles in multipart forms, but Stripe's uploads need deepObject.
	ignored := m.kind == multipartMedia && strings.HasPrefix(a.refs.Root.Get("openapi").Text(), "3.0") &&
		encoding.Get("style").Text() != "deepObject"
	if !ignored && cmp.Or(given(encoding, "style"), given(encoding, "explode"), given(encoding, "allowReserved")) != nil {
		s, err := readStyle(inQuery, encoding)
		if err != nil {
			return err
		}
		if m.kind == multipartMedia {
			s.reserved = ""
		}
		f.style = &s
	}
	if types := encoding.Get("contentType").Text(); f.style == nil || f.role >= fileOrTextField {
		first, _, _ := strings.Cut(types, ",")
		if f.role < fileOrTextField {
			first = concreteType(first)
		}
		if isMediaType(first) && m.kind == multipartMedia && kindOf(first) == otherMedia && f.role != base64Field {
			f.role = fileField
		}
		if isMediaType(first) && !strings.Contains(first, "*") {
			f.contentType = first
		}
	}
	m.fields[encoding.Key] = f
	return nil
}

// acceptFiles returns the properties of a form, with those that hold files taking each way to give one.
func (a *api) acceptFiles(declared *plain.Node, fields map[string]formField) plain.Node {
	properties := slices.Clone(declared.Members())
	for i, property := range properties {
		role, kinds := fields[property.Key].role, a.kindsOf(&property)
		if role < fileOrTextField {
			continue
		}
		var ways []plain.Node
		if kinds != arrayKind {
			ways = append(ways, *filePartSchema)
		}
		if kinds.has(plain.Array) {
			ways = append(ways, plain.NewObject(plain.NewString("array").Named("type"), filePartSchema.Named("items")))
		}
		if role == fileOrTextField {
			ways = append(ways, property)
		}
		shape, _ := a.refs.Follow(&property)
		keywords := []plain.Node{plain.NewBool(true).Named(schema.NullIsAbsent)}
		for _, annotation := range []string{"description", "readOnly"} {
			if value := cmp.Or(given(&property, annotation), given(shape, annotation)); value != nil {
				keywords = append(keywords, *value)
			}
		}
		properties[i] = withKeywords(anyOf(ways...), keywords...).Named(property.Key)
	}
	return plain.NewObject(properties...)
}

func (m *media) hasFileFields() bool {
	for _, f := range m.fields {
		if f.role >= fileOrTextField {
			return true
		}
	}
	return false
}
