package schema

import (
	"cmp"
	"math"
	"strconv"

	"github.com/codemode/codemode/internal/wire/plain"
)

// BytesKeyword marks the schema of a string that a script has as a Uint8Array.
const BytesKeyword = "x-uint8array"

// rules are the keywords of one schema, with the dialects' differences ironed out.
type rules struct {
	assertions int // how many keywords restrict the value
	never      bool
	nullable   bool
	types      typeSet // empty allows all
	choices    []*choices
	openAPI    openAPIRules

	ref                   *Schema
	danglingRef           bool
	allOf, anyOf, oneOf   []*Schema
	not                   *Schema
	when, then, otherwise *Schema
	// alone holds these rules, if they bring in no other schema for the same value.
	alone []*rules

	bounds     []bound
	multipleOf *bound

	length  span
	pattern *pattern
	bytes   bool

	itemCount        span
	prefixItems      []*Schema
	items            *Schema
	unique           bool
	contains         *Schema
	containsCount    span
	unevaluatedItems *Schema

	propertyCount         span
	properties            []property
	propertyByName        map[string]*Schema
	patternProperties     []patternProperty
	additionalProperties  *Schema
	unevaluatedProperties *Schema
	propertyNames         *Schema
	required              []string
	dependencies          []dependency
}

type property struct {
	name   string
	schema *Schema
}

type patternProperty struct {
	pattern *pattern
	schema  *Schema
}

// dependency is what an object must satisfy if it has a certain property.
type dependency struct {
	trigger  string
	required []string
	schema   *Schema
}

// span is a range of counts. The zero span allows any.
type span struct {
	min, max int
	capped   bool
}

func (s span) holds(n int) bool { return n >= s.min && (!s.capped || n <= s.max) }

func (s *span) setMin(value *plain.Node) { s.min, _ = count(value) }
func (s *span) setMax(value *plain.Node) { s.max, s.capped = count(value) }

func count(value *plain.Node) (int, bool) {
	n, err := strconv.ParseFloat(value.Text(), 64)
	if value.Kind() != plain.Number || err != nil || n < 0 {
		return 0, false
	}
	return int(min(n, math.MaxInt32)), true
}

func (d *Document) readRules(node *plain.Node) *rules {
	r := &rules{containsCount: span{min: 1}, never: node.Kind() == plain.Bool && !node.IsTrue()}
	refOnly := d.legacy && node.Get("$ref").Kind() == plain.String
	keywords := node.Members()
	for i := range keywords {
		keyword := &keywords[i]
		if refOnly && keyword.Key != "$ref" && keyword.Key != "nullable" {
			continue
		}
		if d.readGeneral(r, keyword) || r.readScalar(keyword, node) || d.readArray(r, keyword, node) ||
			d.readObject(r, keyword) || !d.legacy && d.readModern(r, keyword) {
			r.assertions++
		}
	}
	if !r.combines() && r.when == nil && r.dependencies == nil {
		r.alone = []*rules{r}
	}
	if d.openAPI {
		r.readOpenAPI(node)
	}
	return r
}

// readGeneral, like the other readers below, reports whether it knows the keyword.
func (d *Document) readGeneral(r *rules, keyword *plain.Node) bool {
	switch keyword.Key {
	case "type":
		r.types = readTypes(keyword)
	case "nullable":
		r.nullable = keyword.IsTrue()
	case "const":
		r.choices = append(r.choices, newChoices([]plain.Node{*keyword}))
	case "enum":
		if keyword.Kind() == plain.Array {
			r.choices = append(r.choices, newChoices(keyword.Items()))
		}
	case "$ref":
		r.ref = d.target(keyword)
		r.danglingRef = r.ref == nil && keyword.Kind() != plain.Null
	case "allOf":
		r.allOf = d.schemas(keyword)
	case "anyOf":
		r.anyOf = d.schemas(keyword)
	case "oneOf":
		r.oneOf = d.schemas(keyword)
	case "not":
		r.not = d.subschema(keyword)
	case "if":
		r.when = d.subschema(keyword)
	case "then":
		r.then = d.subschema(keyword)
	case "else":
		r.otherwise = d.subschema(keyword)
	default:
		return false
	}
	return true
}

func (r *rules) readScalar(keyword, schema *plain.Node) bool {
	// Draft 04 and OpenAPI 3.0 make a bound exclusive with a flag beside it.
	switch keyword.Key {
	case "minimum":
		r.addBound(keyword, +1, schema.Get("exclusiveMinimum").IsTrue())
	case "maximum":
		r.addBound(keyword, -1, schema.Get("exclusiveMaximum").IsTrue())
	case "exclusiveMinimum":
		r.addBound(keyword, +1, true)
	case "exclusiveMaximum":
		r.addBound(keyword, -1, true)
	case "multipleOf":
		if b := newBound(keyword); b != nil && b.value.sign > 0 {
			r.multipleOf = b
		}
	case BytesKeyword:
		r.bytes = keyword.IsTrue()
	case "minLength":
		r.length.setMin(keyword)
	case "maxLength":
		r.length.setMax(keyword)
	case "pattern":
		if keyword.Kind() == plain.String {
			r.pattern = newPattern(keyword.Text())
		}
	default:
		return false
	}
	return true
}

func (r *rules) addBound(keyword *plain.Node, side int, exclusive bool) {
	if b := newBound(keyword); b != nil {
		b.side, b.exclusive = side, exclusive
		r.bounds = append(r.bounds, *b)
	}
}

func (d *Document) readArray(r *rules, keyword, schema *plain.Node) bool {
	switch keyword.Key {
	case "items":
		if keyword.Kind() == plain.Array {
			r.prefixItems, r.items = d.schemas(keyword), d.Schema(schema.Get("additionalItems"))
		} else {
			r.items = d.subschema(keyword)
		}
	case "minItems":
		r.itemCount.setMin(keyword)
	case "maxItems":
		r.itemCount.setMax(keyword)
	case "uniqueItems":
		r.unique = keyword.IsTrue()
	case "contains":
		r.contains = d.subschema(keyword)
	default:
		return false
	}
	return true
}

func (d *Document) readObject(r *rules, keyword *plain.Node) bool {
	members := keyword.Members()
	switch keyword.Key {
	case "properties":
		if keyword.Kind() != plain.Object {
			return false
		}
		r.properties = make([]property, len(members))
		r.propertyByName = make(map[string]*Schema, len(members))
		for i := range members {
			r.properties[i] = property{members[i].Key, d.Schema(&members[i])}
			r.propertyByName[members[i].Key] = r.properties[i].schema
		}
	case "patternProperties":
		for i := range members {
			r.patternProperties = append(r.patternProperties, patternProperty{newPattern(members[i].Key), d.Schema(&members[i])})
		}
	case "additionalProperties":
		r.additionalProperties = d.subschema(keyword)
	case "propertyNames":
		r.propertyNames = d.subschema(keyword)
	case "required":
		r.required = texts(keyword)
	case "minProperties":
		r.propertyCount.setMin(keyword)
	case "maxProperties":
		r.propertyCount.setMax(keyword)
	case "dependencies":
		d.readDependencies(r, members)
	default:
		return false
	}
	return true
}

// readModern reads the keywords that came after draft 07.
func (d *Document) readModern(r *rules, keyword *plain.Node) bool {
	switch keyword.Key {
	case "$dynamicRef", "$recursiveRef":
		// These are resolved where they stand, without regard to dynamic scope.
		r.ref = cmp.Or(r.ref, d.target(keyword))
	case "prefixItems":
		r.prefixItems = d.schemas(keyword)
	case "minContains":
		r.containsCount.setMin(keyword)
	case "maxContains":
		r.containsCount.setMax(keyword)
	case "unevaluatedItems":
		r.unevaluatedItems = d.subschema(keyword)
	case "unevaluatedProperties":
		r.unevaluatedProperties = d.subschema(keyword)
	case "dependentRequired", "dependentSchemas":
		d.readDependencies(r, keyword.Members())
	default:
		return false
	}
	return true
}

func (d *Document) readDependencies(r *rules, members []plain.Node) {
	for i := range members {
		r.dependencies = append(r.dependencies, dependency{members[i].Key, texts(&members[i]), d.subschema(&members[i])})
	}
}

// subschema returns nil if node is not a schema.
func (d *Document) subschema(node *plain.Node) *Schema {
	if node.Kind() != plain.Object && node.Kind() != plain.Bool {
		return nil
	}
	return d.Schema(node)
}

func (d *Document) schemas(array *plain.Node) []*Schema {
	var schemas []*Schema
	items := array.Items()
	for i := range items {
		schemas = append(schemas, d.Schema(&items[i]))
	}
	return schemas
}

func texts(array *plain.Node) []string {
	var texts []string
	for _, item := range array.Items() {
		if item.Kind() == plain.String {
			texts = append(texts, item.Text())
		}
	}
	return texts
}

func (r *rules) combines() bool {
	return r.ref != nil || r.allOf != nil || r.anyOf != nil || r.oneOf != nil
}

// item returns the schema for an array's item, or nil.
func (r *rules) item(index int) *Schema {
	if index < len(r.prefixItems) {
		return r.prefixItems[index]
	}
	return r.items
}
