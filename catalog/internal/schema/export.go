package schema

import (
	"slices"
	"strconv"

	"github.com/codemode/codemode/internal/wire/plain"
)

// annotations are the keywords that describe a value and do not restrict it.
var annotations = []string{
	"title", "description", "default", "examples", "deprecated", "format", "contentEncoding", "contentMediaType", "readOnly", "writeOnly",
}

const draft2020 = "https://json-schema.org/draft/2020-12/schema"

// Export writes s as a JSON Schema of draft 2020-12 that stands alone, whatever its dialect
// and document. It has the keywords that validation honours, and the annotations. One that
// is all that already is kept as its author wrote it.
func (s *Schema) Export(d Direction) []byte {
	if s != nil && s.node == s.doc.refs.Root && s.node.Get("$schema").Text() == draft2020 && new(Audit).Broken(s, d) == nil {
		return s.node.AppendJSON(nil)
	}
	s = s.resolved()
	if s == nil {
		return []byte("{}")
	}
	e := exporter{direction: d, refs: map[*plain.Node]string{s.node: "#"}, taken: map[string]bool{}}
	root := e.keywords(s)
	var definitions []plain.Node
	for i := 0; i < len(e.queue); i++ {
		next := e.queue[i]
		definitions = append(definitions, e.node(next.schema).Named(next.name))
	}
	if definitions != nil {
		root = append(root, plain.NewObject(definitions...).Named("$defs"))
	}
	return new(plain.NewObject(root...)).AppendJSON(nil)
}

type exporter struct {
	direction Direction
	refs      map[*plain.Node]string
	taken     map[string]bool
	queue     []property // the definitions
}

func (e *exporter) reference(target *Schema) string {
	if e.refs[target.node] == "" {
		name := unusedName(typeName(target.node.Key), func(name string) bool { return e.taken[name] })
		e.refs[target.node], e.taken[name] = "#/$defs/"+name, true
		e.queue = append(e.queue, property{name, target})
	}
	return e.refs[target.node]
}

func (e *exporter) node(s *Schema) plain.Node {
	if s.node.Kind() == plain.Bool {
		return *s.node
	}
	return plain.NewObject(e.keywords(s)...)
}

func (e *exporter) keywords(s *Schema) (k keywords) {
	r := s.rules()
	if r.never {
		return keywords{keywords{}.named("not")}
	}
	k = slices.Concat(r.exportScalar(), e.array(r), e.object(r), e.dependencies(r), e.combinations(r))
	combined := r.combines() || r.not != nil || r.when != nil
	switch types := r.types; {
	case r.nullable && (combined || r.choices != nil):
		k = keywords{plain.NewArray(append(types.export(), k...).named(""), ofType("null").named("")).Named("anyOf")}
	case r.nullable && types != 0:
		k = append((types | nullType).export(), k...)
	default:
		k = append(types.export(), k...)
	}
	for _, keyword := range s.node.Members() {
		if slices.Contains(annotations, keyword.Key) && (keyword.Kind() != plain.Null || keyword.Key == "default") {
			k = append(k, keyword)
		}
	}
	return k
}

func (set typeSet) export() keywords {
	var names []string
	for _, t := range typeNames {
		if set&t.bit != 0 {
			names = append(names, t.name)
		}
	}
	if len(names) == 1 {
		return ofType(names[0])
	}
	return keywords{}.withTexts("type", names)
}

func (r *rules) exportScalar() (k keywords) {
	for _, c := range r.choices {
		if len(r.choices) > 1 && len(c.values) == 1 && k.get("const") == nil {
			k = append(k, c.values[0].Named("const"))
		} else {
			k = append(k, plain.NewArray(c.values...).Named("enum"))
		}
	}
	for _, b := range r.bounds {
		k = append(k, plain.NewNumber(b.literal).Named(b.keyword()))
	}
	if r.multipleOf != nil {
		k = append(k, plain.NewNumber(r.multipleOf.literal).Named("multipleOf"))
	}
	if r.pattern != nil && r.pattern.usable() {
		k = append(k, text("pattern", r.pattern.source))
	}
	return k.withSpan("Length", r.length, 0)
}

func (b *bound) keyword() string {
	switch {
	case b.side > 0 && b.exclusive:
		return "exclusiveMinimum"
	case b.side > 0:
		return "minimum"
	case b.exclusive:
		return "exclusiveMaximum"
	}
	return "maximum"
}

func (e *exporter) array(r *rules) (k keywords) {
	k = e.withList(k, "prefixItems", r.prefixItems)
	k = e.with(k, "items", r.items)
	k = e.with(k, "contains", r.contains)
	k = e.with(k, "unevaluatedItems", r.unevaluatedItems)
	if r.unique {
		k = append(k, plain.NewBool(true).Named("uniqueItems"))
	}
	return k.withSpan("Items", r.itemCount, 0).withSpan("Contains", r.containsCount, 1)
}

func (e *exporter) object(r *rules) (k keywords) {
	var properties, patterns keywords
	for _, p := range r.properties {
		properties = e.with(properties, p.name, p.schema)
	}
	for _, p := range r.patternProperties {
		if p.pattern.usable() {
			patterns = e.with(patterns, p.pattern.source, p.schema)
		}
	}
	if r.properties != nil {
		k = append(k, properties.named("properties"))
	}
	k = k.withTexts("required", slices.DeleteFunc(slices.Clone(r.required), func(name string) bool {
		return r.propertyByName[name].absentFrom(e.direction)
	}))
	k = k.withObject("patternProperties", patterns)
	k = e.with(k, "additionalProperties", r.additionalProperties)
	k = e.with(k, "unevaluatedProperties", r.unevaluatedProperties)
	k = e.with(k, "propertyNames", r.propertyNames)
	return k.withSpan("Properties", r.propertyCount, 0)
}

// dependencies joins those of one trigger, which the keywords of two drafts may both name.
func (e *exporter) dependencies(r *rules) keywords {
	var byTrigger keywords
	for _, d := range r.dependencies {
		parts := byTrigger.get(d.trigger).Get("allOf").Items()
		parts = append(parts, keywords{}.withTexts("required", d.required).named(""))
		if d.schema != nil {
			parts = append(parts, e.node(d.schema))
		}
		byTrigger = byTrigger.set(keywords{plain.NewArray(parts...).Named("allOf")}.named(d.trigger))
	}
	return keywords{}.withObject("dependentSchemas", byTrigger)
}

func (e *exporter) combinations(r *rules) (k keywords) {
	if r.ref != nil {
		k = append(k, text("$ref", e.reference(r.ref)))
	}
	k = e.withList(k, "allOf", r.allOf)
	k = e.withList(k, "anyOf", r.anyOf)
	if r.openAPI.overlapping && r.anyOf == nil {
		k = e.withList(k, "anyOf", r.oneOf)
	} else {
		k = e.withList(k, "oneOf", r.oneOf)
	}
	k = e.with(k, "not", r.not)
	k = e.with(k, "if", r.when)
	k = e.with(k, "then", r.then)
	return e.with(k, "else", r.otherwise)
}

// with, like the functions below, adds a keyword if there is a value for it.
func (e *exporter) with(k keywords, key string, s *Schema) keywords {
	if s == nil {
		return k
	}
	return append(k, e.node(s).Named(key))
}

func (e *exporter) withList(k keywords, key string, schemas []*Schema) keywords {
	if schemas == nil {
		return k
	}
	items := make([]plain.Node, len(schemas))
	for i, s := range schemas {
		items[i] = e.node(s)
	}
	return append(k, plain.NewArray(items...).Named(key))
}

func (k keywords) withObject(key string, members keywords) keywords {
	if members == nil {
		return k
	}
	return append(k, members.named(key))
}

func (k keywords) withTexts(key string, texts []string) keywords {
	if len(texts) == 0 {
		return k
	}
	items := make([]plain.Node, len(texts))
	for i, text := range texts {
		items[i] = plain.NewString(text)
	}
	return append(k, plain.NewArray(items...).Named(key))
}

func (k keywords) withSpan(noun string, s span, defaultMin int) keywords {
	if s.min != defaultMin {
		k = append(k, integer("min"+noun, s.min))
	}
	if s.capped {
		k = append(k, integer("max"+noun, s.max))
	}
	return k
}

// unusedName returns base, with a number after it if it is taken.
func unusedName(base string, taken func(string) bool) string {
	name := base
	for n := 2; taken(name); n++ {
		name = base + strconv.Itoa(n)
	}
	return name
}
