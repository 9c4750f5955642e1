package interp

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codemode/codemode/internal/spell"
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// place is an expression that a diagnostic may have to name.
type place struct {
	*unit
	parser.Span
}

func (c *compiler) place(n parser.Node) place { return place{c.unit, n.Range()} }

// maxNamed is how many bytes of an expression a message repeats.
const maxNamed = 80

// text returns the expression on one line, or its end if it is long.
func (p place) text() string {
	text, cut := p.source.Text[p.Start:p.End], ""
	if len(text) > maxNamed {
		for text, cut = text[len(text)-maxNamed:], "…"; !utf8.RuneStart(text[0]); {
			text = text[1:]
		}
	}
	return cut + strings.ReplaceAll(strings.Join(strings.Fields(text), " "), " .", ".")
}

// miss is the latest read of a property that gave undefined. When that value
// then causes an error, the miss says what the object did have.
type miss struct {
	object, key value.Value
	end         int32 // of the expression that read it
}

// hints explains why the expression at p had the unusable value v. If the object that
// lacked it has an error of its own for that, hints throws it.
func (p place) hints(r *value.Run, v value.Value) []string {
	r.Step(60)
	m := p.state.lastMiss
	if v.IsUndefined() && !m.object.IsUndefined() &&
		(m.end == int32(p.End) || m.key.IsString() && m.key.Str().Is(p.source.Text[p.Start:min(p.End, p.Start+maxNamed)])) {
		if explainer, ok := value.DataOf[value.Explainer](m.object); ok {
			r.Throw(explainer.Missing(r, r.KeyText(r.ToKey(m.key))).Value())
		}
		return m.hints(r)
	}
	return value.MisuseHints(v)
}

// Methods of other languages that models reach for, with JavaScript's word.
var foreignMembers = map[string]string{
	"append": "push", "add": "push", "extend": "push", "contains": "includes", "has": "includes", "size": "length",
	"len": "length", "count": "length", "length": "size", "strip": "trim", "lower": "toLowerCase", "upper": "toUpperCase",
	"includes": "has", "push": "add", "remove": "delete", "put": "set", "flatten": "flat", "select": "map", "where": "filter",
}

const maxCandidates, maxKeysShown = 200, 20

func (m miss) hints(r *value.Run) []string {
	if hints := value.MisuseHints(m.object); hints != nil {
		return hints
	}
	if a := m.object.Array(); a != nil && m.key.IsNumber() {
		return []string{fmt.Sprintf("The array has length %d.", a.Len())}
	}
	name := r.KeyText(r.ToKey(m.key))
	own, all := memberNames(r, m.object)
	near := spell.Closest(name, all)
	if word := foreignMembers[name]; slices.Contains(all, word) {
		near = []string{word}
	}
	var hints []string
	if len(near) > 0 {
		hints = append(hints, didYouMean(near))
	}
	if way := m.arrayWay(r, name); way != "" {
		hints = append(hints, way)
	}
	switch o := m.object.Object(); {
	case o == nil || o.Class() != value.ClassObject || o.Shared():
		return append(hints, fmt.Sprintf("The value is %s, which has no property '%s'.", kindOf(r, m.object), name))
	case slices.Contains(own, name):
		return []string{fmt.Sprintf("The property '%s' exists, but its value is undefined.", name)}
	case len(own) == 0:
		return append(hints, "The object has no keys.")
	case len(own) > maxKeysShown:
		own = append(own[:maxKeysShown], "…")
	}
	return append(hints, fmt.Sprintf("The object has no '%s'. Its keys are: %s.", name, strings.Join(own, ", ")))
}

// arrayWay says how to get an array, if an array's method was tried on something else.
func (m miss) arrayWay(r *value.Run, name string) string {
	if _, ok := r.GetOwn(value.ArrayPrototype, r.ToKey(m.key)); !ok || name == "length" && m.object.Object() != nil && m.object.Object().Class() != value.ClassObject {
		return ""
	}
	if _, iterable := r.Lookup(value.LookupStart(m.object), value.SymbolIterator.Key()); iterable != nil {
		return fmt.Sprintf("'%s' belongs to arrays: spread the value first, as in [...x].%s.", name, name)
	}
	if m.object.IsObject() {
		return fmt.Sprintf("'%s' belongs to arrays: use a property that holds one, or Object.values(x) or Object.entries(x).", name)
	}
	return ""
}

func kindOf(r *value.Run, v value.Value) string {
	switch {
	case v.IsCallable():
		return "a function"
	case v.IsObject():
		return "an instance of " + value.Shorten(r.ConstructorName(v.Object()))
	}
	return "the " + value.TypeOf(v).ASCII() + " " + r.Describe(v)
}

// memberNames lists the first names that v has itself, and those with the ones it inherits.
func memberNames(r *value.Run, v value.Value) (own, all []string) {
	if v.IsString() || v.Array() != nil {
		all = append(all, "length")
	}
	const maxPrototypes = 8
	for o, depth := value.LookupStart(v), 0; o != nil && depth < maxPrototypes; o, depth = o.Proto(), depth+1 {
		for i := range min(o.Shape().Len(), maxCandidates-len(all)) {
			if key := o.Shape().Key(i); key.Raw().IsString() || key.Raw().IsNumber() {
				all = append(all, r.KeyText(key))
				r.Step(2 * len(all[len(all)-1]))
			}
		}
		if depth == 0 {
			own = slices.Clone(all)
		}
	}
	r.Step(len(all) * spell.StepsPerCandidate)
	return own, all
}

func didYouMean(names []string) string { return "Did you mean " + strings.Join(names, " or ") + "?" }

// throwNullish throws for a property of the null or undefined that the expression at p gave.
func (p place) throwNullish(r *value.Run, v value.Value, verb string, key value.Key) {
	what, doing := r.Describe(v), map[string]string{"read": "reading", "set": "setting", "delete": "deleting"}[verb]
	r.Throw(r.Errorf(value.TypeErrorPrototype, "Cannot %s properties of %s (%s '%s')", verb, what, doing, r.KeyText(key)).
		Hint(fmt.Sprintf("`%s` is %s.", p.text(), what)).Hint(p.hints(r, v)...).Value())
}

// throwDestructure throws for a pattern whose source is null or undefined. The first key may be undefined.
func (p place) throwDestructure(f *value.Frame, v, first value.Value) {
	r, what := f.Run, ""
	if f.Pos = int32(p.Start); !first.IsUndefined() {
		what = fmt.Sprintf("property '%s' of ", r.KeyText(r.ToKey(first)))
	}
	r.Throw(r.Errorf(value.TypeErrorPrototype, "Cannot destructure %s'%s' as it is %s.", what, p.text(), r.Describe(v)).
		Hint(p.hints(r, v)...).Value())
}

func (p place) throwNot(r *value.Run, v value.Value, wanted string) {
	e := r.Errorf(value.TypeErrorPrototype, "%s is not %s", p.text(), wanted).Hint(p.hints(r, v)...)
	if o := v.Object(); o != nil && o.Class() == value.ClassObject {
		own, _ := memberNames(r, v)
		e.Hint("It is an object: loop over one of its properties, or over Object.entries(x). Its keys are: " +
			strings.Join(own[:min(len(own), maxKeysShown)], ", ") + ".")
	} else if len(e.Hints) == 0 {
		e.Hint("Its value is " + r.Describe(v) + ".")
	}
	r.Throw(e.Value())
}

// iterate starts iterating v, the value of the expression at p.
func (p place) iterate(f *value.Frame, v value.Value) value.Iterator {
	f.Pos = int32(p.Start)
	it, ok := f.Run.TryIterator(v)
	if !ok {
		p.throwNot(f.Run, v, "iterable")
	}
	return it
}

// missingMember returns the advice for a member of a built-in that the subset leaves out.
func (c *compiler) missingMember(e *parser.Member) string {
	id, ok := e.Object.(*parser.Ident)
	if !ok || id.Binding != nil {
		return ""
	}
	hint, _ := c.r.Realm.Missing(id.Name + "." + e.Name)
	return hint
}

func (p place) unsupported(hint string) operand {
	return computed(func(f *value.Frame) value.Value {
		f.Pos = int32(p.Start)
		f.Run.Throw(f.Run.Errorf(value.TypeErrorPrototype, "%s is not supported", p.text()).Hint(hint).Value())
		return value.Undefined
	})
}

func throwUninitialized(f *value.Frame, name string, pos int32) {
	r := f.Run
	if f.Pos = pos; name == parser.ThisName {
		r.Throw(r.Errorf(value.ReferenceErrorPrototype,
			"Must call super constructor in derived class before accessing 'this' or returning from derived constructor").Value())
	}
	r.Throw(r.Errorf(value.ReferenceErrorPrototype, "Cannot access '%s' before initialization", name).
		Hint("Move its declaration above the code that runs first.").Value())
}

func throwConstant(f *value.Frame, name string, pos int32) {
	f.Pos = pos
	f.Run.Throw(f.Run.Errorf(value.TypeErrorPrototype, "Assignment to constant variable.").
		Hint(fmt.Sprintf("Declare %s with let instead of const.", name)).Value())
}

func (g *global) throwNotDefined(r *value.Run) {
	var others []string
	if g.bindings != nil {
		others = g.bindings.Names()
	}
	r.Step(g.nodes + (len(others)+2*maxCandidates)*spell.StepsPerCandidate)
	r.Throw(r.Errorf(value.ReferenceErrorPrototype, "%s is not defined", g.name).
		Hint(NameHints(r.Realm, g.script, g.name, append(others, "tools"))...).Value())
}

// NameHints returns advice for a name that script uses and nothing declares.
// The names in others exist too.
func NameHints(realm *value.Realm, script *parser.Script, name string, others []string) []string {
	if hint, ok := realm.Missing(name); ok {
		return []string{hint}
	}
	var declared []string
	seen := map[string]bool{}
	parser.Walk(script.Main, func(n parser.Node) bool {
		if id, ok := n.(*parser.Ident); ok && id.Binding != nil && len(declared) < maxCandidates && !seen[id.Name] {
			declared, seen[id.Name] = append(declared, id.Name), true
		}
		return true
	})
	if seen[name] {
		return []string{fmt.Sprintf("%s is declared in another block or function. Declare it where both can see it.", name)}
	}
	candidates := slices.Concat(declared, others)
	for i, shape := 0, realm.Globals.Shape(); i < shape.Len(); i++ {
		candidates = append(candidates, shape.Key(i).Raw().Str().ASCII())
	}
	if near := spell.Closest(name, candidates); len(near) > 0 {
		return []string{didYouMean(near)}
	}
	return []string{fmt.Sprintf("Declare %s with const or let before using it.", name)}
}
