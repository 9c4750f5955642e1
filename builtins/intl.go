package builtins

import (
	"errors"

	"github.com/codemode/codemode/internal/library/intl"
	"github.com/codemode/codemode/interp/value"
)

var intlNamespace = defineNamespace("Intl", toStringTag("Intl"))

// intlService is what the classes of Intl hold: an immutable format or collator.
type intlService interface {
	Resolved() []intl.Setting
}

// intlClass describes a class of Intl whose objects hold an S.
type intlClass[S intlService] struct {
	name string
	// steps pays for build.
	steps int
	build func(r *value.Run, locales, options value.Value) S
	// verb is the method, such as "format", that stays bound to its object when
	// passed as a callback. It takes length arguments.
	verb   string
	length int
	apply  func(r *value.Run, service S, args value.Args) value.Value
	// parts is formatToParts, if the class has it.
	parts func(r *value.Run, service S, v value.Value) intl.Parts
}

// intlServiceSize is an upper bound on the memory of a format or a collator.
const intlServiceSize = 384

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
	construct := func(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
		shape := r.InstanceShape(r.ProtoFor(newTarget, prototype))
		r.Alloc(intlServiceSize)
		o, _ := value.NewOpaque(r, shape, intlObject[S]{service: c.build(r, args.At(0), args.At(1))})
		return o
	}
	call := func(r *value.Run, _ value.Value, args value.Args) value.Value {
		return construct(r, &r.Callee().Object, args).Value()
	}
	constructor := newClass(class{name: c.name, cost: fixed(c.steps), call: call, construct: construct, prototype: prototype},
		method("supportedLocalesOf", 1, scales(5), intlSupportedLocalesOf))
	define("Intl", intlNamespace, constant(c.name, constructor.Value()))

	bound := &value.Code{Length: c.length, Cost: 2, Native: func(r *value.Run, _ value.Value, args value.Args) value.Value {
		return c.apply(r, receiver[*intlObject[S]](r, r.Callee().Captured[0], owner).service, args)
	}}
	define(owner+".prototype", prototype,
		getter(c.verb, fixed(1), func(r *value.Run, this value.Value, _ value.Args) value.Value {
			o := receiver[*intlObject[S]](r, this, owner)
			if o.bound.IsUndefined() {
				o.bound = r.NewNative(bound, this).Value()
			}
			return o.bound
		}),
		method("resolvedOptions", 0, fixed(100), func(r *value.Run, this value.Value, _ value.Args) value.Value {
			return settingsObject(r, receiver[*intlObject[S]](r, this, owner).service.Resolved())
		}),
		toStringTag(owner),
	)
	if c.parts != nil {
		define(owner+".prototype", prototype,
			method("formatToParts", 1, scales(2), func(r *value.Run, this value.Value, args value.Args) value.Value {
				return partsArray(r, c.parts(r, receiver[*intlObject[S]](r, this, owner).service, args.At(0)))
			}))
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
		}
		r.CreateData(o, r.NewKey(setting.Name), v)
	}
	return o.Value()
}

var partShape = value.SharedShape(value.ObjectPrototype, value.StaticKey("type"), value.KeyValue)

func partsArray(r *value.Run, parts intl.Parts) value.Value {
	list := r.NewArray(len(parts))
	r.Hold(list.Value())
	for _, part := range parts {
		o := r.NewShaped(partShape, 2)
		r.Append(list, o.Value())
		o.Slots()[0], o.Slots()[1] = r.NewString(part.Type).Value(), r.NewString(part.Value).Value()
	}
	return list.Value()
}

// eachLocale visits the tags of a `locales` argument: none, one or a list.
func eachLocale(r *value.Run, locales value.Value, visit func(tag string)) {
	switch {
	case locales.IsUndefined():
	case locales.IsString():
		visit(r.UTF8(locales.Str()))
	default:
		list := r.ToObject(locales)
		for i := range r.LengthOf(list) {
			r.Step(4)
			tag, present := r.FindIndex(list, i)
			if !present {
				continue
			}
			if !tag.IsString() && !tag.IsObject() {
				r.ThrowTypeError("Language ID should be string or object.")
			}
			visit(r.UTF8(r.ToString(tag)))
		}
	}
}

// chooseLocale returns the first locale asked for, or throws: JavaScript would
// use it, so falling back to a later one would give a different answer.
func chooseLocale(r *value.Run, locales value.Value, service intl.Service) string {
	locale := ""
	eachLocale(r, locales, func(tag string) {
		if locale == "" {
			var err error
			locale, err = service.Locale(tag)
			checkIntl(r, err)
		}
	})
	if locale == "" {
		return intl.DefaultLocale
	}
	return locale
}

func intlSupportedLocalesOf(r *value.Run, _ value.Value, args value.Args) value.Value {
	list, seen := r.NewArray(0), make(map[string]bool)
	eachLocale(r, args.At(0), func(tag string) {
		if locale, ok := intl.Supported(tag); ok && !seen[locale] {
			seen[locale] = true
			r.Append(list, r.NewString(locale).Value())
		}
	})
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

func (o intlOption) ToString() string {
	// No valid option is nearly this long, so the rest need not be read or paid for.
	const enough = 100
	s := o.r.ToString(o.v)
	return o.r.UTF8(s.View(0, min(s.Len(), enough)))
}
