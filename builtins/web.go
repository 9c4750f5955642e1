package builtins

import "github.com/codemode/codemode/interp/value"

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
