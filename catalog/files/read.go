package files

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/codemode/codemode/catalog/internal/encoded"

	"github.com/codemode/codemode/catalog"
)

type readInput struct {
	Path   string `json:"path"`
	Offset int    `json:"offset,omitempty" jsonschema:"The line to start at; the first is 1."`
	Limit  *int   `json:"limit,omitempty" jsonschema:"The most lines to read; all by default."`
}

type readOutput struct {
	Text string `json:"text"`
}

func (d *Dir) read(_ context.Context, in readInput) (readOutput, error) {
	if err := cmp.Or(notNegative("offset", &in.Offset), notNegative("limit", in.Limit)); err != nil {
		return readOutput{}, err
	}
	path, err := d.locateFile(in.Path)
	if err != nil {
		return readOutput{}, err
	}
	text, binary, err := d.load(path)
	switch {
	case err != nil:
		return readOutput{}, err
	case binary || !utf8.ValidString(text):
		return readOutput{}, notText(path)
	}
	text = text[lineStart(text, in.Offset-1):]
	if in.Limit != nil {
		text = text[:lineStart(text, *in.Limit)]
	}
	return readOutput{text}, nil
}

type readBytesInput struct {
	Path string `json:"path"`
}

func (d *Dir) readBytes(_ context.Context, in readBytesInput) (encoded.Binary, error) {
	path, err := d.locateFile(in.Path)
	if err != nil {
		return encoded.Binary{}, err
	}
	content, err := d.loadBytes(path, func([]byte) bool { return true })
	return encoded.Binary{Bytes: content}, err
}

func (d *Dir) locateFile(path string) (string, error) {
	path, info, err := d.locate(path)
	if err != nil {
		return "", err
	}
	return path, mustBeRegular(path, info)
}

// lineStart returns the offset that follows count lines, or the end.
func lineStart(text string, count int) (offset int) {
	for line := range strings.Lines(text) {
		count--
		if count < 0 {
			break
		}
		offset += len(line)
	}
	return offset
}

func mustBeRegular(path string, info fs.FileInfo) error {
	switch {
	case info.IsDir():
		return catalog.Failf("%q is a directory; use list or glob", path)
	case !info.Mode().IsRegular():
		return catalog.Failf("%q is a pipe, a socket or a device, not a regular file", path)
	}
	return nil
}

func notText(path string) error {
	return catalog.Failf("%q is a binary file, or text that is not UTF-8; readBytes gives its bytes", path)
}

// load reads a file as text, with CRLF as LF. A file with a zero character is binary. If that
// shows early, the rest is not read.
func (d *Dir) load(path string) (text string, binary bool, err error) {
	content, err := d.loadBytes(path, func(start []byte) bool { return !bytes.Contains(decode(start), []byte{0}) })
	text = strings.ReplaceAll(string(decode(content)), "\r\n", "\n")
	return text, strings.IndexByte(text, 0) >= 0, err
}

// decode goes by a byte order mark, and drops it.
func decode(content []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return text
}

// loadBytes reads a whole file, or only its start if that is not wanted.
func (d *Dir) loadBytes(path string, wanted func(start []byte) bool) ([]byte, error) {
	const sampleBytes = 8 << 10
	file, err := d.open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, explain(path, err)
	}
	if err := mustBeRegular(path, info); err != nil {
		return nil, err
	}
	var content bytes.Buffer
	content.Grow(int(min(info.Size(), sampleBytes)) + bytes.MinRead)
	_, err = content.ReadFrom(io.LimitReader(file, sampleBytes))
	if err == nil && content.Len() == sampleBytes && info.Size() <= maxFileBytes && wanted(content.Bytes()) {
		content.Grow(int(info.Size()) + bytes.MinRead)
		_, err = content.ReadFrom(io.LimitReader(file, maxFileBytes))
	}
	if max(info.Size(), int64(content.Len())) > maxFileBytes {
		return content.Bytes(), catalog.Failf("%q is larger than the limit of 32 MiB", path)
	}
	return content.Bytes(), explain(path, err)
}
