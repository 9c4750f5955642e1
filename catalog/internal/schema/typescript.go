package schema

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/internal/base/identifier"
	"github.com/codemode/codemode/internal/wire/plain"
)

// printer writes one schema as a TypeScript type. What a $ref points to gets a name
// and a declaration, unless it is simple, so recursion and reuse cost nothing.
type printer struct {
	detail
	direction Direction
	room      int // bytes left; once it is negative, the result is of no use
	nesting   int
	reserved  map[string]bool // names that the other type of the signature took

	names map[*Schema]string
	taken map[string]bool
	queue []named

	text         string
	declarations []string
}

type named struct {
	schema *Schema
	depth  int
}

// place is where a type is being written.
type place struct {
	depth  int // how many objects enclose it
	indent string
}

// expression is a type, as the alternatives of a union. None at all is never.
type expression []string

const unknown = "unknown"

func (e expression) String() string { return cmp.Or(strings.Join(e, " | "), "never") }

func (e expression) isUnknown() bool { return slices.Contains(e, unknown) }

// operand writes e so that it can stand beside & or before [].
func (e expression) operand() string {
	if len(e) > 1 {
		return "(" + e.String() + ")"
	}
	return e.String()
}

func union(parts ...expression) expression {
	var joined expression
	seen := map[string]bool{}
	for _, alternative := range slices.Concat(parts...) {
		if !seen[alternative] {
			seen[alternative] = true
			joined = append(joined, alternative)
		}
	}
	if seen[unknown] {
		return expression{unknown}
	}
	return joined
}

func intersection(parts []expression) expression {
	parts = slices.DeleteFunc(parts, expression.isUnknown)
	parts = slices.CompactFunc(parts, slices.Equal)
	switch len(parts) {
	case 0:
		return expression{unknown}
	case 1:
		return parts[0]
	}
	operands := make([]string, len(parts))
	for i, part := range parts {
		operands[i] = part.operand()
	}
	return expression{"(" + strings.Join(operands, " & ") + ")"}
}

func (p *printer) print(s *Schema) {
	s = s.resolved()
	p.text = p.typeOf(s, place{}).String()
	for i := 0; i < len(p.queue) && p.room >= 0; i++ {
		next := p.queue[i]
		start := p.spend("type " + p.names[next.schema] + " = ")
		p.declarations = append(p.declarations, start+p.typeOf(next.schema, place{depth: next.depth}).String())
	}
	p.text = cmp.Or(p.names[s], p.text) // a type that contains itself is spelled out once
}

func (p *printer) spend(text string) string {
	p.room -= len(text)
	return text
}

func (p *printer) word(text string) expression {
	p.room -= len(text) + 1
	return expression{text}
}

func (p *printer) typeOf(s *Schema, at place) expression {
	const maxTypeNesting = 100
	r := s.rules()
	if r.never {
		return nil
	}
	p.room--
	if p.room < 0 || p.nesting == maxTypeNesting || r.assertions == 0 {
		return p.word(unknown)
	}
	p.nesting++
	defer func() { p.nesting-- }()
	var parts []expression
	if r.ref != nil {
		parts = append(parts, p.reference(r.ref.resolved(), at))
	}
	for _, part := range r.allOf {
		parts = append(parts, p.typeOf(part, at))
	}
	for _, branches := range [][]*Schema{r.anyOf, r.oneOf} {
		if branches != nil {
			parts = append(parts, union(p.typesOf(branches, at)...))
		}
	}
	// Beside parts that say more, a bare type is noise.
	parts = slices.DeleteFunc(parts, expression.isUnknown)
	if len(parts) == 0 || r.hasShape() {
		parts = slices.Insert(parts, 0, p.ownType(r, at))
	}
	if r.nullable {
		return union(intersection(parts), p.word("null"))
	}
	return intersection(parts)
}

func (p *printer) typesOf(schemas []*Schema, at place) []expression {
	var types []expression
	for i := 0; i < len(schemas) && p.room >= 0; i++ {
		types = append(types, p.typeOf(schemas[i], at))
	}
	return types
}

// impliedTypes are the types that the keywords of r are about.
func (r *rules) impliedTypes() (set typeSet) {
	if len(r.properties) > 0 || r.required != nil || r.patternProperties != nil || r.additionalProperties.rules().assertions > 0 {
		set |= objectType
	}
	if r.items != nil || r.prefixItems != nil {
		set |= arrayType
	}
	return set
}

func (r *rules) hasShape() bool { return r.choices != nil || r.impliedTypes() != 0 }

func (p *printer) reference(target *Schema, at place) expression {
	r := target.rules()
	elided := r.impliedTypes() == objectType && at.depth >= p.depth
	if !r.combines() && (r.impliedTypes() == 0 || elided) {
		return p.typeOf(target, at)
	}
	if p.names[target] == "" {
		if p.names == nil {
			p.names, p.taken = map[*Schema]string{}, map[string]bool{"Promise": true, "Record": true}
		}
		name := unusedName(typeName(target.node.Key), func(name string) bool { return p.taken[name] || p.reserved[name] })
		p.names[target], p.taken[name] = name, true
		p.queue = append(p.queue, named{target, at.depth})
	}
	return p.word(p.names[target])
}

// typeName turns simple-user into SimpleUser.
func typeName(key string) string {
	var name []rune
	for word := range strings.FieldsFuncSeq(clip.Shorten(key, maxQuoted), func(r rune) bool { return r == '_' || !identifier.IsPart(r) }) {
		letters := []rune(word)
		letters[0] = unicode.ToUpper(letters[0])
		name = append(name, letters...)
	}
	if !identifier.Valid(string(name)) {
		return "Type" + string(name)
	}
	return string(name)
}

func (p *printer) ownType(r *rules, at place) expression {
	types := cmp.Or(r.types, r.impliedTypes())
	if r.choices != nil {
		c := r.choices[0]
		if len(c.values) <= p.choices {
			return p.literals(c.values)
		}
		types = c.kinds
	}
	if types == 0 {
		return p.word(unknown)
	}
	var parts []expression
	for _, t := range typeNames {
		switch types & t.bit {
		case 0:
		case objectType:
			parts = append(parts, p.object(r, at))
		case arrayType:
			parts = append(parts, p.array(r, at))
		case stringType:
			if r.bytes || r.openAPI.binary && p.direction == Input {
				parts = append(parts, p.word("Uint8Array"))
			}
			if !r.bytes {
				parts = append(parts, p.word(t.name))
			}
		case integerType:
			parts = append(parts, p.word("number"))
		default:
			parts = append(parts, p.word(t.name))
		}
	}
	return union(parts...)
}

func (p *printer) literals(values []plain.Node) expression {
	var literals expression
	for i := range values {
		literals = append(literals, p.spend(string(values[i].AppendJSON(nil))))
		p.spend(" | ")
	}
	return literals
}

func (p *printer) array(r *rules, at place) expression {
	rest := p.typeOf(r.items, at).operand() + p.spend("[]")
	if r.prefixItems == nil {
		return expression{rest}
	}
	var items []string
	for i, item := range p.typesOf(r.prefixItems, at) {
		if i < r.itemCount.min {
			items = append(items, item.String())
		} else {
			items = append(items, item.operand()+"?")
		}
	}
	if !r.items.rules().never && r.itemCount.holds(max(r.itemCount.min, len(items)+1)) {
		items = append(items, "..."+rest)
	}
	return expression{"[" + strings.Join(items, ", ") + "]"}
}
