package builtins

import (
	"strings"

	"github.com/codemode/codemode/internal/library/regex"
	"github.com/codemode/codemode/interp/value"
)

var (
	keyExec    = value.StaticKey("exec")
	keyIndex   = value.StaticKey("index")
	keyGroups  = value.StaticKey("groups")
	keyIndices = value.StaticKey("indices")

	matchShape   = value.SharedShape(value.ArrayPrototype, keyIndex, value.StaticKey("input"), keyGroups)
	indicesShape = value.SharedShape(value.ArrayPrototype, keyGroups)

	matchIteratorPrototype = value.NewSharedPrototype(value.IteratorPrototype)
)

func init() {
	define("String.prototype", value.StringPrototype,
		method("match", 1, scales(4), stringMatch).borrowing(value.FirstArgument),
		method("matchAll", 1, scales(6), stringMatchAll).borrowing(value.FirstArgument),
		method("search", 1, scales(4), stringSearch).borrowing(value.FirstArgument),
	)
	define("RegExp String Iterator", matchIteratorPrototype,
		iteratorNext(scales(2), matchIteratorStep),
		toStringTag("RegExp String Iterator"),
	)
}

// match is one match: the spans that the engine found, or else the result of an
// `exec` that the script has overridden.
type match struct {
	subject value.String
	pattern *pattern
	spans   []int
	result  *value.Object
}

func (m *match) start(r *value.Run) int {
	if m.result != nil {
		return clampedIndex(r, r.Get(m.result, keyIndex), m.subject.Len(), 0)
	}
	return m.spans[0]
}

// length returns how many units matched.
func (m *match) length(r *value.Run) int {
	if m.result != nil {
		return r.ToString(m.group(r, 0)).Len()
	}
	return m.spans[1] - m.spans[0]
}

// groupCount counts the whole match too.
func (m *match) groupCount(r *value.Run) int {
	if m.result != nil {
		return int(max(r.LengthOf(m.result), 1))
	}
	return len(m.spans) / 2
}

// group returns a string, or undefined for a group that took no part.
func (m *match) group(r *value.Run, i int) value.Value {
	r.Step(1)
	if m.result != nil {
		v := r.GetIndex(m.result, int64(i))
		if v.IsUndefined() && i > 0 {
			return v
		}
		return r.ToString(v).Value()
	}
	if m.spans[2*i] < 0 {
		return value.Undefined
	}
	return r.Substring(m.subject, m.spans[2*i], m.spans[2*i+1]).Value()
}

func (m *match) span(r *value.Run, i int) value.Value {
	if m.spans[2*i] < 0 {
		return value.Undefined
	}
	return r.NewArrayOf(value.Int(m.spans[2*i]), value.Int(m.spans[2*i+1])).Value()
}

// named returns the `groups` object, or undefined. Each value comes from item.
func (m *match) named(r *value.Run, item func(group int) value.Value) value.Value {
	switch {
	case m.result != nil:
		groups := r.Get(m.result, keyGroups)
		r.Hold(groups)
		return groups
	case m.pattern == nil || m.pattern.groups == nil:
		return value.Undefined
	}
	o := m.pattern.groups.New(r, 0)
	for slot, name := range m.pattern.program.Names() {
		r.Step(len(name.Groups))
		for _, i := range name.Groups {
			if m.spans[2*i] >= 0 {
				o.Slots()[slot] = item(i)
			}
		}
	}
	return o.Value()
}

// array returns what `exec` does.
func (m *match) array(r *value.Run) value.Value {
	if m.result != nil {
		return m.result.Value()
	}
	a := m.list(r, matchShape, m.group)
	slots := a.Slots()
	slots[0], slots[1] = value.Int(m.spans[0]), m.subject.Value()
	if m.pattern.has(regex.HasIndices) {
		r.Put(&a.Object, keyIndices, m.list(r, indicesShape, m.span).Value(), value.Plain)
	}
	return a.Value()
}

// list returns an array with an item for each group, whose last named property is `groups`.
func (m *match) list(r *value.Run, shape *value.Shape, item func(*value.Run, int) value.Value) *value.Array {
	a := r.NewShapedArray(shape, len(m.spans)/2)
	mark := r.Hold(a.Value())
	for i := range len(m.spans) / 2 {
		a.Elements = append(a.Elements, item(r, i))
	}
	a.Slots()[shape.Len()-1] = m.named(r, func(i int) value.Value { return a.Elements[i] })
	r.Release(mark)
	return a
}

func lastIndex(r *value.Run, o *value.Object) value.Value {
	if o.Shape() == regExpShape {
		return o.Slots()[0]
	}
	return r.Get(o, keyLastIndex)
}

func setLastIndex(r *value.Run, o *value.Object, v value.Value) {
	if o.Shape() == regExpShape {
		o.Slots()[0] = v
	} else {
		r.Set(o, keyLastIndex, v)
	}
}

// execute is JavaScript's RegExpExec. The result of an overridden `exec` is left held.
func execute(r *value.Run, o *value.Object, s value.String) (match, bool) {
	if o.Shape() != regExpShape {
		if exec := r.Get(o, keyExec); exec.IsCallable() && exec != regExpPrototype.Installed(keyExec) {
			result := r.Call(exec, o.Value(), s.Value())
			if !result.IsObject() && !result.IsNull() {
				r.ThrowTypeError("exec must return an object or null, not %s", r.Describe(result))
			}
			r.Hold(result)
			return match{subject: s, result: result.Object()}, result.IsObject()
		}
	}
	return executeBuiltIn(r, o, s)
}

func executeBuiltIn(r *value.Run, o *value.Object, s value.String) (match, bool) {
	p := receiver[*regExp](r, o.Value(), "RegExp").pattern
	from, sticky := int(r.ToLength(lastIndex(r, o))), p.has(regex.Sticky)
	if !sticky && !p.has(regex.Global) {
		spans := p.find(s, 0, false)
		return match{subject: s, pattern: p, spans: spans}, spans != nil
	}
	var spans []int
	if from <= s.Len() {
		spans = p.find(s, from, sticky)
	}
	if spans == nil {
		setLastIndex(r, o, value.Int(0))
		return match{}, false
	}
	setLastIndex(r, o, value.Int(spans[1]))
	return match{subject: s, pattern: p, spans: spans}, true
}

// advance returns the position after the character at i.
func advance(s value.String, i int, unicode bool) int {
	if !unicode || i >= s.Len() {
		return i + 1
	}
	_, size := s.CodePointAt(i)
	return i + size
}

// executeNext is execute within a global search, which steps over an empty match.
func executeNext(r *value.Run, o *value.Object, s value.String, unicode bool) (match, bool) {
	r.Step(2)
	m, ok := execute(r, o, s)
	if ok && m.length(r) == 0 {
		setLastIndex(r, o, value.Int(advance(s, int(r.ToLength(lastIndex(r, o))), unicode)))
	}
	return m, ok
}

// searchFlags reads the flags that decide how a String method loops.
func searchFlags(r *value.Run, o *value.Object) (global, unicode bool) {
	if o.Shape() == regExpShape {
		p := asRegExp(o.Value())
		return p.has(regex.Global), p.unicode()
	}
	letters := value.Shorten(r.ToString(r.Get(o, keyFlags)))
	return strings.Contains(letters, "g"), strings.ContainsAny(letters, "uv")
}

func requireGlobal(r *value.Run, o *value.Object) {
	if global, _ := searchFlags(r, o); !global {
		r.Throw(r.Errorf(value.TypeErrorPrototype, "String.prototype.%s called with a non-global RegExp argument",
			r.Callee().Code.Name.ASCII()).Hint("Add the g flag.").Value())
	}
}

func regExpExec(r *value.Run, this value.Value, args value.Args) value.Value {
	receiver[*regExp](r, this, "RegExp")
	if m, ok := executeBuiltIn(r, this.Object(), heldString(r, args.At(0))); ok {
		return m.array(r)
	}
	return value.Null
}

func regExpTest(r *value.Run, this value.Value, args value.Args) value.Value {
	_, ok := execute(r, objectReceiver(r, this, "RegExp"), heldString(r, args.At(0)))
	return value.Bool(ok)
}

// toRegExp returns v if it is a RegExp, or else one made from it.
func toRegExp(r *value.Run, v value.Value, flags value.Value) *value.Object {
	if asRegExp(v) != nil {
		return v.Object()
	}
	o := regExpConstruct(r, nil, value.Args{v, flags})
	r.Hold(o.Value())
	return o
}

func stringMatch(r *value.Run, this value.Value, args value.Args) value.Value {
	s, o := thisString(r, this), toRegExp(r, args.At(0), value.Undefined)
	global, unicode := searchFlags(r, o)
	if !global {
		if m, ok := execute(r, o, s); ok {
			return m.array(r)
		}
		return value.Null
	}
	setLastIndex(r, o, value.Int(0))
	found := r.NewArray(0)
	r.Hold(found.Value())
	for m, ok := executeNext(r, o, s, unicode); ok; m, ok = executeNext(r, o, s, unicode) {
		r.Append(found, m.group(r, 0))
	}
	if len(found.Elements) == 0 {
		return value.Null
	}
	return found.Value()
}

func stringSearch(r *value.Run, this value.Value, args value.Args) value.Value {
	s, o := thisString(r, this), toRegExp(r, args.At(0), value.Undefined)
	before, at := lastIndex(r, o), -1
	r.Hold(before)
	if !r.SameValue(before, value.Int(0)) {
		setLastIndex(r, o, value.Int(0))
	}
	if m, ok := execute(r, o, s); ok {
		at = m.start(r)
	}
	if !r.SameValue(before, lastIndex(r, o)) {
		setLastIndex(r, o, before)
	}
	return value.Int(at)
}

type matchIterator struct {
	regExp  *value.Object // a copy of the argument; nil once it is done
	subject value.String
}

func (it *matchIterator) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[matchIterator]())
	w.Object(it.regExp)
	w.Value(it.subject.Value())
}

func stringMatchAll(r *value.Run, this value.Value, args value.Args) value.Value {
	s, o := thisString(r, this), toRegExp(r, args.At(0), r.Char('g').Value())
	requireGlobal(r, o)
	clone := newRegExp(r, o.Proto(), asRegExp(o.Value()).pattern)
	setLastIndex(r, clone, value.Int(r.ToLength(lastIndex(r, o))))
	it, _ := value.NewOpaque(r, matchIteratorPrototype.InstanceShape(), matchIterator{clone, s})
	return it.Value()
}

func matchIteratorStep(r *value.Run, this value.Value) (value.Value, bool) {
	it := receiver[*matchIterator](r, this, "RegExp String Iterator")
	if o := it.regExp; o != nil {
		if m, ok := executeNext(r, o, it.subject, asRegExp(o.Value()).unicode()); ok {
			return m.array(r), true
		}
	}
	it.regExp = nil
	return value.Undefined, false
}
