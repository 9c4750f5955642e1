package builtins

import "github.com/codemode/codemode/interp/value"

var (
	evalErrorPrototype      = value.NewSharedPrototype(value.ErrorPrototype)
	uriErrorPrototype       = value.NewSharedPrototype(value.ErrorPrototype)
	aggregateErrorPrototype = value.NewSharedPrototype(value.ErrorPrototype)

	keyErrors = value.StaticKey("errors")
	errorName = value.Static("Error")
)

func init() {
	base := defineError("Error", 1, value.ErrorPrototype, nil, constructError)
	define("Error", base,
		method("captureStackTrace", 2, scales(10), errorCaptureStackTrace),
		method("isError", 1, fixed(1), errorIsError),
	)
	define("Error.prototype", value.ErrorPrototype,
		accessor("stack", scales(10), errorStack, errorSetStack),
		method("toString", 0, scales(4), errorToString),
	)
	defineError("AggregateError", 2, aggregateErrorPrototype, base, constructAggregateError)
	defineError("EvalError", 1, evalErrorPrototype, base, constructError)
	defineError("RangeError", 1, value.RangeErrorPrototype, base, constructError)
	defineError("ReferenceError", 1, value.ReferenceErrorPrototype, base, constructError)
	defineError("SyntaxError", 1, value.SyntaxErrorPrototype, base, constructError)
	defineError("TypeError", 1, value.TypeErrorPrototype, base, constructError)
	defineError("URIError", 1, uriErrorPrototype, base, constructError)
}

// errorMaker makes an error with the given prototype from a constructor's arguments.
type errorMaker func(r *value.Run, proto *value.Object, args value.Args) *value.ErrorObject

func defineError(name string, length int, prototype, parent *value.Object, create errorMaker) *value.Object {
	call := func(r *value.Run, _ value.Value, args value.Args) value.Value {
		return create(r, prototype, args).Value()
	}
	construct := func(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
		e := create(r, r.ProtoFor(newTarget, prototype), args)
		e.Sites = sitesOutside(e.Sites, newTarget.Value())
		return &e.Object
	}
	constructor := defineClass(class{name: name, length: length, cost: cost{8, prototype == aggregateErrorPrototype},
		call: call, construct: construct, prototype: prototype, parent: parent})
	define(name+".prototype", prototype,
		constant("name", value.Static(name).Value()),
		constant("message", value.String{}.Value()),
	)
	return constructor
}

func constructError(r *value.Run, proto *value.Object, args value.Args) *value.ErrorObject {
	e := r.NewError(proto)
	r.Hold(e.Value())
	if message := args.At(0); !message.IsUndefined() {
		r.Put(&e.Object, value.KeyMessage, r.ToString(message).Value(), value.Hidden)
	}
	if options := args.At(1).Object(); options != nil && r.Has(options, value.KeyCause) {
		r.Put(&e.Object, value.KeyCause, r.Get(options, value.KeyCause), value.Hidden)
	}
	return e
}

func constructAggregateError(r *value.Run, proto *value.Object, args value.Args) *value.ErrorObject {
	e := constructError(r, proto, args.From(1))
	errors := r.NewArray(0)
	var it value.Iterator
	it.Open(r, args.At(0))
	it.AppendRest(r, errors)
	r.Put(&e.Object, keyErrors, errors.Value(), value.Hidden)
	return e
}

func errorIsError(_ *value.Run, _ value.Value, args value.Args) value.Value {
	return value.Bool(args.At(0).ErrorObject() != nil)
}

func errorToString(r *value.Run, this value.Value, _ value.Args) value.Value {
	text := r.NewBuilder()
	writeErrorTitle(r, &text, objectReceiver(r, this, "Error"))
	return text.String().Value()
}

// writeErrorTitle writes "name: message" to an empty builder.
func writeErrorTitle(r *value.Run, text *value.Builder, o *value.Object) {
	if name := r.Get(o, value.KeyName); name.IsUndefined() {
		text.Append(errorName)
	} else {
		text.Append(r.ToString(name))
	}
	if v := r.Get(o, value.KeyMessage); !v.IsUndefined() {
		message := r.ToString(v)
		if text.Len() > 0 && message.Len() > 0 {
			text.ASCII(": ")
		}
		text.Append(message)
	}
}
