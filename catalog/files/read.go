package files

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"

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
	path, info, err := d.locate(in.Path)
	if err != nil {
		return readOutput{}, err
	}
	if err := mustBeRegular(path, info); err != nil {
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
	return catalog.Failf("%q is a binary file, or text that is not UTF-8", path)
}

// load reads a file without its byte order mark, and with CRLF as LF. A file with a zero
// byte is binary. If that shows early, it is reported even for a file that is too large.
func (d *Dir) load(path string) (text string, binary bool, err error) {
	const sampleBytes = 8 << 10
	file, err := d.open(path)
	if err != nil {
		return "", false, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", false, explain(path, err)
	}
	if err := mustBeRegular(path, info); err != nil {
		return "", false, err
	}
	var content bytes.Buffer
	_, err = content.ReadFrom(io.LimitReader(file, sampleBytes))
	binary = bytes.IndexByte(content.Bytes(), 0) >= 0
	if binary && info.Size() <= maxFileBytes {
		return "", true, nil
	}
	if err == nil && info.Size() <= maxFileBytes {
		content.Grow(int(info.Size()) + bytes.MinRead)
		_, err = content.ReadFrom(io.LimitReader(file, maxFileBytes))
	}
	if max(info.Size(), int64(content.Len())) > maxFileBytes {
		return "", binary, catalog.Failf("%q is larger than the limit of 32 MiB", path)
	}
	text = strings.ReplaceAll(strings.TrimPrefix(content.String(), "\uFEFF"), "\r\n", "\n")
	return text, strings.IndexByte(text, 0) >= 0, explain(path, err)
}
