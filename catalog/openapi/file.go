package openapi

import (
	"encoding/base64"
	"fmt"
	"mime"
	"net/http"
	"path"

	"github.com/codemode/codemode/internal/wire/plain"
)

// The ways in which a script gives a part of a form, or a whole body, that is sent as it is.
var (
	filePartSchema = fileSchema(`"name", "data"`)
	rawBodySchema  = fileSchema(`"data"`)
	textBodySchema = mustParse(`{"type": "string"}`)
)

func fileSchema(required string) *plain.Node {
	const content = `{"type": "string", "format": "binary"}`
	return mustParse(`{"anyOf": [` + content + `, {
		"type": "object",
		"properties": {"name": {"type": "string"}, "type": {"type": "string"}, "data": ` + content + `},
		"required": [` + required + `],
		"additionalProperties": false}]}`)
}

// A file is content that is sent as it is.
type file struct {
	name, contentType string
	data              *plain.Node // text or bytes
}

// asFile reads a string, a Uint8Array or {name, type, data}.
func asFile(value *plain.Node) (f file, ok bool) {
	if value.Kind() == plain.String {
		return file{data: value}, true
	}
	for _, member := range value.Members() {
		if member.Kind() != plain.String || member.Key != "name" && member.Key != "type" && member.Key != "data" {
			return file{}, false
		}
	}
	f = file{value.Get("name").Text(), value.Get("type").Text(), value.Get("data")}
	return f, f.data != nil
}

func (f file) content() string {
	if !f.data.IsBytes() {
		return f.data.Text()
	}
	content, _ := base64.StdEncoding.DecodeString(f.data.Text()) // package plain wrote it
	return string(content)
}

func (f file) checkType() error {
	if f.contentType != "" && !isMediaType(f.contentType) {
		return fmt.Errorf(`the type %.80q is not a media type, such as "image/png"`, f.contentType)
	}
	return nil
}

// typeByName gives "" for an extension that is not known.
func (f file) typeByName() string { return mime.TypeByExtension(path.Ext(f.name)) }

// likelyType goes by the script's word, then the name, then the first bytes.
func (f file) likelyType() string {
	if f.contentType != "" {
		return f.contentType
	}
	if byName := f.typeByName(); byName != "" {
		return byName
	}
	return http.DetectContentType([]byte(f.content()))
}
