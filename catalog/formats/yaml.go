package formats

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/internal/yamldata"
	"github.com/codemode/codemode/internal/wire/plain"
)

type yamlInput struct {
	Text string `json:"text"`
	All  bool   `json:"all,omitempty" jsonschema:"Give an array of all the documents."`
}

func parseYAML(ctx context.Context, in yamlInput) (data, error) {
	// A comma is a whole value, where a line has several marks.
	const marks, bytesPerMark = "\n:,,[{-?", 200
	if err := reserveTree(ctx, in.Text, marks, bytesPerMark); err != nil {
		return nil, err
	}
	reader := yamldata.Reader{Strict: true}
	documents, err := reader.All(&cancellable{ctx, strings.NewReader(in.Text)})
	if err != nil {
		return nil, catalog.Failf("the text is not valid YAML: %v", err)
	}
	// A --- at the end, or two in a row, make documents that nobody meant.
	documents = slices.DeleteFunc(documents, func(n plain.Node) bool { return n.Kind() == plain.Null })
	switch {
	case in.All:
		return encode(plain.NewArray(documents...))
	case len(documents) == 0:
		return encode(plain.NewNull())
	case len(documents) > 1:
		return nil, catalog.Failf("the text has %d YAML documents; pass all: true to get an array of them", len(documents))
	}
	return encode(documents[0])
}

// cancellable is how a library that knows no context is stopped.
type cancellable struct {
	ctx    context.Context
	source io.Reader
}

func (c *cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.source.Read(p)
}
