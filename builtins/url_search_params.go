package builtins

import (
	"slices"
	"strings"

	"github.com/codemode/codemode/internal/library/inspect"
	"github.com/codemode/codemode/internal/library/weburl"
	"github.com/codemode/codemode/interp/value"
)

var (
	searchParamsPrototype   = value.NewSharedPrototype(value.ObjectPrototype)
	paramsIteratorPrototype = value.NewSharedPrototype(value.IteratorPrototype)
)

func defineSearchParams() {
	urlLibrary.defineClass(class{name: "URLSearchParams", cost: scales(3), construct: searchParamsConstruct, prototype: searchParamsPrototype})
	define("URLSearchParams.prototype", searchParamsPrototype,
		getter("size", fixed(1), searchParamsSize),
		method("append", 2, scales(2), searchParamsAppend),
		method("delete", 1, scales(2), searchParamsDelete),
		method("get", 1, scales(2), searchParamsGet),
		method("getAll", 1, scales(2), searchParamsGetAll),
		method("has", 1, scales(2), searchParamsHas),
		method("set", 2, scales(2), searchParamsSet),
		method("sort", 0, scales(2), searchParamsSort),
		method("forEach", 1, scales(2), searchParamsForEach),
		method("entries", 0, fixed(2), searchParamsIterate(func(r *value.Run, p searchParam) value.Value {
			return r.NewArrayOf(p.name.Value(), p.text.Value()).Value()
		})),
		method("keys", 0, fixed(2), searchParamsIterate(func(_ *value.Run, p searchParam) value.Value { return p.name.Value() })),
		method("values", 0, fixed(2), searchParamsIterate(func(_ *value.Run, p searchParam) value.Value { return p.text.Value() })),
		alias("@@iterator", "entries"),
		method("toString", 0, scales(4), searchParamsToString),
		toStringTag("URLSearchParams"),
	)
	define("URLSearchParams Iterator", paramsIteratorPrototype,
		iteratorNext(fixed(1), paramsIteratorNext),
		toStringTag("URLSearchParams Iterator"),
	)
}

type searchParam struct{ name, text value.String }

type searchParams struct {
	list    []searchParam
	changed bool // since the URL that owns it, if any, last read it
}

func (p *searchParams) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[searchParams]() + cap(p.list)*value.SizeOf[searchParam]())
	for _, param := range p.list {
		w.Value(param.name.Value())
		w.Value(param.text.Value())
	}
}

// Inspect shows each name with its value.
func (p *searchParams) Inspect(r *value.Run) inspect.View {
	r.Scratch(2 * len(p.list) * value.ValueSize)
	items := make([]value.Value, 0, 2*len(p.list))
	for _, param := range p.list {
		items = append(items, param.name.Value(), param.text.Value())
	}
	return inspect.View{Items: items, Pairs: true}
}

func (p *searchParams) add(r *value.Run, param searchParam) {
	if len(p.list) == cap(p.list) {
		capacity := 2*len(p.list) + 4
		r.Alloc(capacity * value.SizeOf[searchParam]())
		p.list = append(make([]searchParam, 0, capacity), p.list...)
	}
	p.list, p.changed = append(p.list, param), true
}

// decode replaces the list with that of a query.
func (p *searchParams) decode(r *value.Run, query string) {
	r.Step(len(query))
	r.Alloc(3 * len(query))
	p.list = nil
	for name, text := range weburl.ParseForm(strings.TrimPrefix(query, "?")) {
		p.add(r, searchParam{r.NewString(name), r.NewString(text)})
	}
	p.changed = false
}

func (p *searchParams) encode(r *value.Run) value.String {
	b := r.NewBuilder()
	var field []byte
	for i, param := range p.list {
		if i > 0 {
			b.Byte('&')
		}
		name, text := r.UTF8(param.name), r.UTF8(param.text)
		r.Step(3 + len(name) + len(text))
		r.Alloc(weburl.Growth * (len(name) + len(text)))
		field = weburl.AppendField(field[:0], name, text)
		b.ASCIIBytes(field)
	}
	return b.String()
}

// wellFormedString is ToString with lone surrogates replaced. It holds the result.
func wellFormedString(r *value.Run, v value.Value) value.String {
	s := r.ToString(v)
	if !s.IsASCII() {
		s = r.NewString(r.UTF8(s))
	}
	r.Hold(s.Value())
	return s
}

func (p *searchParams) addValues(r *value.Run, name, text value.Value) {
	mark := r.Hold(text)
	p.add(r, searchParam{wellFormedString(r, name), wellFormedString(r, text)})
	r.Release(mark)
}

func searchParamsConstruct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	o, p := value.NewOpaque(r, r.InstanceShape(r.ProtoFor(newTarget, searchParamsPrototype)), searchParams{})
	r.Hold(o.Value())
	switch source := args.At(0); {
	case source.IsUndefined():
	case !source.IsObject():
		p.decode(r, r.UTF8(heldString(r, source)))
	default:
		eachNamedValue(r, source, "query", func(name, text value.Value) { p.addValues(r, name, text) })
	}
	return o
}

// thisParams returns the receiver of a method that needs so many arguments.
func thisParams(r *value.Run, this value.Value, args value.Args, needed int) *searchParams {
	p := receiver[*searchParams](r, this, "URLSearchParams")
	if len(args) < needed {
		r.ThrowTypeError("URLSearchParams.%s needs %s", r.Callee().Code.Name.ASCII(), [...]string{1: "a name", 2: "a name and a value"}[needed])
	}
	return p
}

// paramMatcher tests for a name and, unless it is undefined, a value. Each test pays for itself.
func paramMatcher(r *value.Run, name, text value.Value) func(searchParam) bool {
	want, anyText := searchParam{name: wellFormedString(r, name)}, text.IsUndefined()
	if !anyText {
		want.text = wellFormedString(r, text)
	}
	return func(p searchParam) bool {
		r.Step(1)
		return r.EqualStrings(p.name, want.name) && (anyText || r.EqualStrings(p.text, want.text))
	}
}

func searchParamsSize(r *value.Run, this value.Value, args value.Args) value.Value {
	return value.Int(len(thisParams(r, this, args, 0).list))
}

func searchParamsAppend(r *value.Run, this value.Value, args value.Args) value.Value {
	thisParams(r, this, args, 2).addValues(r, args.At(0), args.At(1))
	return value.Undefined
}

func searchParamsDelete(r *value.Run, this value.Value, args value.Args) value.Value {
	p, matches := thisParams(r, this, args, 1), paramMatcher(r, args.At(0), args.At(1))
	p.list, p.changed = slices.DeleteFunc(p.list, matches), true
	return value.Undefined
}

func searchParamsGet(r *value.Run, this value.Value, args value.Args) value.Value {
	p, matches := thisParams(r, this, args, 1), paramMatcher(r, args.At(0), value.Undefined)
	if i := slices.IndexFunc(p.list, matches); i >= 0 {
		return p.list[i].text.Value()
	}
	return value.Null
}

func searchParamsGetAll(r *value.Run, this value.Value, args value.Args) value.Value {
	p, matches := thisParams(r, this, args, 1), paramMatcher(r, args.At(0), value.Undefined)
	found := r.NewArray(0)
	r.Hold(found.Value())
	for _, param := range p.list {
		if matches(param) {
			r.Append(found, param.text.Value())
		}
	}
	return found.Value()
}

func searchParamsHas(r *value.Run, this value.Value, args value.Args) value.Value {
	p, matches := thisParams(r, this, args, 1), paramMatcher(r, args.At(0), args.At(1))
	return value.Bool(slices.ContainsFunc(p.list, matches))
}

func searchParamsSet(r *value.Run, this value.Value, args value.Args) value.Value {
	p := thisParams(r, this, args, 2)
	param := searchParam{wellFormedString(r, args[0]), wellFormedString(r, args[1])}
	matches := paramMatcher(r, param.name.Value(), value.Undefined)
	first := slices.IndexFunc(p.list, matches)
	if first < 0 {
		p.add(r, param)
		return value.Undefined
	}
	p.list[first] = param
	rest := slices.DeleteFunc(p.list[first+1:], matches)
	p.list, p.changed = p.list[:first+1+len(rest)], true
	return value.Undefined
}

func searchParamsSort(r *value.Run, this value.Value, args value.Args) value.Value {
	p := thisParams(r, this, args, 0)
	slices.SortStableFunc(p.list, func(a, b searchParam) int {
		r.Step(3) // with its share of the moves
		return r.CompareStrings(a.name, b.name)
	})
	p.changed = true
	return value.Undefined
}

func searchParamsForEach(r *value.Run, this value.Value, args value.Args) value.Value {
	p, visit := thisParams(r, this, args, 0), r.Callable(args.At(0)).Value()
	for i := 0; i < len(p.list); i++ {
		r.Call(visit, args.At(1), p.list[i].text.Value(), p.list[i].name.Value(), this)
	}
	return value.Undefined
}

func searchParamsToString(r *value.Run, this value.Value, args value.Args) value.Value {
	return thisParams(r, this, args, 0).encode(r).Value()
}

type paramsIterator struct {
	owner  value.Value
	params *searchParams
	next   int
	item   func(*value.Run, searchParam) value.Value
}

func (it *paramsIterator) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[paramsIterator]())
	w.Value(it.owner)
}

func searchParamsIterate(item func(*value.Run, searchParam) value.Value) value.Native {
	return func(r *value.Run, this value.Value, args value.Args) value.Value {
		it := paramsIterator{owner: this, params: thisParams(r, this, args, 0), item: item}
		o, _ := value.NewOpaque(r, paramsIteratorPrototype.InstanceShape(), it)
		return o.Value()
	}
}

func paramsIteratorNext(r *value.Run, this value.Value) (value.Value, bool) {
	it := receiver[*paramsIterator](r, this, "URLSearchParams Iterator")
	if it.next >= len(it.params.list) {
		return value.Undefined, false
	}
	it.next++
	return it.item(r, it.params.list[it.next-1]), true
}
