package builtins

import (
	"strings"

	"github.com/codemode/codemode/internal/wire/jsoncodec"
	"github.com/codemode/codemode/interp/value"
)

func init() {
	defineNamespace("JSON",
		method("parse", 2, scales(3), jsonParse),
		method("stringify", 3, scales(6), jsonStringify),
		toStringTag("JSON"),
	)
}

func jsonParse(r *value.Run, _ value.Value, args value.Args) value.Value {
	text := r.ToString(args.At(0))
	r.Hold(text.Value())
	v, err := jsoncodec.Parse(r, text)
	if err != nil {
		argument := args.At(0)
		r.Throw(r.Errorf(value.SyntaxErrorPrototype, "%v", err).HintLater(func() []string { return jsonParseHints(argument, err) }).Value())
	}
	if reviver := args.At(1); reviver.IsCallable() {
		r.Hold(v)
		return reviveAll(r, reviver, text, v)
	}
	return v
}

// jsonRoot returns the object that a reviver or a replacer first gets as this.
func jsonRoot(r *value.Run, v value.Value) (*value.Object, value.Key) {
	root, key := r.NewObject(), r.StringKey(value.String{})
	r.Put(root, key, v, value.Plain)
	return root, key
}

func jsonStringify(r *value.Run, _ value.Value, args value.Args) value.Value {
	var format jsoncodec.Format
	if replacer := args.At(1); replacer.IsCallable() {
		format.Replace = func(holder *value.Object, name, v value.Value) value.Value {
			if holder == nil {
				holder, _ = jsonRoot(r, args.At(0))
			}
			return r.Call(replacer, holder.Value(), r.ToString(name).Value(), v)
		}
	} else if list := replacer.Array(); list != nil {
		format.Keys = jsonKeys(r, list)
	}
	format.Indent = jsonIndent(r, args.At(2))
	if text, ok := jsoncodec.Stringify(r, args.At(0), format); ok {
		return text.Value()
	}
	return value.Undefined
}

// jsonKeys returns the distinct names in a replacer that is an array.
func jsonKeys(r *value.Run, list *value.Array) []value.Key {
	names := r.NewTable(value.ClassSet, value.SetPrototype)
	r.Hold(names.Value())
	for i := range list.Len() {
		r.Step(2)
		v := r.GetIndex(&list.Object, i)
		if t := unboxedType(v); t == value.TypeString || t == value.TypeNumber {
			names.Put(r, r.ToString(v).Value(), value.Undefined)
		}
	}
	r.Scratch(names.Len() * value.SizeOf[value.Key]())
	keys := make([]value.Key, names.Len())
	var cursor value.Cursor
	for i := range keys {
		name, _, _ := names.Next(r, &cursor)
		keys[i] = r.ToKey(name)
	}
	return keys
}

func jsonIndent(r *value.Run, space value.Value) string {
	const maxIndent = 10
	switch unboxedType(space) {
	case value.TypeNumber:
		return strings.Repeat(" ", int(min(max(r.ToInteger(space), 0), maxIndent)))
	case value.TypeString:
		s := r.ToString(space)
		return r.WTF8(r.Substring(s, 0, min(s.Len(), maxIndent)))
	}
	return ""
}

func unboxedType(v value.Value) value.Type {
	if boxed := v.Wrapper(); boxed != nil {
		return boxed.Primitive.Type()
	}
	return v.Type()
}
