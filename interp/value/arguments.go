package value

var keyCallee = StaticKey("callee")

// argumentsShapes are those of a new arguments object, by the number of arguments.
var argumentsShapes = func() (shapes [maxUnindexed + 1]*Shape) {
	for count := range shapes {
		shapes[count] = SharedShape(ObjectPrototype)
		eachArgumentsKey(count, shapes[count].append)
	}
	return shapes
}()

func eachArgumentsKey(count int, visit func(Key, Attrs)) {
	for i := range count {
		visit(indexKey(uint32(i)), Plain)
	}
	visit(KeyLength, Hidden)
	visit(keyCallee, Accessor)
	visit(SymbolIterator.Key(), Hidden)
}

// NewArguments returns the arguments object of a strict function.
func (r *Run) NewArguments(args []Value) *Object {
	var o *Object
	if len(args) < len(argumentsShapes) {
		o = r.NewShaped(argumentsShapes[len(args)], 0)
	} else {
		o = r.NewShaped(ObjectShape, len(args)+3)
		eachArgumentsKey(len(args), func(key Key, attrs Attrs) { r.Put(o, key, Undefined, attrs) })
	}
	o.class = ClassArguments
	slots := o.Slots()
	rest := slots[copy(slots, args):]
	rest[0], rest[1], rest[2] = Int(len(args)), r.Realm.Poisoned, r.Realm.ArrayValues
	return o
}

// Arguments returns the items of v, if it is a short arguments object that has kept its layout and length.
func (v Value) Arguments() ([]Value, bool) {
	if o := v.Object(); o != nil && o.class == ClassArguments {
		if n := len(o.shape.props) - 3; uint(n) < uint(len(argumentsShapes)) && o.shape == argumentsShapes[n] {
			return o.Slots()[:n], *o.slot(n) == Int(n)
		}
	}
	return nil, false
}
