// Package schema validates data against JSON Schema, writes schemas as TypeScript
// and derives them from Go types. It is not API.
package schema

import "github.com/codemode/codemode/internal/plain"

// Document is a tree that holds schemas: a JSON Schema or an OpenAPI description.
type Document struct {
	refs *plain.Document
}

// NewDocument returns the schemas of a tree, in the dialect that its root declares
// with "$schema" or "openapi".
func NewDocument(refs *plain.Document) *Document { return &Document{refs: refs} }

// Schema returns the schema at node, whose references point into d. The node need
// not be part of d. No work is done until the schema is used.
func (d *Document) Schema(node *plain.Node) *Schema { return &Schema{doc: d, node: node} }

// Schema is a JSON Schema. It is safe for concurrent use.
type Schema struct {
	doc  *Document
	node *plain.Node
}

// Parse reads a schema that is a document of its own.
func Parse(text []byte) (*Schema, error) {
	root, err := plain.ParseJSON(text, nil)
	if err != nil {
		return nil, err
	}
	return NewDocument(plain.NewDocument(root)).Schema(root), nil
}
