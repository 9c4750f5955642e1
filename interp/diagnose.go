package interp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/internal/base/spell"
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// place is an expression that a diagnostic may have to name.
type place struct {
	*unit
	parser.Span
	// isPattern says that the value has no expression of its own, and this is the pattern that it was given to.
	isPattern bool
	// origin is the end of the expression that gave the value: this one, or the initializer of the name that it is.
	origin int32
}

func (c *compiler) place(n parser.Node) place {
	p := place{unit: c.unit, Span: n.Range()}
	p.origin = int32(p.End)
	switch n := n.(type) {
	case *parser.Ident:
		if b := n.Binding; b != nil && b.Init != nil && !b.Reassigned {
			p.origin = int32(b.Init.Range().End)
		}
	case *parser.ArrayPattern, *parser.ObjectPattern:
		p.isPattern = true
	}
	return p
}

// subject names v, the value at p, in a message.
func (p place) subject(r *value.Run, v value.Value) string {
	if p.isPattern {
		return r.Describe(v)
	}
	return p.text()
}

// maxNamed is how many bytes of an expression a message repeats.
const maxNamed = 80

// text returns the expression on one line, or its end if it is long.
func (p place) text() string {
	p.r.Step(20)
	text := clip.ShortenStart(p.source.Text[p.Start:p.End], maxNamed)
	return strings.ReplaceAll(strings.Join(strings.Fields(text), " "), " .", ".")
}

// unusable is a value that an expression gave and an operation could not use.
type unusable struct {
	place
	value value.Value
	// cause is the read that gave it, if it is a property that was missing.
	cause *miss
}

// blame finds out where v, the value at p, came from. If the object that lacked it has
// an error of its own for that, blame throws it.
func (p place) blame(r *value.Run, v value.Value) unusable {
	m := p.state.lastMiss
	if !v.IsUndefined() || m.object.IsUndefined() {
		return unusable{place: p, value: v}
	}
	namesKey := m.key.IsString() && m.key.Str().Is(p.source.Text[p.Start:min(p.End, p.Start+maxNamed)])
	if m.end != p.origin && !namesKey {
		return unusable{place: p, value: v}
	}
	if explainer, ok := value.DataOf[value.Explainer](m.object); ok {
		r.Throw(explainer.Missing(r, r.KeyText(r.ToKey(m.key))).Value())
	}
	return unusable{p, v, &m}
}

// hints explains why the value was what it was.
func (u unusable) hints() []string {
	switch {
	case u.cause != nil:
		u.excuseMiss(*u.cause)
		return append(u.cause.hints(u.r), u.cause.dataHints(u.r)...)
	case u.value.IsUndefined() && strings.Trim(u.text(), "{ }") == "tools":
		return []string{"`tools` is a global, and an entry function gets no arguments: remove the parameter."}
	case u.isPattern:
		return append(value.MisuseHints(u.value), fmt.Sprintf("The pattern `%s` was given %s.", u.text(), u.r.Describe(u.value)))
	}
	return value.MisuseHints(u.value)
}

// nullishHints is hints for null or undefined, where the message does not name the expression.
func (u unusable) nullishHints() []string {
	return append([]string{fmt.Sprintf("`%s` is %s.", u.text(), u.r.Describe(u.value))}, u.hints()...)
}

// kindHints is hints for a value of the wrong kind.
func (u unusable) kindHints() []string {
	r, v, hints := u.r, u.value, u.hints()
	if _, async := r.Lookup(v.Object(), value.SymbolAsyncIterator.Key()); async != nil {
		hints = append(hints, "It is an async iterable: use `for await (const item of x)` or `await Array.fromAsync(x)`.")
	} else if o := v.Object(); o != nil && o.Class() == value.ClassObject {
		own, _ := memberNames(r, v)
		hints = append(hints, "It is an object: use one of its properties, Object.entries(x), or a pattern in braces. Its keys are: "+listNames(own)+".")
	} else if len(hints) == 0 {
		hints = append(hints, "Its value is "+r.Describe(v)+".")
	}
	if isData(v) {
		hints = append(hints, shapeHint(v, ""))
	}
	return hints
}

// calleeHints is hints for a value that was called.
func (u unusable) calleeHints() []string {
	hints := u.hints()
	if u.continuesLine() {
		return append(hints, "A line that starts with ( continues the one before it: end that one with a semicolon.")
	}
	if len(hints) == 0 && !u.value.IsCallable() {
		return []string{"`" + u.text() + "` is " + kindOf(u.r, u.value) + "."}
	}
	return hints
}

var participles = map[string]string{"read": "reading", "set": "setting", "delete": "deleting"}

// throwNullish throws for a property of the null or undefined that the expression at p gave.
func (p place) throwNullish(r *value.Run, v value.Value, verb string, key value.Key) {
	explain := p.blame(r, v).nullishHints
	message := "Cannot " + verb + " properties of " + r.Describe(v) + " (" + participles[verb] + " '" + r.KeyText(key) + "')" // scripts catch many
	r.Throw(r.ErrorWith(value.TypeErrorPrototype, message).HintLater(explain).Value())
}

// throwDestructure throws for a pattern whose source is null or undefined. The first key may be undefined.
func (p place) throwDestructure(f *value.Frame, v, first value.Value) {
	r, what := f.Run, ""
	f.Pos = int32(p.Start)
	explain := p.blame(r, v).hints
	if !first.IsUndefined() {
		what = fmt.Sprintf("property '%s' of ", r.KeyText(r.ToKey(first)))
	}
	r.Throw(r.Errorf(value.TypeErrorPrototype, "Cannot destructure %s'%s' as it is %s.", what, p.subject(r, v), r.Describe(v)).
		HintLater(explain).Value())
}

// continuesLine reports whether the bracket that follows p starts a line, as when a semicolon is missing.
func (p place) continuesLine() bool {
	after := p.source.Text[p.End:min(int(p.End)+maxNamed, len(p.source.Text))]
	bracket := strings.TrimLeft(after, " \t\r\n")
	return strings.HasPrefix(bracket, "(") && strings.Contains(after[:len(after)-len(bracket)], "\n")
}

// listsProperties reports whether callee is Object.keys, Object.values or Object.entries.
func listsProperties(callee *parser.Member) bool {
	id, ok := callee.Object.(*parser.Ident)
	return ok && id.Name == "Object" && (callee.Name == "keys" || callee.Name == "values" || callee.Name == "entries")
}

// present is o, the expression at p, for a built-in that would refuse null and undefined without naming it.
func (p place) present(o operand) operand {
	return computed(func(f *value.Frame) value.Value {
		v := o.get(f)
		if r := f.Run; v.IsNullish() {
			f.Pos = int32(p.Start)
			explain := p.blame(r, v).nullishHints
			r.Throw(r.Errorf(value.TypeErrorPrototype, "Cannot convert undefined or null to object").HintLater(explain).Value())
		}
		return v
	})
}

func (p place) throwNot(r *value.Run, v value.Value, wanted string) {
	explain := p.blame(r, v).kindHints
	r.Throw(r.Errorf(value.TypeErrorPrototype, "%s is not %s", p.subject(r, v), wanted).HintLater(explain).Value())
}

// iterate starts it on v, the value of the expression at p.
func (p *place) iterate(f *value.Frame, it *value.Iterator, v value.Value) {
	f.Pos = int32(p.Start)
	if !it.Start(f.Run, v) {
		p.throwNot(f.Run, v, "iterable")
	}
}

// missingMember returns the advice for a member of a built-in that the subset leaves out, if
// reading it as undefined would go unnoticed. A script may test for any other.
func (c *compiler) missingMember(e *parser.Member) string {
	id, ok := e.Object.(*parser.Ident)
	if !ok || id.Binding != nil || id.Name != "Symbol" {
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
	f.Pos = pos
	if name == parser.ThisName {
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
	r.Throw(r.Errorf(value.ReferenceErrorPrototype, "%s is not defined", g.name).HintLater(g.nameHints).Value())
}

func (g *global) nameHints() []string {
	var others []string
	if g.bindings != nil {
		others = g.bindings.Names()
	}
	g.r.Step(g.script.Nodes + (len(others)+2*maxCandidates)*spell.StepsPerCandidate)
	return NameHints(g.r.Realm, g.script, g.name, append(others, "tools"))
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
		return []string{spell.DidYouMean(near...)}
	}
	return []string{fmt.Sprintf("Declare %s with const or let before using it.", name)}
}
