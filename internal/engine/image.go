package engine

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/interp/value"
)

// The caps on the images of one result.
const (
	maxImages     = 32
	maxImageBytes = 20 << 20
)

var (
	keyImageURL = value.StaticKey("image_url")
	keyType     = value.StaticKey("type")
	keyURI      = value.StaticKey("uri")
	keyURL      = value.StaticKey("url")
	keyData     = value.StaticKey("data")
)

// image adds a picture to the output. It takes bytes, a data URL, {image_url} or an MCP image block.
func image(e *execution, args value.Args) value.Value {
	data := imageBytes(e.r, args.At(0))
	e.timeline.beforeOutput()
	if err := e.addImage(data); err != nil {
		e.r.ThrowTypeError("image: %v", err)
	}
	return value.Undefined
}

// imageBytes returns a copy that the script cannot change.
func imageBytes(r *value.Run, v value.Value) []byte {
	if data, ok := value.DataOf[value.Convertible](v); ok {
		v = data.PlainData(r)
	}
	if o := v.Object(); o != nil && o.Regular() { // a File, or a block with bytes
		if own, _ := r.GetOwn(o, keyData); own.Value.Bytes() != nil {
			v = own.Value
		}
	}
	if b := v.Bytes(); b != nil {
		r.Alloc(len(b.Data))
		return bytes.Clone(b.Data)
	}
	encoded, ok := imageBase64(r, v)
	if !ok {
		r.ThrowTypeError(`image takes bytes, a base64 data URL, {image_url} with one, or an MCP block {type: "image", data, mimeType}; it fetches nothing`)
	}
	data, err := decodeBase64(r, encoded)
	if err != nil {
		r.ThrowTypeError("image: %v", err)
	}
	return data
}

func decodeBase64(r *value.Run, encoded string) ([]byte, error) {
	r.Step(len(encoded) / 4)
	r.Alloc(base64.RawStdEncoding.DecodedLen(len(encoded)))
	return base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "=\r\n"))
}

// showImages adds the image blocks in the script's value to the output, and keeps their
// base64 out of the text that the model reads.
func (e *execution) showImages(plain value.Value) {
	if !bytes.Contains(e.valueJSON, []byte(`"type":"image"`)) && !bytes.Contains(e.valueJSON, []byte(`"mimeType":"image/`)) {
		return
	}
	r, found := e.r, false
	shown := writeJSON(r, plain, func(holder *value.Object, key, v value.Value) value.Value {
		v = bytesAsBase64(r, v)
		if !v.IsString() || !holdsImage(r, holder, key) {
			return v
		}
		data, err := decodeBase64(r, r.UTF8(v.Str()))
		if err != nil || imageType(data) == "" {
			return v
		}
		found = true
		if err := e.addImage(data); err != nil {
			return r.NewString("[left out: " + err.Error() + "]").Value()
		}
		return r.NewString("[shown as an image]").Value()
	})
	if found {
		e.result.Display.Value = string(shown)
	}
}

// holdsImage reports whether a property is where a block has its picture: in MCP's image or
// embedded resource, or in the source of an image of the Messages API.
func holdsImage(r *value.Run, holder *value.Object, key value.Value) bool {
	if isText(key, "data") {
		kind := r.Get(holder, keyType)
		return isText(kind, "image") || isText(kind, "base64")
	}
	return isText(key, "blob") && r.Has(holder, keyURI)
}

func isText(v value.Value, text string) bool { return v.IsString() && v.Str().Is(text) }

func imageBase64(r *value.Run, v value.Value) (string, bool) {
	if o := v.Object(); o != nil {
		if data := r.Get(o, keyData); data.IsString() {
			return r.UTF8(data.Str()), true
		}
		v = r.Get(o, keyImageURL)
		if v.IsObject() {
			v = r.Get(v.Object(), keyURL)
		}
	}
	if !v.IsString() {
		return "", false
	}
	r.Step(v.Str().Len() / 32)
	header, encoded, found := strings.Cut(r.UTF8(v.Str()), ",")
	return encoded, found && strings.HasPrefix(header, "data:") && strings.HasSuffix(header, ";base64")
}

// addImages takes the images that a tool attached to its reply.
func (e *execution) addImages(images []boundary.Image) {
	for _, image := range images {
		if err := e.addImage(image.Bytes); err != nil {
			e.warnings.Add(fmt.Sprintf("An image from a tool was left out: %v.", err))
		}
	}
}

// addImage goes by the content and not by a declared type, as a model API refuses a
// whole request over one mislabelled image. The same image is added only once.
func (e *execution) addImage(data []byte) error {
	mimeType := imageType(data)
	if mimeType == "" {
		return fmt.Errorf("its %d bytes are not a PNG, JPEG, GIF or WebP image", len(data))
	}
	total := len(data)
	for _, earlier := range e.result.Images {
		e.r.Step(1 + min(len(data), len(earlier.Bytes))/64)
		if string(earlier.Bytes) == string(data) {
			return nil
		}
		total += len(earlier.Bytes)
	}
	if len(e.result.Images) == maxImages || total > maxImageBytes {
		return fmt.Errorf("a result holds at most %d images, of %d bytes in all", maxImages, maxImageBytes)
	}
	e.retain(len(data))
	e.result.Images = append(e.result.Images, boundary.Image{MIMEType: mimeType, Bytes: data})
	return nil
}

func imageType(data []byte) string {
	const headerSize = 16 // no whole image is shorter
	if len(data) < headerSize {
		return ""
	}
	switch header := string(data[:headerSize]); {
	case header == "\x89PNG\r\n\x1a\n\x00\x00\x00\x0dIHDR":
		return "image/png"
	case header[:3] == "\xff\xd8\xff":
		return "image/jpeg"
	case header[:6] == "GIF87a" || header[:6] == "GIF89a":
		return "image/gif"
	case header[:4] == "RIFF" && header[8:15] == "WEBPVP8":
		return "image/webp"
	}
	return ""
}
