package builtins

import (
	"maps"
	"slices"

	"github.com/codemode/codemode/interp/value"
)

func init() {
	symbol := defineClass(class{name: "Symbol", cost: fixed(2),
		call: symbolCall, construct: symbolConstruct, prototype: value.SymbolPrototype},
		method("for", 1, scales(3), symbolFor),
		method("keyFor", 1, fixed(1), symbolKeyFor),
	)
	for _, name := range slices.Sorted(maps.Keys(wellKnownSymbols)) {
		define("Symbol", symbol, constant(name, wellKnownSymbols[name].Value()))
	}
	define("Symbol.prototype", value.SymbolPrototype,
		getter("description", fixed(1), symbolDescription),
		method("toString", 0, scales(3), symbolToString),
		method("valueOf", 0, fixed(1), symbolValueOf),
		method("@@toPrimitive", 1, fixed(1), symbolValueOf),
		toStringTag("Symbol"),
	)
}

func symbolCall(r *value.Run, _ value.Value, args value.Args) value.Value {
	description := args.At(0)
	if !description.IsUndefined() {
		description = r.ToString(description).Value()
	}
	return r.NewSymbol(description).Value()
}

// symbolConstruct exists because a class may extend Symbol, though not instantiate it.
func symbolConstruct(r *value.Run, _ *value.Object, _ value.Args) *value.Object {
	r.ThrowTypeError("Symbol is not a constructor")
	return nil
}

// symbolRegistry holds the symbols that one run has made with Symbol.for.
type symbolRegistry struct{ symbols *value.Table }

func (s *symbolRegistry) Trace(w *value.Walker) {
	if s.symbols != nil {
		w.Object(&s.symbols.Object)
	}
}

func symbolFor(r *value.Run, _ value.Value, args value.Args) value.Value {
	name, registry := r.ToString(args.At(0)).Value(), value.StateOf[symbolRegistry](r)
	if registry.symbols == nil {
		registry.symbols = r.NewTable(value.ClassMap, nil)
	}
	if symbol, ok := registry.symbols.Get(r, name); ok {
		return symbol
	}
	symbol := r.NewSymbol(name)
	symbol.Registered = true
	registry.symbols.Put(r, name, symbol.Value())
	return symbol.Value()
}

func symbolKeyFor(r *value.Run, _ value.Value, args value.Args) value.Value {
	v := args.At(0)
	if !v.IsSymbol() {
		r.ThrowTypeError("%s is not a symbol", r.Describe(v))
	}
	if !v.Symbol().Registered {
		return value.Undefined
	}
	return v.Symbol().Description
}

func symbolDescription(r *value.Run, this value.Value, args value.Args) value.Value {
	return symbolValueOf(r, this, args).Symbol().Description
}

func symbolToString(r *value.Run, this value.Value, args value.Args) value.Value {
	description := symbolDescription(r, this, args)
	text := r.NewBuilder()
	text.ASCII("Symbol(")
	if description.IsString() {
		text.Append(description.Str())
	}
	text.Byte(')')
	return text.String().Value()
}

func symbolValueOf(r *value.Run, this value.Value, _ value.Args) value.Value {
	return thisPrimitive(r, this, value.TypeSymbol, "Symbol")
}
