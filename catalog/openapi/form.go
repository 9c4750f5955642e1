package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/textproto"
	"net/url"
	"slices"
	"strings"

	"github.com/codemode/codemode/internal/wire/plain"
)

// loneFileName names the part of a file that is given as a whole multipart body.
const loneFileName = "file"

// A formWriter writes the fields of a form, as pairs or, if it has parts, as those.
type formWriter struct {
	styleWriter
	pairs []string
	parts *multipart.Writer // into memory, which cannot fail
}

// encodeForm makes a multipart form if the media type says so, or if there is a file to send.
func (m *media) encodeForm(form *plain.Node) (content, contentType string, err error) {
	if _, isFile := asFile(form); isFile && m.schema == anyPartsSchema {
		form = new(plain.NewObject(form.Named(loneFileName)))
	}
	if form.Kind() != plain.Object {
		return "", "", errors.New("a form takes an object")
	}
	var w formWriter
	var out strings.Builder
	if m.kind == multipartMedia || m.holdsFiles(form) {
		w.parts = multipart.NewWriter(&out)
	}
	for _, member := range form.Members() {
		w.field(m.fields[member.Key], &member)
		if w.err != nil {
			return "", "", fmt.Errorf("the form field %.80q: %w", member.Key, w.err)
		}
	}
	if w.parts == nil {
		return strings.Join(w.pairs, "&"), m.name, nil
	}
	w.parts.Close()
	return out.String(), w.parts.FormDataContentType(), nil
}

// holdsFiles reports whether a form has a file in a field that is declared to take one.
func (m *media) holdsFiles(form *plain.Node) bool {
	return slices.ContainsFunc(form.Members(), func(member plain.Node) bool {
		f := m.fields[member.Key]
		return f.role >= fileOrTextField && slices.ContainsFunc(itemsOf(&member), f.isFile)
	})
}

// itemsOf takes a value that is not an array as its only item.
func itemsOf(value *plain.Node) []plain.Node {
	if value.Kind() == plain.Array {
		return value.Items()
	}
	return []plain.Node{*value}
}

func (f formField) isFile(value plain.Node) bool {
	upload, ok := asFile(&value)
	if !ok || f.role == base64Field {
		return false
	}
	return f.role == fileField || upload.data.IsBytes() || upload.name != "" && f.role != typedField
}

func (w *formWriter) field(f formField, member *plain.Node) {
	items := itemsOf(member)
	asJSON := kindOf(f.contentType) == jsonMedia
	switch {
	case w.parts != nil && member.Kind() == plain.Null && !asJSON:
		return // a part cannot say null, and an empty one is an empty string
	case w.parts != nil && slices.ContainsFunc(items, f.isFile):
	case f.style != nil:
		w.addPairs(w.write(f.style, member.Key, member))
		return
	case w.parts == nil && !asJSON && f.role != untypedField && slices.ContainsFunc(items, isContainer):
		w.addPairs(w.write(&bracketStyle, member.Key, member))
		return
	}
	for i := 0; i < len(items) && w.spend(member.Key); i++ {
		switch item := items[i]; {
		case w.parts != nil && f.isFile(item):
			w.addFile(member.Key, &item, f.contentType)
		case asJSON || isContainer(item):
			w.add(member.Key, string(item.AppendJSON(nil)), cmp.Or(f.contentType, jsonType))
		case item.Kind() == plain.Null:
			w.add(member.Key, "", f.contentType)
		default:
			w.add(member.Key, item.Text(), f.contentType)
		}
	}
}

// addPairs takes what a style wrote, which is percent-encoded.
func (w *formWriter) addPairs(pairs []string) {
	if w.parts == nil {
		w.pairs = append(w.pairs, pairs...)
		return
	}
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		w.add(decode(name), decode(value), "")
	}
}

func (w *formWriter) add(name, text, contentType string) {
	if w.parts == nil {
		w.pairs = append(w.pairs, url.QueryEscape(name)+"="+url.QueryEscape(text))
	} else {
		w.addPart("name="+quoteName(name), contentType, text)
	}
}

func (w *formWriter) addFile(name string, value *plain.Node, declaredType string) {
	f, _ := asFile(value)
	w.err = cmp.Or(w.err, f.checkType())
	names := "name=" + quoteName(name) + "; filename=" + quoteName(cmp.Or(f.name, name))
	if declaredType == bytesType {
		declaredType = ""
	}
	w.addPart(names, cmp.Or(f.contentType, declaredType, f.typeByName(), bytesType), f.content())
}

func (w *formWriter) addPart(names, contentType, content string) {
	header := textproto.MIMEHeader{"Content-Disposition": {"form-data; " + names}}
	if contentType != "" {
		header.Set("Content-Type", contentType)
	}
	part, _ := w.parts.CreatePart(header)
	io.WriteString(part, content)
}

var nameEscapes = strings.NewReplacer(`"`, "%22", `\`, "%5C", "\r", "%0D", "\n", "%0A", "\x00", "%00")

// quoteName quotes the name of a field or a file as browsers do.
func quoteName(name string) string { return `"` + nameEscapes.Replace(name) + `"` }
