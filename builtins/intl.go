package builtins

import (
	"errors"

	"github.com/codemode/codemode/internal/library/intl"
	"github.com/codemode/codemode/interp/value"
)

var intlLibrary library

func init() { intlLibrary.declare(defineIntl, "Intl") }

func defineIntl() {
	intlLibrary.defineNamespace("Intl", toStringTag("Intl"))
	definePartShapes()
	defineIntlNumbers()
	defineIntlDates()
	defineIntlCollator()
	defineIntlList()
	defineIntlSegmenter()
	defineIntlLocale()
}

func defineOnIntl(rows ...row) { define("Intl", intlLibrary.globals["Intl"], rows...) }

// intlService is what the classes of Intl hold: an immutable format, collator or the like.
type intlService interface {
	Resolved() []intl.Setting
}

// intlClass describes a class of Intl whose objects hold an S.
type intlClass[S intlService] struct {
	name string
	// steps pays for build.
	steps int
	build func(r *value.Run, locales, options value.Value) S
	// bound is the method, such as "format", that stays bound to its object when passed
	// as a callback. The older classes have one, and they also work without `new`.
	bound   intlMethod[S]
	methods []intlMethod[S]
}

type intlMethod[S intlService] struct {
	name   string
	length int
	cost   cost
	call   func(r *value.Run, service S, args value.Args) value.Value
}

// intlServiceSize is about the memory of a format or a collator.
const intlServiceSize = 768

type intlObject[S intlService] struct {
	service S
	bound   value.Value
}

func (o *intlObject[S]) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[intlObject[S]]() + intlServiceSize)
	w.Value(o.bound)
}

func defineIntlClass[S intlService](c intlClass[S]) {
	owner := "Intl." + c.name
	prototype := value.NewSharedPrototype(value.ObjectPrototype)
	objectOf := func(r *value.Run, this value.Value) *intlObject[S] { return receiver[*intlObject[S]](r, this, owner) }
	definition := class{name: c.name, cost: fixed(c.steps), prototype: prototype}
	definition.construct = func(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
		shape := r.InstanceShape(r.ProtoFor(newTarget, prototype))
		r.Alloc(intlServiceSize)
		o, _ := value.NewOpaque(r, shape, intlObject[S]{service: c.build(r, args.At(0), args.At(1))})
		return o
	}
	rows := []row{toStringTag(owner), method("resolvedOptions", 0, fixed(150), func(r *value.Run, this value.Value, _ value.Args) value.Value {
		return settingsObject(r, objectOf(r, this).service.Resolved())
	})}
	for _, m := range c.methods {
		rows = append(rows, method(m.name, m.length, m.cost, func(r *value.Run, this value.Value, args value.Args) value.Value {
			return m.call(r, objectOf(r, this).service, args)
		}))
	}
	if m := c.bound; m.call != nil {
		definition.call = func(r *value.Run, _ value.Value, args value.Args) value.Value {
			return definition.construct(r, &r.Callee().Object, args).Value()
		}
		code := &value.Code{Length: m.length, Cost: m.cost.steps, Native: func(r *value.Run, _ value.Value, args value.Args) value.Value {
			return m.call(r, objectOf(r, r.Callee().Captured[0]).service, args)
		}}
		rows = append(rows, getter(m.name, fixed(1), func(r *value.Run, this value.Value, _ value.Args) value.Value {
			o := objectOf(r, this)
			if o.bound.IsUndefined() {
				o.bound = r.NewNative(code, this).Value()
			}
			return o.bound
		}))
	}
	constructor := newClass(definition, method("supportedLocalesOf", 1, scales(5), intlSupportedLocalesOf))
	defineOnIntl(constant(c.name, constructor.Value()))
	define(owner+".prototype", prototype, rows...)
}

// intlBuilder adapts a constructor of package intl to a script's arguments.
func intlBuilder[S any](build func(intl.Locale, intl.Options) (S, error)) func(*value.Run, value.Value, value.Value) S {
	return func(r *value.Run, locales, options value.Value) S {
		service, err := build(chooseLocale(r, locales), optionsForIntl(r, options))
		checkIntl(r, err)
		return service
	}
}

func settingsObject(r *value.Run, settings []intl.Setting) value.Value {
	o := r.NewObject()
	for _, setting := range settings {
		var v value.Value
		switch x := setting.Value.(type) {
		case string:
			v = r.NewString(x).Value()
		case int:
			v = value.Int(x)
		case bool:
			v = value.Bool(x)
		case []string:
			v = intlStrings(r, x)
		}
		r.CreateData(o, r.NewKey(setting.Name), v)
	}
	return o.Value()
}

func intlStrings(r *value.Run, texts []string) value.Value {
	list := r.NewArray(len(texts))
	for _, text := range texts {
		r.Append(list, r.NewString(text).Value())
	}
	return list.Value()
}

func checkIntl(r *value.Run, err error) {
	if err == nil {
		return
	}
	if fault, ok := errors.AsType[*intl.Error](err); ok && fault.IsType {
		r.ThrowTypeError("%v", err)
	}
	r.ThrowRangeError("%v", err)
}

// intlOptions lets package intl read a script's options object.
type intlOptions struct {
	r      *value.Run
	object *value.Object
}

func optionsForIntl(r *value.Run, options value.Value) intl.Options {
	if options.IsUndefined() {
		return nil
	}
	return intlOptions{r, r.ToObject(options)}
}

func (o intlOptions) Get(name string) intl.Option {
	v := o.read(name)
	if v.IsUndefined() {
		return nil
	}
	o.r.Hold(v)
	o.r.Step(8)
	return intlOption{o.r, v}
}

func (o intlOptions) read(name string) value.Value {
	// Most options are absent from a short literal, which is quicker to scan than a key is to make.
	if shape := o.object.Shape(); o.object.Regular() && o.object.Proto() == value.ObjectPrototype {
		o.r.Step(1 + shape.Len()/2)
		for i := range shape.Len() {
			if shape.Key(i).Raw().Str().Is(name) {
				return o.object.Slots()[i]
			}
		}
		return value.Undefined
	}
	return o.r.Get(o.object, o.r.NewKey(name))
}

type intlOption struct {
	r *value.Run
	v value.Value
}

func (o intlOption) ToNumber() float64 { return o.r.ToNumber(o.v) }
func (o intlOption) ToBoolean() bool   { return o.v.Truthy() }
func (o intlOption) IsBoolean() bool   { return o.v.IsBool() }
func (o intlOption) ToString() string  { return intlWord(o.r, o.v) }

// intlWord converts an option, a code or a tag. No valid one is long, so the rest need not be read or paid for.
func intlWord(r *value.Run, v value.Value) string {
	s := r.ToString(v)
	return r.UTF8(s.View(0, min(s.Len(), intl.MaxTagLength+1)))
}
