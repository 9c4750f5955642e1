package schema

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/codemode/codemode/internal/base/spell"
	"github.com/codemode/codemode/internal/wire/plain"
)

// tagKeywords are those that a jsonschema tag may have, with the types that each is for.
var tagKeywords = []tagKeyword{
	{"description", 0}, {"title", 0}, {"default", 0}, {"enum", stringType | numeric | boolType},
	{"pattern", stringType}, {"format", stringType}, {"minLength", stringType}, {"maxLength", stringType},
	{"minimum", numeric}, {"maximum", numeric}, {"exclusiveMinimum", numeric}, {"exclusiveMaximum", numeric}, {"multipleOf", numeric},
	{"minItems", arrayType}, {"maxItems", arrayType}, {"uniqueItems", arrayType}, {"required", 0},
}

type tagKeyword struct {
	name  string
	types typeSet // empty for all
}

const numeric = numberType | integerType

// tagEntry is a keyword of a tag, with its value as it was written.
type tagEntry struct {
	tagKeyword
	value string
}

// parseTag reads a tag such as "The state.,enum=open,enum=closed". Text before the first
// keyword is the description, and a comma that no keyword follows belongs to the text.
func parseTag(tag string) ([]tagEntry, error) {
	const escapedComma = "\x00"
	var entries []tagEntry
	for part := range strings.SplitSeq(strings.ReplaceAll(tag, `\,`, escapedComma), ",") {
		part = strings.ReplaceAll(part, escapedComma, ",")
		name, value, hasValue := strings.Cut(part, "=")
		i := slices.IndexFunc(tagKeywords, func(k tagKeyword) bool { return k.name == name })
		if meant := tagKeywordMeantBy(name); i < 0 && hasValue && meant != "" {
			return nil, fmt.Errorf("%s is not a keyword. %s", name, spell.DidYouMean(meant))
		}
		switch last := len(entries) - 1; {
		case i >= 0 && hasValue:
			entries = append(entries, tagEntry{tagKeywords[i], value})
		case name == "required" || name == "uniqueItems":
			entries = append(entries, tagEntry{tagKeywords[i], "true"})
		case last < 0:
			entries = append(entries, tagEntry{tagKeyword{name: "description"}, part})
		case entries[last].name == "enum" && hasValue:
			return nil, fmt.Errorf("%s is not a keyword", name)
		case entries[last].name == "enum":
			entries = append(entries, tagEntry{entries[last].tagKeyword, part})
		default:
			entries[last].value += "," + part
		}
	}
	return entries, nil
}

func tagKeywordMeantBy(name string) string {
	for _, k := range tagKeywords {
		abbreviated := (name == "min" || name == "max") && k.name == name+"imum"
		if abbreviated || !strings.Contains(name, " ") && spell.IsTypo(name, k.name) {
			return k.name
		}
	}
	return ""
}

// taggedField is the schema of a struct field with what its tags say.
type taggedField struct {
	keywords             keywords
	required, hasDefault bool
	restricted           bool
}

func applyTags(k keywords, tags reflect.StructTag) (f taggedField, err error) {
	f.keywords = k
	if description := tags.Get("jsonschema_description"); description != "" {
		f.keywords = f.keywords.set(text("description", description))
	}
	tag, readable := tags.Lookup("jsonschema")
	if !readable && strings.Contains(string(tags), `jsonschema:"`) {
		return f, errors.New(`it is not a Go string; write each \ as \\`)
	}
	if tag == "" {
		return f, nil
	}
	entries, err := parseTag(tag)
	if err != nil {
		return f, err
	}
	for _, entry := range entries {
		if entry.name == "required" {
			f.required = entry.value == "true"
			continue
		}
		f.hasDefault = f.hasDefault || entry.name == "default"
		f.restricted = f.restricted || entry.types != 0 && entry.name != "format"
		f.keywords, err = entry.apply(f.keywords)
		if err != nil {
			return f, fmt.Errorf("%s=%s: %w", entry.name, entry.value, err)
		}
	}
	if !f.hasDefault {
		return f, nil
	}
	s := standalone(new(f.keywords.named("")))
	if err := s.Validate(nil, s.node.Get("default"), Input); err != nil {
		return f, fmt.Errorf("its default does not fit: %w", err)
	}
	return f, nil
}

// apply adds the entry to a schema. On a slice, a keyword for single values is for the items.
func (e tagEntry) apply(k keywords) (keywords, error) {
	types := readTypes(k.get("type"))
	if types == arrayType && e.types != 0 && e.types != arrayType {
		items, err := e.apply(k.get("items").Members())
		return k.set(items.named("items")), err
	}
	if types != 0 && e.types != 0 && types&e.types == 0 {
		return nil, errors.New("it does not apply to a field of this type")
	}
	value := plain.NewString(e.value)
	switch e.name {
	case "description", "title", "format", "pattern":
	case "enum", "default":
		value = tagValue(e.value, types)
		if !types.admits(&value) {
			return nil, errors.New("the field cannot hold this value; write an array or an object as JSON")
		}
	default:
		value = tagValue(e.value, 0)
	}
	if e.name == "enum" {
		value = plain.NewArray(append(k.get("enum").Items(), value)...)
	}
	if form, known := keywordForms[e.name]; known && !form.fits(&value) {
		return nil, errors.New("the value is not " + form.name)
	}
	return k.set(value.Named(e.name)), nil
}

// tagValue reads a value as JSON, unless it is for a string or is not JSON.
func tagValue(text string, types typeSet) plain.Node {
	if value, err := plain.ParseJSON([]byte(text), nil); err == nil && types != stringType {
		return *value
	}
	return plain.NewString(text)
}

func (k keywords) get(key string) *plain.Node { return new(plain.NewObject(k...)).Get(key) }

func (k keywords) set(keyword plain.Node) keywords {
	others := slices.DeleteFunc(slices.Clone(k), func(other plain.Node) bool { return other.Key == keyword.Key })
	return append(others, keyword)
}
