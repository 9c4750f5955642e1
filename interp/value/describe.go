package value

import (
	"strconv"
	"strings"
)

// maxQuoted is how many code units of a script's text a message repeats.
const maxQuoted = 60

var typeNames = [...]String{
	TypeUndefined: Static("undefined"), TypeNull: objectTypeName, TypeBoolean: Static("boolean"),
	TypeNumber: Static("number"), TypeString: Static("string"), TypeSymbol: Static("symbol"),
	TypeBigInt: Static("bigint"), TypeObject: objectTypeName,
}

var objectTypeName, functionTypeName = Static("object"), Static("function")

// TypeOf is the typeof operator.
func TypeOf(v Value) String {
	if v.IsCallable() {
		return functionTypeName
	}
	return typeNames[v.Type()]
}

// Name returns what typeof gives for a value of this type that is no function.
func (t Type) Name() String { return typeNames[t] }

// Shorten returns the start of s, for a message.
func Shorten(s String) string {
	if s.Len() > maxQuoted {
		return string(s.View(0, maxQuoted).appendUTF8(nil, false)) + "…"
	}
	return string(s.appendUTF8(nil, false))
}

// Describe names v briefly, for a message. It runs no script code.
func (r *Run) Describe(v Value) string {
	switch v.Type() {
	case TypeString:
		r.Step(2 * min(v.Str().Len(), maxQuoted))
		return strconv.Quote(Shorten(v.Str()))
	case TypeSymbol:
		if description := v.Symbol().Description; description.IsString() {
			return "Symbol(" + Shorten(description.Str()) + ")"
		}
		return "Symbol()"
	case TypeBigInt:
		if v.BigInt().BitLen() > 200 {
			return "a large BigInt"
		}
		return v.BigInt().String() + "n"
	case TypeObject:
		if fn := v.Function(); fn != nil {
			return "function " + Shorten(fn.Code.Name)
		}
		return "#<" + Shorten(r.ConstructorName(v.Object())) + ">"
	}
	return r.ToString(v).ASCII()
}

var objectName = Static("Object")

// ConstructorName returns the name of the class of o. It runs no script code.
func (r *Run) ConstructorName(o *Object) String {
	p, _ := r.Lookup(o.Proto(), KeyConstructor)
	if fn := p.Value.Function(); fn != nil {
		if name, _ := r.GetOwn(&fn.Object, KeyName); name.Value.IsString() && name.Value.Str().Len() > 0 {
			return name.Value.Str()
		}
	}
	if tag, _ := r.Lookup(o, SymbolToStringTag.Key()); tag.Value.IsString() { // an iterator or a generator
		return tag.Value.Str()
	}
	return objectName
}

// KeyText names a key briefly, for a message.
func (r *Run) KeyText(key Key) string {
	switch {
	case key.isPrivate():
		return r.KeyText(Key{name: key.name.Symbol().Description})
	case key.name.IsString():
		return Shorten(key.name.Str())
	}
	return r.Describe(key.name)
}

// MisuseHints returns advice for a value that was used as something it is not,
// if the value shows why.
func MisuseHints(v Value) []string {
	switch {
	case v.Promise() != nil:
		return []string{"This value is a Promise: await it first, as in `(await f()).x`."}
	case v.IsString() && looksLikeJSON(v.Str()):
		return []string{"This value is JSON text, not an object: call JSON.parse on it first."}
	}
	return nil
}

// looksLikeJSON goes by the start of s, and tells `[1, 2]` from `[error] disk full`.
func looksLikeJSON(s String) bool {
	var opener uint16
	for i := range min(s.Len(), maxQuoted) {
		switch c := s.At(i); {
		case IsSpace(c):
		case opener == '{':
			return c == '"' || c == '}'
		case opener == '[':
			return strings.ContainsRune(`{["]-0123456789tfn`, rune(c))
		case c == '{' || c == '[':
			opener = c
		default:
			return false
		}
	}
	return false
}
