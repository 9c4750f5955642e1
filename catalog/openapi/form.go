package openapi

import (
	"cmp"
	"fmt"
	"io"
	"mime/multipart"
	"net/textproto"
	"net/url"
	"strings"

	"github.com/codemode/codemode/internal/wire/plain"
)

// A formField is written in a style or, without one, as text or JSON.
type formField struct {
	style       *style
	contentType string
}

func (a *api) readForm(m *media, node *plain.Node) error {
	if name := a.fileField(m.schema, map[*plain.Node]bool{}); name != "" {
		return fmt.Errorf("the form field %q is a file upload, which is not supported", name)
	}
	// OpenAPI 3.0 ignores styles in multipart forms.
	styled := m.kind == formMedia || !strings.HasPrefix(a.refs.Root.Get("openapi").Text(), "3.0")
	m.fields = map[string]formField{}
	for _, encoding := range node.Get("encoding").Members() {
		contentType, _, _ := strings.Cut(encoding.Get("contentType").Text(), ",")
		f := formField{contentType: concreteType(contentType)}
		if styled && (encoding.Get("style") != nil || encoding.Get("explode") != nil || encoding.Get("allowReserved") != nil) {
			s, err := readStyle(inQuery, &encoding)
			if err != nil {
				return fmt.Errorf("the form field %q: %w", encoding.Key, err)
			}
			if m.kind == multipartMedia {
				s.reserved = ""
			}
			f = formField{style: &s}
		} else if kind := kindOf(f.contentType); contentType != "" && kind != jsonMedia && kind != textMedia || checkVerbatim(inHeader, contentType) != nil {
			return fmt.Errorf("the form field %q is %q, which is not supported", encoding.Key, contentType)
		}
		m.fields[encoding.Key] = f
	}
	return nil
}

// fileField returns the name of a property of a form's schema that holds a file.
func (a *api) fileField(schema *plain.Node, seen map[*plain.Node]bool) string {
	const maxSchemas = 1000
	schema, _ = a.refs.Follow(schema)
	if seen[schema] || len(seen) == maxSchemas {
		return ""
	}
	seen[schema] = true
	for _, property := range schema.Get("properties").Members() {
		shape, _ := a.refs.Follow(&property)
		if items, _ := a.refs.Follow(shape.Get("items")); isBinary(shape) || isBinary(items) {
			return property.Key
		}
	}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		branches := schema.Get(keyword).Items()
		for i := range branches {
			if name := a.fileField(&branches[i], seen); name != "" {
				return name
			}
		}
	}
	return ""
}

// A formEntry is one name and value of a form.
type formEntry struct {
	encoded     string // name=value, percent-encoded
	contentType string
}

func (m *media) formEntries(form *plain.Node) (entries []formEntry, err error) {
	for _, member := range form.Members() {
		f := m.fields[member.Key]
		if f.style == nil {
			entries = append(entries, f.entries(&member)...)
			continue
		}
		pairs, err := f.style.serialize(member.Key, &member)
		if err != nil {
			return nil, fmt.Errorf("the form field %q: %w", member.Key, err)
		}
		for _, pair := range pairs {
			entries = append(entries, formEntry{encoded: pair})
		}
	}
	return entries, nil
}

// entries writes a field without a style: an entry for each item of an array, as
// text if it is a scalar and otherwise as JSON.
func (f formField) entries(member *plain.Node) (entries []formEntry) {
	items := member.Items()
	if member.Kind() != plain.Array {
		items = []plain.Node{*member}
	}
	for _, item := range items {
		text, contentType := item.Text(), f.contentType
		if kind := item.Kind(); kindOf(contentType) == jsonMedia || kind == plain.Array || kind == plain.Object {
			text, contentType = string(item.AppendJSON(nil)), cmp.Or(contentType, "application/json")
		} else if kind == plain.Null {
			text = ""
		}
		entries = append(entries, formEntry{url.QueryEscape(member.Key) + "=" + url.QueryEscape(text), contentType})
	}
	return entries
}

func (m *media) encodeForm(form *plain.Node) (string, error) {
	entries, err := m.formEntries(form)
	pairs := make([]string, len(entries))
	for i, entry := range entries {
		pairs[i] = entry.encoded
	}
	return strings.Join(pairs, "&"), err
}

func (m *media) encodeMultipart(form *plain.Node) (text, contentType string, err error) {
	entries, err := m.formEntries(form)
	if err != nil {
		return "", "", err
	}
	var out strings.Builder // writing to it cannot fail
	parts := multipart.NewWriter(&out)
	for _, entry := range entries {
		name, value, _ := strings.Cut(entry.encoded, "=")
		name, _ = url.QueryUnescape(name)
		value, _ = url.QueryUnescape(value)
		// Names are quoted as browsers quote them.
		name = strings.NewReplacer(`"`, "%22", `\`, "%5C", "\r", "%0D", "\n", "%0A").Replace(name)
		header := textproto.MIMEHeader{"Content-Disposition": {`form-data; name="` + name + `"`}}
		if entry.contentType != "" {
			header.Set("Content-Type", entry.contentType)
		}
		part, _ := parts.CreatePart(header)
		io.WriteString(part, value)
	}
	parts.Close()
	return out.String(), parts.FormDataContentType(), nil
}
