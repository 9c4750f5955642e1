package inspect

import "github.com/codemode/codemode/interp/value"

// data returns o[key] unless that would call a getter.
func (p *printer) data(o *value.Object, key value.Key) value.Value {
	if property, _ := p.r.Lookup(o, key); property.Attrs&value.Accessor == 0 {
		return property.Value
	}
	return value.Undefined
}

// textAt is data for a string. Anything else gives the empty string.
func (p *printer) textAt(o *value.Object, key value.Key) value.String {
	if v := p.data(o, key); v.IsString() {
		return v.Str()
	}
	return value.String{}
}

// className returns the name of the nearest named constructor that o is an
// instance of, which is empty if there is none.
func (p *printer) className(o *value.Object) value.String {
	for proto := o.Proto(); proto != nil; proto = proto.Proto() {
		own, _ := p.r.GetOwn(proto, value.KeyConstructor)
		fn := own.Value.Function()
		if fn == nil {
			continue
		}
		if name := p.textAt(&fn.Object, value.KeyName); name.Len() > 0 && p.r.Inherits(o, p.data(&fn.Object, value.KeyPrototype).Object()) {
			return name
		}
	}
	return value.String{}
}

// tag returns the Symbol.toStringTag of o, if neither its class nor its keys show it.
func (p *printer) tag(o *value.Object, class value.String) value.String {
	key := value.SymbolToStringTag.Key()
	tag := p.textAt(o, key)
	if own, _ := p.r.GetOwn(o, key); own.Attrs&value.Enumerable != 0 || p.r.EqualStrings(tag, class) {
		return value.String{}
	}
	return tag
}

const noSize = -1

// prefix writes what comes before the brackets, as in `Cache(2) [Map] `. Kind
// names an object that has no class. A plain object or array gets nothing.
func (p *printer) prefix(o *value.Object, kind string, size int64) {
	if o.Shape() == value.ArrayShape || o.Regular() && o.Proto() == value.ObjectPrototype {
		return
	}
	class := p.className(o)
	tag := p.tag(o, class)
	switch {
	case class.Len() == 0:
		p.text.Byte('[')
		p.text.ASCII(kind)
		p.size(size)
		p.text.ASCII(": null prototype]")
	case tag.Len() == 0 && class.Is(kind) && (kind == "Object" || kind == "Array"):
		return
	default:
		p.raw(class)
		p.size(size)
	}
	if tag.Len() > 0 {
		p.text.ASCII(" [")
		p.raw(tag)
		p.text.Byte(']')
	}
	p.text.Byte(' ')
}

func (p *printer) size(n int64) {
	if n != noSize {
		p.text.Byte('(')
		p.text.Number(float64(n))
		p.text.Byte(')')
	}
}

// subclass writes the class of o between two texts, unless it is the usual one.
func (p *printer) subclass(o *value.Object, usual, before, after string) {
	if class := p.className(o); class.Len() > 0 && !class.Is(usual) {
		p.text.ASCII(before)
		p.raw(class)
		p.text.ASCII(after)
	}
}
