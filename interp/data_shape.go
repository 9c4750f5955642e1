package interp

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/codemode/codemode/internal/base/identifier"
	"github.com/codemode/codemode/interp/value"
)

// These bound a description, and so the work of making one.
const (
	maxShapeBytes = 500
	maxShapeDepth = 4
	maxShapeKeys  = 40
)

// describeShape gives the keys and types of data in TypeScript's notation, as deep as fits.
func describeShape(v value.Value) string {
	for depth := maxShapeDepth; ; depth-- {
		var w shapeWriter
		w.write(v, depth)
		if w.Len() <= maxShapeBytes || depth == 1 {
			return w.String()
		}
	}
}

type shapeWriter struct{ strings.Builder }

// write describes v with so many levels of objects.
func (w *shapeWriter) write(v value.Value, depth int) {
	item, brackets := firstItem(v)
	switch o := item.Object(); {
	case item.IsHole():
	case item.IsNull():
		w.WriteString("null")
	case o == nil || depth == 0 || o.Class() != value.ClassObject:
		w.WriteString(value.TypeOf(item).ASCII())
	default:
		w.object(o, depth)
	}
	w.WriteString(brackets)
}

// firstItem looks inside arrays. It gives a hole for an empty one.
func firstItem(v value.Value) (item value.Value, brackets string) {
	for range maxShapeDepth {
		a := v.Array()
		if a == nil {
			break
		}
		brackets += "[]"
		if len(a.Elements) == 0 {
			return value.Hole(), brackets
		}
		v = a.Elements[0]
	}
	return v, brackets
}

func (w *shapeWriter) object(o *value.Object, depth int) {
	opener, shown := "{ ", 0
	for name, v := range firstProperties(o) {
		if w.Len() > maxShapeBytes {
			break
		}
		w.WriteString(opener + quoteKey(name) + ": ")
		w.write(v, depth-1)
		opener, shown = ", ", shown+1
	}
	switch {
	case shown < o.Shape().Len():
		w.WriteString(opener + "… }")
	case shown == 0:
		w.WriteString("{}")
	default:
		w.WriteString(" }")
	}
}

// firstProperties yields the names and values of the first few own properties. It runs no script code.
func firstProperties(o *value.Object) func(yield func(string, value.Value) bool) {
	return func(yield func(string, value.Value) bool) {
		for i := range min(o.Shape().Len(), maxShapeKeys) {
			var name string
			if key := o.Shape().Key(i); key.Raw().IsString() {
				name = value.Shorten(key.Raw().Str())
			} else if index, ok := key.Index(); ok {
				name = fmt.Sprint(index)
			} else {
				continue
			}
			if !yield(name, o.Slots()[i]) {
				return
			}
		}
	}
}

func quoteKey(name string) string {
	if identifier.Valid(name) {
		return name
	}
	return strconv.Quote(name)
}

// pathTo returns the shortest way from data to a property of that name, such as
// ".commit.author.date", or "" if there is none near.
func pathTo(data value.Value, name string) string {
	const maxObjects = 50
	type branch struct {
		path string
		data value.Value
	}
	queue := []branch{{"", data}}
	for i := 0; i < min(len(queue), maxObjects); i++ {
		item, brackets := firstItem(queue[i].data)
		if !item.IsObject() {
			continue
		}
		for key, v := range firstProperties(item.Object()) {
			step := "." + key
			if !identifier.Valid(key) {
				step = "[" + strconv.Quote(key) + "]"
			}
			path := queue[i].path + strings.ReplaceAll(brackets, "[]", "[0]") + step
			if key == name && path != step {
				return path
			}
			if v.IsObject() {
				queue = append(queue, branch{path, v})
			}
		}
	}
	return ""
}

// shapeHint describes data that lacks a property, and says where one of that name is.
func shapeHint(data value.Value, name string) string {
	hint := "The data's shape is " + describeShape(data) + "."
	if path := pathTo(data, name); path != "" {
		hint += " It has " + path + "."
	}
	return hint
}
