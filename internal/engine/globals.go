package engine

import (
	"maps"
	"slices"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/internal/base/meter"
	"github.com/codemode/codemode/internal/engine/check"
	"github.com/codemode/codemode/interp/value"
)

// globals makes the names that the host adds to the standard library, on first use.
type globals struct{ m *machine }

func (g *globals) Trace(*value.Walker) {}

func (g *globals) Resolve(r *value.Run, name string) (v value.Value, listed, ok bool) {
	r.Step(check.LookupSteps)
	switch input := g.m.settings.Input; {
	case name == check.ToolsName:
		return g.m.newNamespace(g.m.root), true, true
	case name == check.InputName && input != nil:
		return decodeForHelper(r, name, boundary.Data{Bytes: input}, nil), true, true
	case g.HasHelper(name):
		return r.NewNative(helpers[name].code).Value(), true, true
	}
	if _, ns := g.m.root.Lookup(name); ns != nil && !r.Has(r.Realm.Globals, r.NewKey(name)) {
		return r.Get(r.Get(r.Global, r.NewKey(check.ToolsName)).Object(), r.NewKey(name)), ns.Path() == name, true
	}
	return value.Undefined, false, false
}

func (g *globals) Names(r *value.Run) []string { return g.GlobalNames(r) }

func (g *globals) HasHelper(name string) bool {
	h := helpers[name]
	return h != nil && (g.m.settings.Timers || !h.timer)
}

func (g *globals) GlobalNames(m meter.Meter) []string {
	m.Step(2 * check.LookupSteps * len(helpers))
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(helpers)), func(name string) bool { return !g.HasHelper(name) })
	for _, name := range g.m.root.Names() {
		m.Step(check.LookupSteps)
		if _, ns := g.m.root.Lookup(name); ns != nil {
			names = append(names, name)
		}
	}
	if g.m.settings.Input != nil {
		names = append(names, check.InputName)
	}
	return append(names, check.ToolsName)
}

// namespace makes the members of `tools`, or of a namespace in it, on first use.
// The object has no prototype, so that a tool may be called "constructor".
type namespace struct {
	m      *machine
	branch *catalog.Branch
}

func (m *machine) newNamespace(branch *catalog.Branch) value.Value {
	return m.r.NewLazy(nil, &namespace{m, branch}).Value()
}

// namespaceOf returns the namespace that a script's value stands for.
func namespaceOf(v value.Value) (*catalog.Branch, bool) {
	if ns, ok := value.DataOf[*namespace](v); ok {
		return ns.branch, true
	}
	return nil, false
}

func (ns *namespace) Trace(w *value.Walker) { w.Bytes(value.SizeOf[namespace]()) }

func (ns *namespace) Resolve(r *value.Run, name string) (v value.Value, listed, ok bool) {
	r.Step(check.LookupSteps)
	switch tool, inner := ns.branch.Lookup(name); {
	case tool != nil:
		fn := ns.m.newToolFunction(tool, false)
		r.Put(&fn.Object, keyRaw, ns.m.newToolFunction(tool, true).Value(), value.Hidden)
		return fn.Value(), ns.isExact(name, tool.Path()), true
	case inner != nil:
		return ns.m.newNamespace(inner), ns.isExact(name, inner.Path()), true
	case name == check.HelpersName && ns.branch.Path() == "":
		o := r.NewObjectWithProto(nil)
		for _, name := range [...]string{"search", "describe"} {
			r.Put(o, r.NewKey(name), r.NewNative(helpers[name].code).Value(), value.Enumerable)
		}
		return o.Value(), false, true
	}
	return value.Undefined, false, false
}

var keyRaw = value.StaticKey(check.RawName)

func (m *machine) newToolFunction(tool *catalog.Tool, raw bool) *value.Function {
	m.r.Alloc(value.SizeOf[value.Code]())
	call := func(_ *value.Run, _ value.Value, args value.Args) value.Value {
		noteIgnoredSignal(m.r, args.At(1))
		return m.current.callTool(tool, args.At(0), raw)
	}
	return m.r.NewNative(&value.Code{Native: call, Name: value.Static(tool.Path()), Length: 1})
}

var keySignal = value.StaticKey("signal")

// noteIgnoredSignal warns a script that passes {signal} after a tool's input, as it would to fetch.
func noteIgnoredSignal(r *value.Run, options value.Value) {
	if options.IsObject() && r.Has(options.Object(), keySignal) {
		r.NoteMistake("A tool takes only its input, so this signal cannot stop the call. To stop waiting, use Promise.race with a timer.")
	}
}

// isExact reports whether name is the exact name of the member at path, and not its alias.
func (ns *namespace) isExact(name, path string) bool {
	return path == name || path == ns.branch.Path()+"."+name
}

func (ns *namespace) Names(r *value.Run) []string {
	names := ns.branch.Names()
	r.Step(check.LookupSteps * len(names))
	return names
}

// Missing is the error for calling, or reading a member of, a name that is not there.
func (ns *namespace) Missing(r *value.Run, name string) *value.ErrorObject {
	d := check.UnknownMember(r, ns.branch, name)
	return newError(r, d.Kind, d.Message, d.Suggestions...)
}
