package builtins

import (
	"github.com/codemode/codemode/internal/library/inspect"
	"github.com/codemode/codemode/interp/value"
)

// The conventions that the web's interfaces share.

// requireArguments throws for too few: the web's functions tell a missing argument from undefined.
func requireArguments(r *value.Run, args value.Args, count int) {
	if len(args) < count {
		r.ThrowTypeError("%s needs %s", r.Callee().Code.Name.ASCII(), [...]string{1: "an argument", "two arguments"}[count])
	}
}

// requiredArgument returns the first argument, which must be given.
func requiredArgument(r *value.Run, args value.Args) value.Value {
	requireArguments(r, args, 1)
	return args[0]
}

// webOption is optionValue where null too means no options.
func webOption(r *value.Run, options value.Value, key value.Key) value.Value {
	if options.IsNull() {
		return value.Undefined
	}
	return optionValue(r, options, key)
}

// illegalConstructor is `new` for a class whose instances only the library makes.
func illegalConstructor(r *value.Run, _ *value.Object, _ value.Args) *value.Object {
	r.ThrowTypeError("Illegal constructor")
	return nil
}

// promising gives what call returns or throws as a promise. The work is done at once.
func promising(call value.Native) value.Native {
	return func(r *value.Run, this value.Value, args value.Args) value.Value {
		var result value.Value
		exception, threw := r.Try(func() { result = call(r, this, args) })
		if threw {
			result = exception
		}
		r.Hold(result)
		p := r.NewPromise()
		r.Settle(p, result, threw)
		return p.Value()
	}
}

// eachNamedValue visits the properties of an object, or the pairs of one that is iterable.
// The subject names a pair in the error.
func eachNamedValue(r *value.Run, source value.Value, subject string, visit func(name, v value.Value)) {
	if r.GetMethod(source, value.SymbolIterator.Key()).IsUndefined() {
		r.EachEntry(source.Object(), value.StringKeys|value.SymbolKeys, func(key value.Key, v value.Value) { visit(r.KeyValue(key), v) })
		return
	}
	r.Iterate(source, func(item value.Value) {
		pair := r.NewArray(2)
		mark := r.Hold(pair.Value())
		if item.IsObject() {
			r.Iterate(item, func(v value.Value) { r.Append(pair, v) })
		}
		if pair.Len() != 2 {
			r.ThrowTypeError("Each %s pair must be an iterable [name, value] tuple", subject)
		}
		visit(pair.Elements[0], pair.Elements[1])
		r.Release(mark)
	})
}

// definePairIteration adds forEach and the iterators of a collection of named values. They go
// over what pairsOf returns, a new and held list of [name, value], so they see no later change.
func definePairIteration(owner string, prototype *value.Object, pairsOf func(*value.Run, value.Value) *value.Array) {
	forEach := func(r *value.Run, this value.Value, args value.Args) value.Value {
		visit := r.Callable(args.At(0)).Value()
		for _, pair := range pairsOf(r, this).Elements {
			r.Call(visit, args.At(1), pair.Array().Elements[1], pair.Array().Elements[0], this)
		}
		return value.Undefined
	}
	iterate := func(item func(pair *value.Array) value.Value) value.Native {
		return func(r *value.Run, this value.Value, _ value.Args) value.Value {
			items := pairsOf(r, this)
			for i, pair := range items.Elements {
				items.Elements[i] = item(pair.Array())
			}
			return r.CallMethod(items.Value(), value.SymbolIterator.Key())
		}
	}
	define(owner, prototype,
		method("forEach", 1, scales(4), forEach),
		method("entries", 0, scales(4), iterate(func(pair *value.Array) value.Value { return pair.Value() })),
		method("keys", 0, scales(4), iterate(func(pair *value.Array) value.Value { return pair.Elements[0] })),
		method("values", 0, scales(4), iterate(func(pair *value.Array) value.Value { return pair.Elements[1] })),
		alias("@@iterator", "entries"),
	)
}

// viewOfProperties shows the properties of a plain object as those of a built-in one.
func viewOfProperties(r *value.Run, plain value.Value) (view inspect.View) {
	r.Scratch(plain.Object().Shape().Len() * value.SizeOf[inspect.Field]())
	r.EachEntry(plain.Object(), value.StringKeys, func(key value.Key, v value.Value) {
		view.Fields = append(view.Fields, inspect.Field{Name: r.UTF8(r.KeyValue(key).Str()), Value: v})
	})
	return view
}
