package schema

import (
	"slices"

	"github.com/codemode/codemode/internal/wire/plain"
)

// NullIsAbsent is a keyword for the schema of an optional parameter. It accepts null as
// a way to leave the parameter out, and unlike "nullable" it is not shown in signatures.
const NullIsAbsent = "x-null-is-absent"

// MergePatch is a keyword for the schema of a JSON merge patch (RFC 7396), which documents
// give as that of the whole resource. In its objects nothing is required, and null removes a member.
const MergePatch = "x-merge-patch"

// openAPIRules are the ways in which a schema of an OpenAPI document is read differently.
type openAPIRules struct {
	// overlapping lets a value fit several alternatives of a oneOf. Real documents use
	// it for any union, and their servers do not count the matches.
	overlapping   bool
	discriminator *plain.Node
	nullIsAbsent  bool
	mergePatch    bool
	binary        bool
}

func (r *rules) readOpenAPI(node *plain.Node) {
	format := node.Get("format").Text()
	r.openAPI = openAPIRules{
		overlapping:   true,
		discriminator: node.Get("discriminator"),
		nullIsAbsent:  node.Get(NullIsAbsent).IsTrue(),
		mergePatch:    node.Get(MergePatch).IsTrue(),
		binary:        format == "binary",
	}
	if format == "int-or-string" && r.types != 0 { // as Kubernetes writes a port
		r.types |= integerType | stringType
	}
	// Generators close an object whose properties are in its branches. Taken at its word,
	// that would refuse them all.
	closed := node.Get("additionalProperties").Text() == "false"
	if closed && slices.ContainsFunc(slices.Concat(r.allOf, r.anyOf, r.oneOf), mayDeclareProperties) {
		r.additionalProperties = nil
	}
}

func mayDeclareProperties(s *Schema) bool {
	return s.node.Get("$ref") != nil || s.node.Get("properties") != nil
}

// discriminated returns the index of the branch that n names in the property that a
// discriminator points to, or -1.
func (v *validator) discriminated(discriminator *plain.Node, branches []*Schema, n *plain.Node) int {
	if discriminator == nil {
		return -1
	}
	mapping := discriminator.Get("mapping")
	v.meter.Step(stepsPerEntry * (len(branches) + len(mapping.Members()) + len(n.Members())))
	tag := n.Get(discriminator.Get("propertyName").Text())
	if tag.Kind() != plain.String {
		return -1
	}
	// The tag, or what it is mapped to, is a schema's name or a reference to it.
	if mapped := mapping.Get(tag.Text()); mapped != nil {
		tag = mapped
	}
	return slices.IndexFunc(branches, func(branch *Schema) bool {
		target := branch.rules().ref
		return target != nil && (target.node.Key == tag.Text() || branch.node.Get("$ref").Text() == tag.Text())
	})
}
