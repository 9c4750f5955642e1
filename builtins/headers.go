package builtins

import (
	"strings"

	"github.com/codemode/codemode/internal/library/inspect"
	"github.com/codemode/codemode/interp/value"
)

var (
	headersLibrary   library
	headersPrototype *value.Object
)

func init() { headersLibrary.declare(defineHeaders, "Headers") }

func defineHeaders() {
	headersPrototype = value.NewSharedPrototype(value.ObjectPrototype)
	headersLibrary.defineClass(class{name: "Headers", cost: scales(5), construct: headersConstruct, prototype: headersPrototype})
	define("Headers.prototype", headersPrototype,
		method("append", 2, scales(5), headersAppend),
		method("delete", 1, scales(4), headersDelete),
		method("get", 1, scales(4), headersGet),
		method("getSetCookie", 0, scales(4), headersGetSetCookie),
		method("has", 1, scales(4), headersHas),
		method("set", 2, scales(5), headersSet),
		toStringTag("Headers"),
	)
	definePairIteration("Headers.prototype", headersPrototype, func(r *value.Run, this value.Value) *value.Array {
		return receiver[*headers](r, this, "Headers").pairs(r)
	})
}

// headers maps each name, in lower case, to an array of its values.
type headers struct{ byName *value.Table }

// setCookie is the one header whose values are listed apart, since they may hold commas.
const setCookie = "set-cookie"

func (h *headers) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[headers]())
	w.Object(&h.byName.Object)
}

// PlainData gives an object with the joined values of each name.
func (h *headers) PlainData(r *value.Run) value.Value {
	o := r.NewObject()
	r.Hold(o.Value())
	for _, name := range h.sortedNames(r) {
		r.Put(o, r.StringKey(name.Str()), h.get(r, name), value.Plain)
	}
	return o.Value()
}

// Inspect shows what a tool would get.
func (h *headers) Inspect(r *value.Run) inspect.View { return viewOfProperties(r, h.PlainData(r)) }

// sortedNames returns a held list.
func (h *headers) sortedNames(r *value.Run) []value.Value {
	names := r.NewArray(h.byName.Len())
	r.Hold(names.Value())
	var cursor value.Cursor
	for name, _, ok := h.byName.Next(r, &cursor); ok; name, _, ok = h.byName.Next(r, &cursor) {
		r.Append(names, name)
	}
	sortValues(r, names.Elements, nil)
	return names.Elements
}

// get returns the joined values of name, or null.
func (h *headers) get(r *value.Run, name value.Value) value.Value {
	values, ok := h.byName.Get(r, name)
	if !ok {
		return value.Null
	}
	separator := ", "
	if name.Str().Is("cookie") {
		separator = "; "
	}
	return joinElements(r, values.Object(), values.Array().Len(), r.NewString(separator), nil)
}

// pairs returns a held list of [name, value], in the order of iteration.
func (h *headers) pairs(r *value.Run) *value.Array {
	pairs := r.NewArray(h.byName.Len())
	r.Hold(pairs.Value())
	for _, name := range h.sortedNames(r) {
		if !name.Str().Is(setCookie) {
			r.Append(pairs, r.NewArrayOf(name, h.get(r, name)).Value())
			continue
		}
		cookies, _ := h.byName.Get(r, name)
		for _, cookie := range cookies.Array().Elements {
			r.Append(pairs, r.NewArrayOf(name, cookie).Value())
		}
	}
	return pairs
}

func (h *headers) add(r *value.Run, name, text value.Value) {
	mark := r.Hold(text)
	name = headerName(r, name)
	text = headerValue(r, text)
	if values, ok := h.byName.Get(r, name); ok {
		r.Append(values.Array(), text)
	} else {
		h.byName.Put(r, name, r.NewArrayOf(text).Value())
	}
	r.Release(mark)
}

// headerName returns a token of RFC 9110 in lower case, which is held.
func headerName(r *value.Run, v value.Value) value.Value {
	s := r.ToString(v)
	text := r.UTF8(s)
	r.Step(len(text))
	if text == "" || strings.ContainsFunc(text, func(c rune) bool { return c <= ' ' || c > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, c) }) {
		r.ThrowTypeError("%s is an invalid header name", r.Describe(s.Value()))
	}
	name := r.NewString(strings.ToLower(text)).Value()
	r.Hold(name)
	return name
}

// headerValue returns v without the white space around it, which is held.
func headerValue(r *value.Run, v value.Value) value.Value {
	s := r.ToString(v)
	text := r.UTF8(s)
	r.Step(len(text) / 2)
	text = strings.Trim(text, " \t\r\n")
	if strings.ContainsFunc(text, func(c rune) bool { return c == 0 || c == '\r' || c == '\n' || c > 0xff }) {
		r.Throw(r.Errorf(value.TypeErrorPrototype, "%s is an invalid header value", r.Describe(s.Value())).
			Hint("A header's value is one line of Latin-1. Pass other text through encodeURIComponent.").Value())
	}
	trimmed := r.NewString(text).Value()
	r.Hold(trimmed)
	return trimmed
}

func headersConstruct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	o, h := value.NewOpaque(r, r.InstanceShape(r.ProtoFor(newTarget, headersPrototype)), headers{r.NewTable(value.ClassMap, value.MapPrototype)})
	r.Hold(o.Value())
	switch source := args.At(0); {
	case source.IsUndefined():
	case !source.IsObject():
		r.ThrowTypeError("Headers takes an object or a list of [name, value] pairs, not %s", r.Describe(source))
	default:
		eachNamedValue(r, source, "header", func(name, text value.Value) { h.add(r, name, text) })
	}
	return o
}

// thisHeaders returns the receiver of a method that needs so many arguments.
func thisHeaders(r *value.Run, this value.Value, args value.Args, needed int) *headers {
	requireArguments(r, args, needed)
	return receiver[*headers](r, this, "Headers")
}

func headersAppend(r *value.Run, this value.Value, args value.Args) value.Value {
	thisHeaders(r, this, args, 2).add(r, args.At(0), args.At(1))
	return value.Undefined
}

func headersDelete(r *value.Run, this value.Value, args value.Args) value.Value {
	thisHeaders(r, this, args, 1).byName.Delete(r, headerName(r, args.At(0)))
	return value.Undefined
}

func headersGet(r *value.Run, this value.Value, args value.Args) value.Value {
	return thisHeaders(r, this, args, 1).get(r, headerName(r, args.At(0)))
}

func headersGetSetCookie(r *value.Run, this value.Value, args value.Args) value.Value {
	cookies, ok := thisHeaders(r, this, args, 0).byName.Get(r, r.NewString(setCookie).Value())
	if !ok {
		return r.NewArray(0).Value()
	}
	return r.NewArrayOf(cookies.Array().Elements...).Value()
}

func headersHas(r *value.Run, this value.Value, args value.Args) value.Value {
	_, ok := thisHeaders(r, this, args, 1).byName.Get(r, headerName(r, args.At(0)))
	return value.Bool(ok)
}

func headersSet(r *value.Run, this value.Value, args value.Args) value.Value {
	h := thisHeaders(r, this, args, 2)
	name, text := headerName(r, args[0]), headerValue(r, args[1])
	h.byName.Put(r, name, r.NewArrayOf(text).Value())
	return value.Undefined
}
