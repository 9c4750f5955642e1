package schema

import (
	"maps"
	"slices"
	"strings"

	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/internal/base/spell"
	"github.com/codemode/codemode/internal/wire/plain"
)

// A form is what the value of a keyword has to be.
type form struct {
	name string
	fits func(*plain.Node) bool
}

var keywordForms = func() map[string]form {
	kind := func(kinds ...plain.Kind) func(*plain.Node) bool {
		return func(n *plain.Node) bool { return slices.Contains(kinds, n.Kind()) }
	}
	each := func(container plain.Kind, fits func(*plain.Node) bool) func(*plain.Node) bool {
		return func(n *plain.Node) bool {
			return n.Kind() == container && !slices.ContainsFunc(children(n), func(child plain.Node) bool { return !fits(&child) })
		}
	}
	isSchema := kind(plain.Object, plain.Bool)
	forms := map[string]form{}
	add := func(keywords, name string, fits func(*plain.Node) bool) {
		for keyword := range strings.FieldsSeq(keywords) {
			forms[keyword] = form{name, fits}
		}
	}
	add("type", "a type of JSON Schema", func(n *plain.Node) bool { return readTypes(n) != 0 })
	add("enum", "an array", kind(plain.Array))
	add("required", "an array of names", each(plain.Array, kind(plain.String)))
	add("minimum maximum multipleOf", "a number", kind(plain.Number))
	add("exclusiveMinimum exclusiveMaximum", "a number", kind(plain.Number, plain.Bool))
	add("minLength maxLength minItems maxItems minProperties maxProperties minContains maxContains", "a count", func(n *plain.Node) bool {
		_, ok := count(n)
		return ok
	})
	add("uniqueItems nullable", "true or false", kind(plain.Bool))
	add("pattern", "a regular expression", func(n *plain.Node) bool { return n.Kind() == plain.String && newPattern(n.Text()).usable() })
	add("not if then else contains additionalProperties propertyNames unevaluatedItems unevaluatedProperties", "a schema", isSchema)
	add("items", "a schema", kind(plain.Object, plain.Bool, plain.Array))
	add("allOf anyOf oneOf prefixItems", "an array of schemas", each(plain.Array, isSchema))
	add("properties patternProperties dependentSchemas", "an object of schemas", each(plain.Object, isSchema))
	add("dependencies dependentRequired", "an object", kind(plain.Object))
	return forms
}()

var keywordNames = slices.Sorted(maps.Keys(keywordForms))

// An Audit finds the keywords that validation ignores because they are broken. It looks
// once at a schema that several others share. The zero value is ready to use.
type Audit struct{ seen map[*plain.Node]bool }

// Broken describes each broken keyword in s and in the schemas that it holds or refers to.
func (a *Audit) Broken(s *Schema, d Direction) (found []string) {
	if a.seen == nil {
		a.seen = map[*plain.Node]bool{}
	}
	for pending := []located{{s, d.String()}}; len(pending) > 0; pending = pending[1:] {
		next := pending[0]
		if next.schema == nil || a.seen[next.schema.node] {
			continue
		}
		a.seen[next.schema.node] = true
		for _, problem := range next.schema.brokenKeywords() {
			found = append(found, next.path+": "+problem)
		}
		pending = next.appendInner(pending)
	}
	return found
}

// located is a schema, and the place in a value that it is for.
type located struct {
	schema *Schema
	path   string
}

func (l located) appendInner(all []located) []located {
	add := func(step string, schemas ...*Schema) {
		for _, s := range schemas {
			if s != nil {
				all = append(all, located{s, clip.ShortenStart(l.path+step, maxQuoted)})
			}
		}
	}
	r := l.schema.rules()
	add("", r.ref, r.not, r.when, r.then, r.otherwise, r.propertyNames)
	add("", slices.Concat(r.allOf, r.anyOf, r.oneOf)...)
	add("[]", r.items, r.contains, r.unevaluatedItems)
	add("[]", r.prefixItems...)
	add(".*", r.additionalProperties, r.unevaluatedProperties)
	for _, p := range r.properties {
		add(propertyAccessor(p.name), p.schema)
	}
	for _, p := range r.patternProperties {
		add(".*", p.schema)
	}
	for _, d := range r.dependencies {
		add("", d.schema)
	}
	return all
}

func (s *Schema) brokenKeywords() (problems []string) {
	r := s.rules()
	if r.danglingRef {
		problems = append(problems, "$ref "+excerpt(s.node.Get("$ref"))+" points to nothing in the document")
	}
	for _, p := range r.patternProperties {
		if !p.pattern.usable() {
			problems = append(problems, "the pattern "+quote(p.pattern.source)+" is not a regular expression")
		}
	}
	for _, keyword := range s.node.Members() {
		form, known := keywordForms[keyword.Key]
		switch {
		case keyword.Kind() == plain.Null: // as generators write a keyword that is not set
		case known && !form.fits(&keyword):
			problems = append(problems, keyword.Key+" "+excerpt(&keyword)+" is not "+form.name)
		case !known:
			if meant := keywordMeantBy(keyword.Key); meant != "" {
				problems = append(problems, quote(keyword.Key)+" is not a keyword, though "+quote(meant)+" is")
			}
		}
	}
	return problems
}

// keywordMeantBy passes over short words, too many of which are one letter from a keyword.
func keywordMeantBy(word string) string {
	const shortest = 6
	if len(word) < shortest || strings.HasPrefix(word, "x-") || slices.Contains(annotations, word) {
		return ""
	}
	if i := slices.IndexFunc(keywordNames, func(keyword string) bool { return spell.IsTypo(word, keyword) }); i >= 0 {
		return keywordNames[i]
	}
	return ""
}
