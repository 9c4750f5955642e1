package value

// Symbol is a JavaScript symbol, or a private name.
type Symbol struct {
	// Description is a string or undefined.
	Description Value
	// Registered is set on a symbol made by Symbol.for.
	Registered bool

	private, shared bool
	mark            Mark
	hash            uint32
}

// The well-known symbols of the subset.
var (
	SymbolAsyncIterator      = wellKnown("asyncIterator")
	SymbolHasInstance        = wellKnown("hasInstance")
	SymbolIsConcatSpreadable = wellKnown("isConcatSpreadable")
	SymbolIterator           = wellKnown("iterator")
	SymbolToPrimitive        = wellKnown("toPrimitive")
	SymbolToStringTag        = wellKnown("toStringTag")
	SymbolUnscopables        = wellKnown("unscopables")
)

func wellKnown(name string) *Symbol {
	description := Static("Symbol." + name)
	return &Symbol{Description: description.Value(), shared: true, hash: description.hash()}
}

// NewSymbol returns a new symbol.
func (r *Run) NewSymbol(description Value) *Symbol {
	r.Alloc(SizeOf[Symbol]())
	r.symbolCount++
	return &Symbol{Description: description, hash: hashBits(r.symbolCount)}
}

// NewPrivateName returns a symbol that no listing of keys shows.
func (r *Run) NewPrivateName(description Value) *Symbol {
	s := r.NewSymbol(description)
	s.private = true
	return s
}

// Key returns s as a property key.
func (s *Symbol) Key() Key { return Key{s.Value(), s.hash} }

func (k Key) isPrivate() bool { return k.IsSymbol() && k.name.Symbol().private }
