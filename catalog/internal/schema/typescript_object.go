package schema

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/internal/base/identifier"
	"github.com/codemode/codemode/internal/wire/plain"
)

func (p *printer) object(r *rules, at place) expression {
	if r.impliedTypes()&objectType != 0 && at.depth >= p.depth {
		return p.word("object")
	}
	inner := place{at.depth + 1, at.indent + "  "}
	fields := p.namedFields(r, inner)
	others, open := p.otherValues(r, inner)
	switch {
	case fields == nil && r.additionalProperties.rules().never && !open:
		return p.word("{}")
	case fields == nil && !open:
		return p.word("Record<string, unknown>")
	case fields == nil:
		return expression{p.spend("Record<string, ") + others.String() + ">"}
	case open:
		fields = append(fields, field{code: p.spend("[key: string]: ") + others.String()})
	}
	return expression{layOut(fields, at.indent)}
}

// otherValues gives the type of the properties that are not named, if r says what it is.
func (p *printer) otherValues(r *rules, at place) (expression, bool) {
	var schemas []*Schema
	for _, pp := range r.patternProperties {
		schemas = append(schemas, pp.schema)
	}
	if r.additionalProperties.rules().assertions > 0 {
		schemas = append(schemas, r.additionalProperties)
	}
	return union(p.typesOf(schemas, at)...), schemas != nil
}

type field struct{ comment, code string }

func (p *printer) namedFields(r *rules, at place) []field {
	required := make(map[string]bool, len(r.required))
	properties := slices.Clip(r.properties)
	for _, name := range r.required {
		if !required[name] && r.propertyByName[name] == nil {
			properties = append(properties, property{name: name})
		}
		required[name] = true
	}
	var fields []field
	for i, prop := range properties {
		if p.room < 0 || len(fields) == p.fields {
			return append(fields, field{code: p.spend("/* " + strconv.Itoa(len(properties)-i) + " more */")})
		}
		if prop.schema.absentFrom(p.direction) {
			continue
		}
		label := label(prop.name)
		if !required[prop.name] {
			label += "?"
		}
		p.spend(";")
		fields = append(fields, field{p.comment(prop.schema, at.indent), p.spend(label+": ") + p.typeOf(prop.schema, at).String()})
	}
	return fields
}

// label writes the name of a property.
func label(name string) string {
	if identifier.Valid(name) {
		return name
	}
	return string(plain.AppendQuoted(nil, name))
}

// layOut puts fields on one line, unless there are comments among or inside them.
func layOut(fields []field, indent string) string {
	tall := slices.ContainsFunc(fields, func(f field) bool { return f.comment != "" || strings.Contains(f.code, "\n") })
	lines := make([]string, len(fields))
	for i, f := range fields {
		lines[i] = f.code
		if tall {
			lines[i] = f.comment + indent + "  " + f.code + ";\n"
		}
	}
	if tall {
		return "{\n" + strings.Join(lines, "") + indent + "}"
	}
	return "{ " + strings.Join(lines, "; ") + " }"
}

// documentedKeywords are those that a TypeScript type cannot express.
var documentedKeywords = [...]string{
	"default", "format", "contentEncoding", "minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum",
	"multipleOf", "minLength", "maxLength", "pattern", "minItems", "maxItems", "uniqueItems", "deprecated",
}

func (p *printer) comment(s *Schema, indent string) string {
	if p.commentBytes == 0 {
		return ""
	}
	words := []string{Brief(s.annotation("description").Text(), p.commentBytes)}
	if p.direction == Input && s.resolved().rules().types&(integerType|numberType) == integerType {
		words = append(words, "@integer")
	}
	for _, keyword := range documentedKeywords {
		switch value := s.annotation(keyword); {
		case value == nil || s.isNoise(keyword, value.Text()):
		case keyword == "default":
			words = append(words, "@default", excerpt(value))
		case value.IsTrue():
			words = append(words, "@"+keyword)
		case value.Kind() != plain.Bool:
			words = append(words, "@"+keyword, clip.Shorten(value.Text(), maxQuoted))
		}
	}
	return p.spend(Comment(OneLine(strings.Join(words, " ")), indent))
}

// isNoise reports whether a keyword is one that generators write and no caller needs: the
// bounds of a machine's integers, or the long pattern of a well-known format.
func (s *Schema) isNoise(keyword, value string) bool {
	const longPattern = 40
	switch keyword {
	case "default":
		return false
	case "format":
		return value == "int32" || value == "double" || value == "float"
	case "pattern":
		return len(value) > longPattern && s.annotation("format") != nil
	case "minLength", "minItems":
		return value == "0"
	}
	number, _ := strconv.ParseFloat(value, 64)
	size := math.Abs(number)
	return size >= 1<<53-1 || size == math.MaxInt32 || size == -math.MinInt32 || size == math.MaxUint32
}
