package openapi

import (
	"slices"

	"github.com/codemode/codemode/internal/wire/plain"
)

// maxParts bounds a walk through the schemas that one schema is combined from.
const maxParts = 200

var combinators = []string{"allOf", "anyOf", "oneOf"}

// given returns a field of the document, where null counts as left out.
func given(owner *plain.Node, key string) *plain.Node {
	if value := owner.Get(key); value.Kind() != plain.Null {
		return value
	}
	return nil
}

// mustParse reads one of this package's own schemas.
func mustParse(text string) *plain.Node {
	node, err := plain.ParseJSON([]byte(text), nil)
	if err != nil {
		panic(err)
	}
	return node
}

func anyOf(schemas ...plain.Node) *plain.Node {
	if len(schemas) == 1 {
		return &schemas[0]
	}
	return new(plain.NewObject(plain.NewArray(schemas...).Named("anyOf")))
}

func withKeywords(schema *plain.Node, keywords ...plain.Node) plain.Node {
	return plain.NewObject(slices.Concat(schema.Members(), keywords)...)
}

// parts returns a schema and all that it is combined from, with references followed.
func (a *api) parts(schema *plain.Node) (found []*plain.Node) {
	for queue := []*plain.Node{schema}; len(queue) > 0 && len(found) < maxParts; queue = queue[1:] {
		part, _ := a.refs.Follow(queue[0])
		if part == nil || slices.Contains(found, part) {
			continue
		}
		found = append(found, part)
		for _, keyword := range combinators {
			branches := part.Get(keyword).Items()
			for i := range branches {
				queue = append(queue, &branches[i])
			}
		}
	}
	return found
}

// rewrite copies a schema and what it is combined from, passing each other keyword through edit.
func (a *api) rewrite(schema *plain.Node, edit func(keyword plain.Node) plain.Node) *plain.Node {
	copies := 0
	var copyOf func(*plain.Node) plain.Node
	copyOf = func(schema *plain.Node) plain.Node {
		part, _ := a.refs.Follow(schema)
		copies++
		if part.Kind() != plain.Object || copies > maxParts {
			return *schema
		}
		keywords := slices.Clone(part.Members())
		for i, keyword := range keywords {
			if !slices.Contains(combinators, keyword.Key) {
				keywords[i] = edit(keyword).Named(keyword.Key)
				continue
			}
			var branches []plain.Node
			for _, branch := range keyword.Items() {
				branches = append(branches, copyOf(&branch))
			}
			keywords[i] = plain.NewArray(branches...).Named(keyword.Key)
		}
		return plain.NewObject(keywords...)
	}
	return new(copyOf(schema))
}

// A kindSet has a bit for each [plain.Kind].
type kindSet uint8

const (
	stringKind kindSet = 1 << plain.String
	arrayKind  kindSet = 1 << plain.Array
	objectKind kindSet = 1 << plain.Object
	anyKind            = ^kindSet(0)
)

var kindsByType = map[string]kindSet{
	"boolean": 1 << plain.Bool, "integer": 1 << plain.Number, "number": 1 << plain.Number,
	"string": stringKind, "array": arrayKind, "object": objectKind,
}

func (set kindSet) has(kind plain.Kind) bool { return set&(1<<kind) != 0 }

// kindsOf returns the kinds of value, null aside, that a schema is about.
func (a *api) kindsOf(schema *plain.Node) (set kindSet) {
	for _, part := range a.parts(schema) {
		set |= ownKinds(part)
	}
	if set == 0 {
		return anyKind
	}
	return set
}

func ownKinds(schema *plain.Node) kindSet {
	set := kindsByType[schema.Get("type").Text()]
	for _, name := range schema.Get("type").Items() {
		set |= kindsByType[name.Text()]
	}
	switch {
	case set != 0:
		return set
	case schema.Get("properties") != nil || schema.Get("additionalProperties") != nil:
		return objectKind
	case schema.Get("items") != nil:
		return arrayKind
	}
	return 0
}

// isBinary reports whether a schema stands for raw bytes: by its format in OpenAPI 3.0,
// later by a media type with no encoding, and in a converted Swagger document as a "file".
func isBinary(schema *plain.Node) bool {
	format, mediaType := schema.Get("format").Text(), schema.Get("contentMediaType").Text()
	return format == "binary" || format == "file" || schema.Get("type").Text() == "file" ||
		mediaType != "" && kindOf(mediaType) == otherMedia && !isBase64(schema)
}

func isBase64(schema *plain.Node) bool {
	format := schema.Get("format").Text()
	return format == "byte" || format == "base64" || schema.Get("contentEncoding").Text() == "base64"
}
