package builtins

import "github.com/codemode/codemode/interp/value"

func init() {
	defineGlobals(method("structuredClone", 1, scales(5), structuredClone))
}

func structuredClone(r *value.Run, _ value.Value, args value.Args) value.Value {
	c := cloner{r, r.NewTable(value.ClassMap, value.MapPrototype)}
	r.Hold(c.copies.Value())
	return c.clone(requiredArgument(r, args))
}

type cloner struct {
	r *value.Run
	// copies maps each object met to its copy. That keeps sharing and cycles,
	// and keeps both counted as live.
	copies *value.Table
}

func (c cloner) clone(v value.Value) value.Value {
	r := c.r
	r.Step(1)
	if !v.IsObject() && !v.IsSymbol() {
		return v
	}
	if known, ok := c.copies.Get(r, v); ok {
		return known
	}
	duplicate := c.shell(v)
	c.copies.Put(r, v, duplicate)
	r.Nest()
	switch v.Object().Class() {
	case value.ClassArray:
		c.fillArray(duplicate.Array(), v.Array())
	case value.ClassObject:
		c.fillProperties(duplicate.Object(), v.Object())
	case value.ClassMap:
		c.fillTable(duplicate.Map(), v.Map())
	case value.ClassSet:
		c.fillTable(duplicate.Set(), v.Set())
	case value.ClassError:
		c.fillError(duplicate.Object(), v.Object())
	}
	r.Unnest()
	return duplicate
}

// shell copies v without the values inside it, or throws.
func (c cloner) shell(v value.Value) value.Value {
	r := c.r
	if o := v.Object(); o != nil {
		switch o.Class() {
		case value.ClassObject:
			return r.NewShaped(value.ObjectShape, o.Shape().Len()).Value()
		case value.ClassArray:
			return r.NewArray(len(v.Array().Elements)).Value()
		case value.ClassMap:
			return r.NewTable(value.ClassMap, value.MapPrototype).Value()
		case value.ClassSet:
			return r.NewTable(value.ClassSet, value.SetPrototype).Value()
		case value.ClassDate:
			return r.NewDate(value.DatePrototype, v.Date().Time).Value()
		case value.ClassTypedArray:
			t := v.TypedArray()
			return r.NewTypedArray(typedArrayClasses[t.Type].prototype, t.Type, c.block(t.Block), t.Offset, t.Len()).Value()
		case value.ClassError:
			return c.errorShell(v.ErrorObject())
		case value.ClassOpaque:
			if duplicate, ok := c.opaque(v); ok {
				return duplicate
			}
		case value.ClassWrapper:
			if primitive := v.Wrapper().Primitive; !primitive.IsSymbol() {
				return r.ToObject(primitive).Value()
			}
		}
	}
	throwDOMException(r, "DataCloneError", r.Describe(v)+" could not be cloned.",
		"Only data can be cloned: leave out functions and symbols, and await promises first.")
	return value.Undefined
}

// opaque copies the built-in objects whose state is data.
func (c cloner) opaque(v value.Value) (value.Value, bool) {
	r := c.r
	data, _ := value.DataOf[value.Tracer](v)
	switch data := data.(type) {
	case *regExp:
		return r.Realm.NewRegExp(r, data.source, data.flags), true
	case *arrayBuffer:
		return bufferOf(r, copyBlock(r, data.block.Data)), true
	case *dataView:
		return newDataView(r, dataViewPrototype, c.block(data.block), data.offset, len(data.data)).Value(), true
	case *blob:
		return data.clone(r), true
	case *cryptoKey:
		r.Alloc(len(data.secret))
		key, _ := value.NewOpaque(r, cryptoKeyPrototype.InstanceShape(), *data)
		return key.Value(), true
	}
	return value.Undefined, false
}

// block copies by way of the ArrayBuffer, so that views of one buffer share its copy.
func (c cloner) block(original *value.Block) *value.Block {
	duplicate, _ := value.DataOf[*arrayBuffer](c.clone(bufferOf(c.r, original)))
	return duplicate.block
}

func (c cloner) errorShell(original *value.ErrorObject) value.Value {
	r := c.r
	name := r.Get(&original.Object, value.KeyName)
	proto := standardErrorPrototype(r, name)
	domExceptionLibrary.load()
	if r.Inherits(&original.Object, domExceptionPrototype) {
		proto = domExceptionPrototype
	}
	e := r.NewError(proto)
	e.Sites = original.Sites
	if proto == domExceptionPrototype && name.IsString() {
		r.Put(&e.Object, value.KeyName, name, value.Hidden)
	}
	return e.Value()
}

func standardErrorPrototype(r *value.Run, name value.Value) *value.Object {
	for _, standard := range [...]string{"EvalError", "RangeError", "ReferenceError", "SyntaxError", "TypeError", "URIError"} {
		if name.IsString() && name.Str().Is(standard) {
			return r.Realm.Globals.Installed(r.StringKey(name.Str())).Object().Installed(value.KeyPrototype).Object()
		}
	}
	return value.ErrorPrototype
}

func (c cloner) fillProperties(target, source *value.Object) {
	c.r.EachEntry(source, value.StringKeys, func(key value.Key, v value.Value) {
		c.r.CreateData(target, key, c.clone(v))
	})
}

func (c cloner) fillArray(target, source *value.Array) {
	length := source.Len()
	if !source.Pristine() {
		c.fillProperties(&target.Object, &source.Object)
		c.r.SetLength(target, uint32(length))
		return
	}
	c.r.Resize(target, int(length))
	for i := range length {
		if v, ok := source.Value().Element(i); ok {
			target.Elements[i] = c.clone(v)
		}
	}
}

func (c cloner) fillTable(target, source *value.Table) {
	for cursor := new(value.Cursor); ; {
		key, v, ok := source.Next(c.r, cursor)
		if !ok {
			return
		}
		target.Put(c.r, c.clone(key), c.clone(v))
	}
}

func (c cloner) fillError(target, source *value.Object) {
	r := c.r
	if p, ok := r.GetOwn(source, value.KeyMessage); ok && p.Attrs&value.Accessor == 0 {
		r.Put(target, value.KeyMessage, r.ToString(p.Value).Value(), value.Hidden)
	}
	if p, ok := r.GetOwn(source, value.KeyCause); ok && p.Attrs&value.Accessor == 0 {
		r.Put(target, value.KeyCause, c.clone(p.Value), value.Hidden)
	}
}
