package builtins

import (
	"cmp"

	"github.com/codemode/codemode/interp/value"
)

func init() {
	define("Object.prototype", value.ObjectPrototype,
		method("__defineGetter__", 2, fixed(4), objectAccessorDefiner(value.HasGetter)),
		method("__defineSetter__", 2, fixed(4), objectAccessorDefiner(value.HasSetter)),
		method("__lookupGetter__", 1, fixed(2), objectAccessorFinder(value.Property.Getter)),
		method("__lookupSetter__", 1, fixed(2), objectAccessorFinder(value.Property.Setter)),
		accessor("__proto__", fixed(2), objectGetProto, objectSetProto),
		method("hasOwnProperty", 1, fixed(2), objectHasOwnProperty).withShortcut(hasOwnName),
		method("isPrototypeOf", 1, scales(1), objectIsPrototypeOf),
		method("propertyIsEnumerable", 1, fixed(2), objectPropertyIsEnumerable),
		method("toLocaleString", 0, fixed(2), objectToLocaleString),
		method("toString", 0, fixed(4), objectToString).withShortcut(untaggedToString),
		method("valueOf", 0, fixed(1), objectValueOf),
	)
}

func objectAccessorDefiner(half value.Fields) value.Native {
	return func(r *value.Run, this value.Value, args value.Args) value.Value {
		o := r.ToObject(this)
		d := value.Descriptor{Attrs: value.Enumerable | value.Configurable, Has: half | value.HasEnumerable | value.HasConfigurable}
		if fn := r.Callable(args.At(1)).Value(); half == value.HasGetter {
			d.Getter = fn
		} else {
			d.Setter = fn
		}
		r.Define(o, r.ToKey(args.At(0)), d)
		return value.Undefined
	}
}

func objectAccessorFinder(half func(value.Property) value.Value) value.Native {
	return func(r *value.Run, this value.Value, args value.Args) value.Value {
		if p, _ := r.Lookup(r.ToObject(this), r.ToKey(args.At(0))); p.Attrs&value.Accessor != 0 {
			return half(p)
		}
		return value.Undefined
	}
}

func objectGetProto(r *value.Run, this value.Value, _ value.Args) value.Value {
	if proto := r.ToObject(this).Proto(); proto != nil {
		return proto.Value()
	}
	return value.Null
}

func objectSetProto(r *value.Run, this value.Value, args value.Args) value.Value {
	if o, proto := r.ToObject(this), args.At(0); proto.IsObject() || proto.IsNull() {
		r.SetProto(o, proto.Object())
	}
	return value.Undefined
}

func hasOwnName(r *value.Run, this, name, _ value.Value) (value.Value, bool) {
	o := this.Object()
	if o == nil || o.Class() != value.ClassObject || !name.IsString() {
		return value.Undefined, false
	}
	_, found := r.GetOwn(o, r.StringKey(name.Str()))
	return value.Bool(found), true
}

func objectHasOwnProperty(r *value.Run, this value.Value, args value.Args) value.Value {
	key := r.ToKey(args.At(0))
	_, found := r.GetOwn(r.ToObject(this), key)
	return value.Bool(found)
}

func objectIsPrototypeOf(r *value.Run, this value.Value, args value.Args) value.Value {
	o := args.At(0).Object()
	return value.Bool(o != nil && r.Inherits(o, r.ToObject(this)))
}

func objectPropertyIsEnumerable(r *value.Run, this value.Value, args value.Args) value.Value {
	key := r.ToKey(args.At(0))
	p, _ := r.GetOwn(r.ToObject(this), key)
	return value.Bool(p.Attrs&value.Enumerable != 0)
}

func objectToLocaleString(r *value.Run, this value.Value, _ value.Args) value.Value {
	return r.CallMethod(this, value.KeyToString)
}

// untaggedToString is for the values that surely have no Symbol.toStringTag.
func untaggedToString(_ *value.Run, this, _, _ value.Value) (value.Value, bool) {
	o := this.Object()
	untagged := this.IsString() || this.IsNumber() ||
		o != nil && (o.Shape() == value.ArrayShape || o.Plain() && o.Proto() == value.ObjectPrototype)
	if !untagged {
		return value.Undefined, false
	}
	return builtinTag(this).Value(), true
}

func objectToString(r *value.Run, this value.Value, _ value.Args) value.Value {
	var tag value.Value
	if !this.IsNullish() {
		tag = r.GetV(this, value.SymbolToStringTag.Key()) // no script can put a getter above a primitive
	}
	if !tag.IsString() {
		return builtinTag(this).Value()
	}
	text := r.NewBuilder()
	text.ASCII("[object ")
	text.Append(tag.Str())
	text.Byte(']')
	return text.String().Value()
}

var (
	undefinedTag, nullTag = value.Static("[object Undefined]"), value.Static("[object Null]")
	objectTag, regExpTag  = value.Static("[object Object]"), value.Static("[object RegExp]")
	classTags             = [value.ClassOpaque + 1]value.String{
		value.ClassArguments: value.Static("[object Arguments]"),
		value.ClassArray:     value.Static("[object Array]"),
		value.ClassDate:      value.Static("[object Date]"),
		value.ClassError:     value.Static("[object Error]"),
		value.ClassFunction:  value.Static("[object Function]"),
	}
	primitiveTags = [value.TypeObject]value.String{
		value.TypeBoolean: value.Static("[object Boolean]"),
		value.TypeNumber:  value.Static("[object Number]"),
		value.TypeString:  value.Static("[object String]"),
	}
)

// builtinTag is what toString gives for a value that has no Symbol.toStringTag.
func builtinTag(v value.Value) value.String {
	switch {
	case v.IsUndefined():
		return undefinedTag
	case v.IsNull():
		return nullTag
	case asRegExp(v) != nil:
		return regExpTag
	case v.Wrapper() != nil:
		v = v.Wrapper().Primitive
	case v.IsObject():
		return cmp.Or(classTags[v.Object().Class()], objectTag)
	}
	return cmp.Or(primitiveTags[v.Type()], objectTag)
}

func objectValueOf(r *value.Run, this value.Value, _ value.Args) value.Value {
	return r.ToObject(this).Value()
}
