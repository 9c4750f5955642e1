package openapi_test

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pgregory.net/rapid"

	"github.com/codemode/codemode/internal/wire/plain"
)

// A sampler gives inputs for the operations of a document.
type sampler struct{ *plain.Document }

func (s sampler) follow(node *plain.Node) *plain.Node {
	target, _ := s.Follow(node)
	return target
}

// bodyExamples returns the bodies that the document shows for an operation, by name.
func (s sampler) bodyExamples(operation *plain.Node) (examples []plain.Node) {
	for _, media := range s.follow(operation.Get("requestBody")).Get("content").Members() {
		if example := cmp.Or(media.Get("example"), s.follow(media.Get("schema")).Get("example")); example != nil {
			examples = append(examples, example.Named("example"))
		}
		for _, example := range media.Get("examples").Members() {
			if value := s.follow(&example).Get("value"); value != nil {
				examples = append(examples, value.Named(example.Key))
			}
		}
		if examples != nil {
			break
		}
	}
	if example, err := plain.ParseJSON([]byte(operation.Get("x-oaiMeta").Get("parameters").Text()), nil); err == nil {
		examples = append(examples, example.Named("x-oaiMeta"))
	}
	return examples
}

// madeUpBody returns a body that has every field, or nil if the operation takes none.
func (s sampler) madeUpBody(operation *plain.Node) *plain.Node {
	for _, media := range s.follow(operation.Get("requestBody")).Get("content").Members() {
		return new(s.value(media.Get("schema"), 0))
	}
	return nil
}

// parameters makes up a value for each parameter, but for a token that the host sends.
func (s sampler) parameters(item, operation *plain.Node) (fields []plain.Node) {
	for _, declared := range slices.Concat(item.Get("parameters").Items(), operation.Get("parameters").Items()) {
		parameter := s.follow(&declared)
		name := parameter.Get("name").Text()
		if name != "Authorization" && !strings.HasPrefix(parameter.Get("description").Text(), "Authentication token") {
			fields = append(fields, s.value(parameter.Get("schema"), 0).Named(name))
		}
	}
	return fields
}

// value makes up a value for a schema, from the first of any alternatives.
func (s sampler) value(schema *plain.Node, depth int) plain.Node {
	schema = s.follow(schema)
	if choices := schema.Get("enum").Items(); len(choices) > 0 {
		return choices[0]
	}
	branches := cmp.Or(schema.Get("anyOf"), schema.Get("oneOf"), schema.Get("allOf")).Items()
	switch kind := schema.Get("type").Text(); {
	case len(branches) > 0 && schema.Get("properties") == nil:
		return s.value(&branches[0], depth)
	case kind == "object" || schema.Get("properties") != nil:
		return s.object(schema, depth)
	case kind == "array":
		count, _ := strconv.Atoi(schema.Get("minItems").Text())
		return plain.NewArray(slices.Repeat([]plain.Node{s.value(schema.Get("items"), depth+1)}, max(count, 1))...)
	case kind == "boolean":
		return plain.NewBool(true)
	case kind == "integer" || kind == "number":
		return plain.NewNumber(cmp.Or(schema.Get("minimum").Text(), "1"))
	}
	if pattern := schema.Get("pattern").Text(); pattern != "" {
		if _, err := regexp.Compile(pattern); err == nil {
			return plain.NewString(rapid.StringMatching(pattern).Example(1))
		}
	}
	length, _ := strconv.Atoi(schema.Get("minLength").Text())
	return plain.NewString(strings.Repeat("x", max(length, 1)))
}

func (s sampler) object(schema *plain.Node, depth int) plain.Node {
	const fullDepth = 6 // below which only what is required is filled in
	var members []plain.Node
	for _, property := range schema.Get("properties").Members() {
		required := slices.ContainsFunc(schema.Get("required").Items(), func(name plain.Node) bool { return name.Text() == property.Key })
		if required || depth < fullDepth {
			members = append(members, s.value(&property, depth+1).Named(property.Key))
		}
	}
	if rest := schema.Get("additionalProperties"); members == nil && rest.Kind() == plain.Object && depth < fullDepth {
		members = append(members, s.value(rest, depth+1).Named("key"))
	}
	return plain.NewObject(members...)
}
