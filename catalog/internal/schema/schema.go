// Package schema validates data against JSON Schema, writes schemas as TypeScript
// and derives them from Go types. It is not API.
//
// A schema is read one level at a time, when that level is first used, so a large
// document costs only what is used of it. A keyword that cannot be understood, such
// as a $ref to nothing, is ignored, and an [Audit] finds it.
package schema

import (
	"strings"
	"sync"

	"github.com/codemode/codemode/internal/wire/plain"
)

// Document is a tree that holds schemas: a JSON Schema or an OpenAPI description.
type Document struct {
	refs *plain.Document
	// legacy marks draft 07 and earlier, and OpenAPI 3.0, which is built on them.
	legacy  bool
	openAPI bool
	targets sync.Map // *plain.Node to *Schema, for whatever a $ref points to
}

// NewDocument returns the schemas of a tree, in the dialect that its root declares
// with "$schema" or "openapi".
func NewDocument(refs *plain.Document) *Document {
	version := refs.Root.Get("openapi").Text()
	return &Document{
		refs:    refs,
		legacy:  strings.HasPrefix(version, "3.0") || strings.Contains(refs.Root.Get("$schema").Text(), "/draft-0"),
		openAPI: version != "",
	}
}

// Schema returns the schema at node, whose references point into d. The node need
// not be part of d. No work is done until the schema is used. A nil node gives nil.
func (d *Document) Schema(node *plain.Node) *Schema {
	if node == nil {
		return nil
	}
	return &Schema{doc: d, node: node}
}

// target returns the schema that a $ref points to, which is the same one each time,
// or nil.
func (d *Document) target(ref *plain.Node) *Schema {
	if ref.Kind() != plain.String {
		return nil
	}
	node, err := d.refs.Resolve(ref)
	if err != nil {
		return nil
	}
	s, _ := d.targets.LoadOrStore(node, d.Schema(node))
	return s.(*Schema)
}

// Schema is a JSON Schema. A nil one accepts everything. It is safe for concurrent use.
type Schema struct {
	doc  *Document
	node *plain.Node

	once sync.Once
	read *rules
}

// Parse reads a schema that is a document of its own.
func Parse(text []byte) (*Schema, error) {
	root, err := plain.ParseJSON(text, nil)
	if err != nil {
		return nil, err
	}
	return standalone(root), nil
}

func standalone(root *plain.Node) *Schema { return NewDocument(plain.NewDocument(root)).Schema(root) }

var noRules rules

func (s *Schema) rules() *rules {
	if s == nil {
		return &noRules
	}
	s.once.Do(func() { s.read = s.doc.readRules(s.node) })
	return s.read
}

// maxRefChain bounds the look through references to references.
const maxRefChain = 16

// resolved looks through schemas that do nothing but refer to another. If they go
// round in a circle, it returns nil.
func (s *Schema) resolved() *Schema {
	for range maxRefChain {
		r := s.rules()
		if r.ref == nil || r.assertions > 1 {
			return s
		}
		s = r.ref
	}
	return nil
}

// annotation returns a keyword of s, or else of what s refers to.
func (s *Schema) annotation(keyword string) *plain.Node {
	for i := 0; s != nil && i < maxRefChain; i, s = i+1, s.rules().ref {
		if value := s.node.Get(keyword); value != nil {
			return value
		}
	}
	return nil
}

// Direction says which way data is going.
type Direction uint8

// The directions, as a tool sees them.
const (
	Input Direction = iota
	Output
)

func (d Direction) String() string { return [...]string{Input: "input", Output: "output"}[d] }

// absentFrom reports whether s is an OpenAPI property that only goes the other way,
// and so is not required in this one.
func (s *Schema) absentFrom(d Direction) bool {
	return s != nil && s.doc.openAPI && s.annotation([...]string{Input: "readOnly", Output: "writeOnly"}[d]).IsTrue()
}
