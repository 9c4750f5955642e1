package schema

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

// jsonField is a struct field as encoding/json sees it.
type jsonField struct {
	reflect.StructField
	name          string
	options       []string
	tagged        bool
	depth         int  // how many embedded structs lead to it
	behindPointer bool // one of those may be nil
}

// quoted reports whether the "string" option applies.
func (f jsonField) quoted() bool {
	return slices.Contains(f.options, "string") && scalar(indirect(f.Type)) != nil
}

// outranks reports whether f hides a field of the same name.
func (f jsonField) outranks(other jsonField) bool {
	return f.depth < other.depth || f.depth == other.depth && f.tagged && !other.tagged
}

func indirect(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// jsonFields lists the fields of a struct that reach JSON, in order. Of several with
// one name, only one that outranks all the others does.
func jsonFields(t reflect.Type) []jsonField {
	candidates := appendFields(nil, []reflect.Type{t}, false)
	rivals := map[string][]int{}
	for i, f := range candidates {
		rivals[f.name] = append(rivals[f.name], i)
	}
	var visible []jsonField
	for i, f := range candidates {
		if !slices.ContainsFunc(rivals[f.name], func(j int) bool { return j != i && !f.outranks(candidates[j]) }) {
			visible = append(visible, f)
		}
	}
	return visible
}

// appendFields appends the fields of the last of a chain of embedded structs.
func appendFields(fields []jsonField, chain []reflect.Type, behindPointer bool) []jsonField {
	for f := range chain[len(chain)-1].Fields() {
		tag := f.Tag.Get("json")
		name, options, _ := strings.Cut(tag, ",")
		inner := indirect(f.Type)
		embeddedStruct := f.Anonymous && inner.Kind() == reflect.Struct
		switch {
		case tag == "-" || !f.IsExported() && !embeddedStruct:
		case name != "" || !embeddedStruct:
			fields = append(fields, jsonField{f, cmp.Or(name, f.Name), strings.Split(options, ","), name != "", len(chain), behindPointer})
		case !slices.Contains(chain, inner):
			fields = appendFields(fields, append(chain, inner), behindPointer || inner != f.Type)
		}
	}
	return fields
}
