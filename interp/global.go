package interp

import (
	"maps"
	"slices"

	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// Bindings are the top-level names of a session, which outlive each input.
type Bindings struct{ variables map[string]*variable }

// variable is one name of a session. Code from every input shares it, so an old
// function sees a name that was declared again.
type variable struct {
	value    value.Value // a hole until it is declared
	constant bool
}

// NewBindings returns an empty session whose memory r counts.
func NewBindings(r *value.Run) *Bindings {
	b := &Bindings{map[string]*variable{}}
	r.AddRoot(b)
	return b
}

func (b *Bindings) variable(name string) *variable {
	v := b.variables[name]
	if v == nil {
		v = &variable{value: value.Hole()}
		b.variables[name] = v
	}
	return v
}

// Names lists the declared names in order.
func (b *Bindings) Names() []string {
	var names []string
	for name, v := range b.variables {
		if !v.value.IsHole() {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Lookup returns the value of a declared name.
func (b *Bindings) Lookup(name string) (value.Value, bool) {
	if v := b.variables[name]; v != nil && !v.value.IsHole() {
		return v.value, true
	}
	return value.Undefined, false
}

// Set declares a name as `let` would.
func (b *Bindings) Set(r *value.Run, name string, v value.Value) {
	r.Alloc(len(name))
	*b.variable(name) = variable{value: v}
}

// Trace counts the session's values, in an order that makes the walk's work repeat.
func (b *Bindings) Trace(w *value.Walker) {
	for _, name := range slices.Sorted(maps.Keys(b.variables)) {
		w.Bytes(64 + len(name))
		w.Slot(&b.variables[name].value)
	}
}

func (v *variable) declarer(constant bool) storeFunc {
	return func(_ *value.Frame, first value.Value) { *v = variable{first, constant} }
}

func (v *variable) hoist(*value.Frame) value.Value {
	v.constant = false
	if v.value.IsHole() {
		v.value = value.Undefined
	}
	return normal()
}

// NamesGlobalObject reports whether name is JavaScript's or Node's for the global object.
func NamesGlobalObject(name string) bool { return name == "globalThis" || name == "global" }

// global is a use of a name that no function declares.
type global struct {
	*unit
	name    string
	key     value.Key
	session *variable // nil outside a session
	pos     int32
}

func (c *compiler) global(id *parser.Ident) *global {
	g := &global{unit: c.unit, name: id.Name, key: c.key(id.Name), pos: position(id)}
	if c.bindings != nil {
		g.session = c.bindings.variable(id.Name)
	}
	return g
}

func (g *global) find(f *value.Frame) (value.Value, bool) {
	if g.session != nil && !g.session.value.IsHole() {
		return g.session.value, true
	}
	if v, ok := g.named[g.name]; ok {
		return v, true
	}
	r := f.Run
	f.Pos = g.pos
	p, holder := r.Lookup(r.Global, g.key)
	if holder == nil && NamesGlobalObject(g.name) {
		return r.Global.Value(), true
	}
	return r.Read(p, r.Global.Value()), holder != nil
}

func (g *global) load(f *value.Frame) value.Value {
	v, ok := g.find(f)
	if !ok {
		g.throwNotDefined(f.Run)
	}
	return v
}

func (g *global) store(f *value.Frame, v value.Value) {
	g.load(f)
	switch {
	case g.session == nil || g.session.value.IsHole():
		if _, holder := f.Run.Lookup(f.Run.Global, g.key); holder != nil {
			f.Run.Set(holder, g.key, v)
		}
	case g.session.constant:
		throwConstant(f, g.name, g.pos)
	default:
		g.session.value = v
	}
}

// loadGlobal takes a built-in as a constant, since none can change. A session
// may declare any name later.
func (c *compiler) loadGlobal(id *parser.Ident) operand {
	if id.Name == "undefined" {
		return literal(value.Undefined)
	}
	g := c.global(id)
	if p, ok := c.r.GetOwn(c.r.Realm.Globals, g.key); ok && g.session == nil {
		return literal(c.r.Read(p, value.Undefined))
	}
	return computed(g.load)
}

func (c *compiler) storeGlobal(id *parser.Ident) storeFunc { return c.global(id).store }
