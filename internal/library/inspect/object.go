package inspect

import (
	"math"
	"slices"
	"strings"

	"github.com/codemode/codemode/internal/library/datetime"
	"github.com/codemode/codemode/interp/value"
)

const objectSteps = 8

func (p *printer) object(o *value.Object) {
	p.r.Step(objectSteps)
	l := list{brackets: "{}"}
	switch v := o.Value(); o.Class() {
	case value.ClassArray:
		p.array(&l, v.Array())
	case value.ClassTypedArray:
		p.typedArray(&l, v.TypedArray())
	case value.ClassMap:
		p.table(&l, v.Map(), "Map")
	case value.ClassSet:
		p.table(&l, v.Set(), "Set")
	case value.ClassPromise:
		p.promise(&l, v.Promise())
	case value.ClassFunction:
		l.optional = true
		p.function(v.Function())
	case value.ClassDate:
		l.optional = true
		p.date(v.Date())
	case value.ClassWrapper:
		l.optional = true
		p.wrapper(v.Wrapper())
	case value.ClassError:
		p.error(o)
		return
	case value.ClassArguments:
		p.text.ASCII("[Arguments] ")
	default:
		if data, ok := value.DataOf[Inspectable](v); ok {
			p.view(&l, o, data.Inspect(p.r))
		} else {
			p.prefix(o, "Object", noSize)
		}
	}
	p.properties(&l, o, nil)
	p.finish(&l)
}

// properties writes the enumerable properties of o that are not already shown.
func (p *printer) properties(l *list, o *value.Object, shown []value.Key) {
	if shape := o.Shape(); o.Regular() {
		for i, v := range o.Slots() {
			p.property(l, shape.Key(i), value.Property{Value: v})
		}
		return
	} else if shape.Len() == 0 && o.Class() != value.ClassOpaque {
		return
	}
	indexed := o.Class() == value.ClassArray || o.Class() == value.ClassTypedArray || o.Class() == value.ClassWrapper
	for _, key := range p.r.OwnKeys(o, value.StringKeys|value.SymbolKeys|value.OnlyEnumerable) {
		_, isIndex := key.Index()
		if isIndex && indexed || slices.ContainsFunc(shown, func(k value.Key) bool { return p.r.SameKey(k, key) }) {
			continue
		}
		property, _ := p.r.GetOwn(o, key)
		p.property(l, key, property)
	}
}

func (p *printer) property(l *list, key value.Key, property value.Property) {
	p.item(l)
	p.key(key)
	p.text.ASCII(": ")
	p.content(property)
}

func (p *printer) content(property value.Property) {
	if property.Attrs&value.Accessor == 0 {
		p.value(property.Value)
		return
	}
	switch get, set := property.Getter().IsCallable(), property.Setter().IsCallable(); {
	case get && set:
		p.styled(styleSpecial, "[Getter/Setter]")
	case get:
		p.styled(styleSpecial, "[Getter]")
	case set:
		p.styled(styleSpecial, "[Setter]")
	default:
		p.value(value.Undefined)
	}
}

func (p *printer) array(l *list, a *value.Array) {
	p.prefix(&a.Object, "Array", a.Len())
	l.brackets = "[]"
	next := int64(0)
	element := func(i int64, property value.Property) {
		p.holes(l, i-next)
		p.item(l)
		p.content(property)
		next = i + 1
	}
	p.r.Step(len(a.Elements) / 4)
	for i, v := range a.Elements {
		if !v.IsHole() {
			element(int64(i), value.Property{Value: v})
		}
	}
	if !a.Dense() {
		for _, key := range p.r.OwnKeys(&a.Object, value.StringKeys) {
			if i, ok := key.Index(); ok {
				property, _ := p.r.GetOwn(&a.Object, key)
				element(int64(i), property)
			}
		}
	}
	p.holes(l, a.Len()-next)
}

func (p *printer) holes(l *list, n int64) {
	if n == 0 {
		return
	}
	p.item(l)
	if n == 1 {
		p.label("<", 1, " empty item>")
	} else {
		p.label("<", int(n), " empty items>")
	}
}

func (p *printer) typedArray(l *list, t *value.TypedArray) {
	if t.Type == value.ElementUint8 && p.className(&t.Object).Is("Buffer") {
		l.optional = true
		p.hex("<Buffer ", t.Data)
		return
	}
	kind := t.Type.String() + "Array"
	p.prefix(&t.Object, kind, int64(t.Len()))
	if class := p.className(&t.Object); class.Len() > 0 && !class.Is(kind) {
		p.text.ASCII("[" + kind + "] ")
	}
	l.brackets = "[]"
	for i := range t.Len() {
		p.item(l)
		p.value(t.At(p.r, i))
	}
}

func (p *printer) hex(opening string, data []byte) {
	const digits = "0123456789abcdef"
	p.text.ASCII(opening)
	for i, b := range data {
		p.r.Step(2)
		if i > 0 {
			p.text.Byte(' ')
		}
		p.text.Byte(digits[b>>4])
		p.text.Byte(digits[b&0xf])
	}
	p.text.Byte('>')
}

func (p *printer) table(l *list, t *value.Table, kind string) {
	p.prefix(&t.Object, kind, int64(t.Len()))
	var cursor value.Cursor
	for key, v, ok := t.Next(p.r, &cursor); ok; key, v, ok = t.Next(p.r, &cursor) {
		p.item(l)
		p.value(key)
		if t.Class() == value.ClassMap {
			p.text.ASCII(" => ")
			p.value(v)
		}
	}
}

func (p *printer) promise(l *list, promise *value.Promise) {
	p.prefix(&promise.Object, "Promise", noSize)
	p.item(l)
	switch promise.State {
	case value.Pending:
		p.styled(styleSpecial, "<pending>")
		return
	case value.Rejected:
		p.styled(styleSpecial, "<rejected> ")
	}
	p.value(promise.Result)
}

func (p *printer) view(l *list, o *value.Object, view View) {
	p.r.HoldData(&view)
	switch {
	case view.Text.Len() > 0:
		l.optional = true
		p.begin(styleText)
		p.raw(view.Text)
		p.end()
	case view.Name != "":
		p.text.ASCII(view.Name + " ")
	default:
		p.prefix(o, "Object", noSize)
	}
	if view.Note != "" {
		p.item(l)
		p.styled(styleSpecial, view.Note)
	}
	for _, field := range view.Fields {
		p.field(l, field)
	}
	for i, v := range view.Items {
		if view.Pairs && i%2 == 1 {
			p.text.ASCII(" => ")
		} else {
			p.item(l)
		}
		p.value(v)
	}
}

func (p *printer) field(l *list, field Field) {
	if !field.Internal {
		p.property(l, p.r.NewKey(field.Name), value.Property{Value: field.Value})
		return
	}
	p.item(l)
	p.text.ASCII("[" + field.Name + "]: ")
	if field.Hex {
		p.hex("<", field.Value.Bytes().Data)
	} else {
		p.value(field.Value)
	}
}

func (p *printer) function(fn *value.Function) {
	p.begin(styleSpecial)
	p.text.Byte('[')
	class, separator := isClass(fn.Code), ": "
	switch kind := p.textAt(&fn.Object, value.SymbolToStringTag.Key()); {
	case class:
		p.text.ASCII("class")
		separator = " "
	case kind.Len() > 0:
		p.raw(kind)
	default:
		p.text.ASCII("Function")
	}
	if name := p.textAt(&fn.Object, value.KeyName); name.Len() > 0 {
		p.text.ASCII(separator)
		p.raw(name)
	} else {
		p.text.ASCII(" (anonymous)")
	}
	if parent := p.textAt(fn.Proto(), value.KeyName); class && parent.Len() > 0 {
		p.text.ASCII(" extends ")
		p.raw(parent)
	}
	p.text.Byte(']')
	p.end()
}

// isClass tells a class from a method whose name starts with "class" by its being a constructor.
func isClass(code *value.Code) bool {
	return code.Construct != nil && code.Source != nil && strings.HasPrefix(code.Source.Text[code.Start:code.End], "class")
}

func (p *printer) date(d *value.Date) {
	p.subclass(&d.Object, "Date", "", " ")
	if math.IsNaN(d.Time) {
		p.styled(styleDate, "Invalid Date")
		return
	}
	p.r.Step(10)
	p.styled(styleDate, string(datetime.AppendISO(nil, int64(d.Time))))
}

var wrapperNames = [...]string{
	value.TypeBoolean: "Boolean", value.TypeNumber: "Number", value.TypeString: "String",
	value.TypeSymbol: "Symbol", value.TypeBigInt: "BigInt",
}

func (p *printer) wrapper(w *value.Wrapper) {
	kind := wrapperNames[w.Primitive.Type()]
	p.text.Byte('[')
	p.text.ASCII(kind)
	p.subclass(&w.Object, kind, " (", ")")
	p.text.ASCII(": ")
	p.value(w.Primitive)
	p.text.Byte(']')
}
