package builtins

import "github.com/codemode/codemode/interp/value"

func init() {
	next := method("next", 1, fixed(3), generatorResumer(value.ResumeNext))
	next.step = generatorStep
	define("GeneratorFunction.prototype", value.GeneratorFunctionPrototype, constant("prototype", value.GeneratorPrototype.Value()))
	define("Generator.prototype", value.GeneratorPrototype,
		constant("constructor", value.GeneratorFunctionPrototype.Value()),
		next,
		method("return", 1, fixed(3), generatorResumer(value.ResumeReturn)),
		method("throw", 1, fixed(3), generatorResumer(value.ResumeThrow)),
		toStringTag("Generator"),
	)

	define("AsyncIterator.prototype", value.AsyncIteratorPrototype, method("@@asyncIterator", 0, fixed(1), returnThis))
	define("AsyncGeneratorFunction.prototype", value.AsyncGeneratorFunctionPrototype, constant("prototype", value.AsyncGeneratorPrototype.Value()))
	define("AsyncGenerator.prototype", value.AsyncGeneratorPrototype,
		constant("constructor", value.AsyncGeneratorFunctionPrototype.Value()),
		method("next", 1, fixed(4), asyncGeneratorRequester(value.ResumeNext)),
		method("return", 1, fixed(4), asyncGeneratorRequester(value.ResumeReturn)),
		method("throw", 1, fixed(4), asyncGeneratorRequester(value.ResumeThrow)),
		toStringTag("AsyncGenerator"),
	)
}

func returnThis(_ *value.Run, this value.Value, _ value.Args) value.Value { return this }

func thisGenerator(r *value.Run, this value.Value) value.Generator {
	g, ok := this.Data().(value.Generator)
	if !ok {
		throwReceiver(r, this, "Generator")
	}
	return g
}

func generatorResumer(how value.Resumption) value.Native {
	return func(r *value.Run, this value.Value, args value.Args) value.Value {
		v, done, wrapped := thisGenerator(r, this).Resume(r, how, args.At(0))
		if wrapped {
			return v
		}
		return r.IteratorResult(v, done)
	}
}

func generatorStep(r *value.Run, this value.Value) (value.Value, bool) {
	v, done, wrapped := thisGenerator(r, this).Resume(r, value.ResumeNext, value.Undefined)
	if !wrapped {
		return v, !done
	}
	if r.Get(v.Object(), value.KeyDone).Truthy() {
		return value.Undefined, false
	}
	return r.Get(v.Object(), value.KeyValue), true
}

func asyncGeneratorRequester(how value.Resumption) value.Native {
	return func(r *value.Run, this value.Value, args value.Args) value.Value {
		if g, ok := value.DataOf[value.AsyncGenerator](this); ok {
			return g.Request(r, how, args.At(0)).Value()
		}
		p := r.NewPromise()
		exception, _ := r.Try(func() { throwReceiver(r, this, "AsyncGenerator") })
		r.Reject(p, exception)
		return p.Value()
	}
}
