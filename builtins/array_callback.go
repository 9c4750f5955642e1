package builtins

import "github.com/codemode/codemode/interp/value"

// visit is a method's pass over an array-like object with a callback.
type visit struct {
	r        *value.Run
	source   *value.Object
	length   int64
	fn       *value.Function
	this     value.Value
	callback value.Callback
}

func newVisit(r *value.Run, this value.Value, args value.Args) visit {
	source, length := arrayLike(r, this)
	fn := r.Callable(args.At(0))
	return visit{r, source, length, fn, args.At(1), r.NewCallback(fn, args.At(1))}
}

// at returns element i, and whether it is there.
func (v *visit) at(i int64) (value.Value, bool) { return v.r.FindIndex(v.source, i) }

func (v *visit) call(element value.Value, i int64) value.Value {
	if v.fn.Code.Ignores(2) {
		return v.callback.Call(element, value.Int(i))
	}
	v.r.Step(1)
	return v.r.Call(v.fn.Value(), v.this, element, value.Int(i), v.source.Value())
}

// holds reads the answer of a callback that is a test.
func (v *visit) holds(answer value.Value) bool {
	return answer.Is(value.Bool(true)) || !answer.Is(value.Bool(false)) && v.truthy(answer)
}

func (v *visit) truthy(answer value.Value) bool {
	v.r.NoteIfPromise(answer, value.PromiseAnswered)
	return answer.Truthy()
}

func arrayForEach(r *value.Run, this value.Value, args value.Args) value.Value {
	v := newVisit(r, this, args)
	for i := range v.length {
		if element, ok := v.at(i); ok {
			if p := v.call(element, i).Promise(); p != nil && p.State == value.Pending {
				r.NoteIfPromise(p.Value(), value.PromiseDropped)
			}
		}
	}
	return value.Undefined
}

func arrayMap(r *value.Run, this value.Value, args value.Args) value.Value {
	v := newVisit(r, this, args)
	result := deriveArray(r, v.source, v.length)
	for i := range v.length {
		if element, ok := v.at(i); ok {
			createElement(r, result, i, v.call(element, i))
		}
	}
	return result.Value()
}

func arrayFilter(r *value.Run, this value.Value, args value.Args) value.Value {
	v := newVisit(r, this, args)
	result, kept := deriveArray(r, v.source, 0), int64(0)
	mark := r.Hold(value.Undefined)
	for i := range v.length {
		element, ok := v.at(i)
		r.Rehold(mark, element)
		if ok && v.holds(v.call(element, i)) {
			createElement(r, result, kept, element)
			kept++
		}
	}
	return result.Value()
}

func arraySome(r *value.Run, this value.Value, args value.Args) value.Value {
	v := newVisit(r, this, args)
	return value.Bool(v.anyGives(true))
}

func arrayEvery(r *value.Run, this value.Value, args value.Args) value.Value {
	v := newVisit(r, this, args)
	return value.Bool(!v.anyGives(false))
}

func (v *visit) anyGives(answer bool) bool {
	for i := range v.length {
		if element, ok := v.at(i); ok && v.holds(v.call(element, i)) == answer {
			return true
		}
	}
	return false
}

// direction is the step from one index to the next.
type direction int64

const (
	upward   direction = 1
	downward direction = -1
)

// span returns the first index of a pass and the one after its last.
func (d direction) span(length int64) (first, end int64) {
	if d == upward {
		return 0, length
	}
	return length - 1, -1
}

func findElement(r *value.Run, this value.Value, args value.Args, d direction) (element, index value.Value) {
	v := newVisit(r, this, args)
	mark := r.Hold(value.Undefined)
	for i, end := d.span(v.length); i != end; i += int64(d) {
		element, _ := v.at(i)
		r.Rehold(mark, element)
		if v.holds(v.call(element, i)) {
			return element, value.Int(i)
		}
	}
	return value.Undefined, value.Int(-1)
}

func arrayFind(r *value.Run, this value.Value, args value.Args) value.Value {
	element, _ := findElement(r, this, args, upward)
	return element
}

func arrayFindIndex(r *value.Run, this value.Value, args value.Args) value.Value {
	_, index := findElement(r, this, args, upward)
	return index
}

func arrayFindLast(r *value.Run, this value.Value, args value.Args) value.Value {
	element, _ := findElement(r, this, args, downward)
	return element
}

func arrayFindLastIndex(r *value.Run, this value.Value, args value.Args) value.Value {
	_, index := findElement(r, this, args, downward)
	return index
}

func arrayReduce(r *value.Run, this value.Value, args value.Args) value.Value {
	return reduceElements(r, this, args, upward)
}

func arrayReduceRight(r *value.Run, this value.Value, args value.Args) value.Value {
	return reduceElements(r, this, args, downward)
}

func reduceElements(r *value.Run, this value.Value, args value.Args, d direction) value.Value {
	v := newVisit(r, this, args)
	total, started := args.At(1), len(args) > 1
	reducer, mark := r.NewCallback(v.fn, value.Undefined), r.Hold(total)
	for i, end := d.span(v.length); i != end; i += int64(d) {
		element, ok := v.at(i)
		switch {
		case !ok:
			continue
		case started && v.fn.Code.Ignores(2):
			total = reducer.Call(total, element)
		case started:
			r.Step(1)
			total = r.Call(v.fn.Value(), value.Undefined, total, element, value.Int(i), v.source.Value())
		default:
			total, started = element, true
		}
		r.Rehold(mark, total)
	}
	if !started {
		r.Throw(r.Errorf(value.TypeErrorPrototype, "Reduce of empty array with no initial value").
			Hint("Pass the starting value as the second argument, as in `.reduce((sum, x) => sum + x, 0)`.").Value())
	}
	return total
}

func arrayFlatMap(r *value.Run, this value.Value, args value.Args) value.Value {
	v := newVisit(r, this, args)
	flat := flattener{r: r, result: deriveArray(r, v.source, 0)}
	for i := range v.length {
		if element, ok := v.at(i); ok {
			flat.add(v.call(element, i), 1)
		}
	}
	return flat.result.Value()
}

func arrayFlat(r *value.Run, this value.Value, args value.Args) value.Value {
	source, length := arrayLike(r, this)
	depth := 1.0
	if !args.At(0).IsUndefined() {
		depth = r.ToInteger(args[0])
	}
	flat := flattener{r: r, result: deriveArray(r, source, 0)}
	if a, result := simpleArray(source, length), simpleArray(flat.result, 0); a != nil && result != nil && depth > 0 {
		r.Step(len(a.Elements) / elementsPerStep)
		r.Reserve(result, denseLength(a.Elements...))
	}
	flat.addAll(source, length, depth)
	return flat.result.Value()
}

type flattener struct {
	r      *value.Run
	result *value.Object
	length int64
}

// add appends v, or its elements if it is an array and depth allows.
func (f *flattener) add(v value.Value, depth float64) {
	a := v.Array()
	if a == nil || depth <= 0 {
		createElement(f.r, f.result, f.length, v)
		f.length++
		return
	}
	f.r.Step(2)
	f.r.Nest()
	mark := f.r.Hold(v)
	f.addAll(&a.Object, a.Len(), depth-1)
	f.r.Release(mark)
	f.r.Unnest()
}

func (f *flattener) addAll(source *value.Object, length int64, depth float64) {
	for i := range length {
		if v, ok := f.r.FindIndex(source, i); ok {
			f.add(v, depth)
		}
	}
}
