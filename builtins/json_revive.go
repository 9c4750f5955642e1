package builtins

import (
	"github.com/codemode/codemode/internal/wire/jsoncodec"
	"github.com/codemode/codemode/interp/value"
)

// revival is one pass of a reviver over what JSON.parse has read.
type revival struct {
	reviver value.Value
	// wantsSource is set if it declares a third parameter. No other pays for the source texts.
	wantsSource bool
}

func reviveAll(r *value.Run, reviver value.Value, text value.String, v value.Value) value.Value {
	x, sources := revival{reviver, reviver.Function().Code.Length > 2}, value.Undefined
	if x.wantsSource {
		sources, _ = jsoncodec.ParseSources(r, text) // it has been read once
		r.Hold(sources)
	}
	root, key := jsonRoot(r, v)
	return x.revive(r, root, key, sources)
}

// revive is the specification's InternalizeJSONProperty. Sources is the same part of what ParseSources gave.
func (x revival) revive(r *value.Run, holder *value.Object, key value.Key, sources value.Value) value.Value {
	r.Nest()
	v := r.Get(holder, key)
	mark := r.Hold(v)
	if a := v.Array(); a != nil {
		for i := range a.Len() {
			x.reviveMember(r, &a.Object, r.IndexKey(i), sources)
		}
	} else if o := v.Object(); o != nil {
		for _, key := range r.OwnKeys(o, value.StringKeys|value.OnlyEnumerable) {
			x.reviveMember(r, o, key, sources)
		}
	}
	if x.wantsSource {
		v = x.callWithSource(r, holder, key, v, sources)
	} else {
		v = r.Call(x.reviver, holder.Value(), r.KeyValue(key), v)
	}
	r.Release(mark)
	r.Unnest()
	return v
}

// reviveMember ignores a change that the reviver has made impossible.
func (x revival) reviveMember(r *value.Run, o *value.Object, key value.Key, sources value.Value) {
	r.Step(4)
	inner := value.Undefined
	if sources.IsObject() {
		if property, ok := r.GetOwn(sources.Object(), key); ok {
			inner = property.Value
		}
	}
	v := x.revive(r, o, key, inner)
	switch current, exists := r.GetOwn(o, key); {
	case exists && current.Attrs&value.Configurable == 0, !exists && !o.Extensible():
	case v.IsUndefined():
		r.Delete(o, key)
	case current != value.Property{Value: v, Attrs: value.Plain}:
		r.Try(func() { r.CreateData(o, key, v) })
	}
}

// callWithSource passes a long integer as the Number that such a reviver is written to
// look for. If the reviver gives that back, the integer stays exact.
func (x revival) callWithSource(r *value.Run, holder *value.Object, key value.Key, v, source value.Value) value.Value {
	context, shown := r.NewObject(), v
	r.Hold(context.Value())
	if source.IsString() {
		// An earlier call may have replaced what the text spells.
		if original, _ := jsoncodec.Parse(r, source.Str()); r.SameValue(original, v) {
			r.Put(context, keySource, source, value.Plain)
			if v.IsBigInt() {
				shown = value.Number(r.ToNumber(source))
			}
		}
	}
	result := r.Call(x.reviver, holder.Value(), r.KeyValue(key), shown, context.Value())
	if v.IsBigInt() && r.SameValue(result, shown) {
		return v
	}
	return result
}
