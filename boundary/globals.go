package boundary

import (
	"maps"
	"slices"
	"strings"

	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/internal/base/meter"
	"github.com/codemode/codemode/internal/base/spell"
	"github.com/codemode/codemode/interp/value"
)

const (
	// ToolsName is the global that holds the tools, and HelpersName its member that
	// holds search and describe. They are not API.
	ToolsName   = "tools"
	HelpersName = "$codemode"

	lookupSteps = 10
)

// globals makes the names that the host adds to the standard library, on first use.
type globals struct{ m *Machine }

func (g *globals) Trace(*value.Walker) {}

func (g *globals) Resolve(r *value.Run, name string) (v value.Value, listed, ok bool) {
	r.Step(lookupSteps)
	if name == ToolsName {
		return g.m.newNamespace(g.m.Tools.Root()), true, true
	}
	if h := g.m.helper(name); h != nil {
		return r.NewNative(h.code).Value(), true, true
	}
	if _, ns := g.m.Tools.Root().Lookup(name); ns != nil && !r.Has(r.Realm.Globals, r.NewKey(name)) {
		return r.Get(r.Get(r.Global, r.NewKey(ToolsName)).Object(), r.NewKey(name)), ns.Path() == name, true
	}
	return value.Undefined, false, false
}

func (g *globals) Names(r *value.Run) []string { return g.m.GlobalNames(r) }

func (s *Settings) helper(name string) *helper {
	if h := helpers[name]; h != nil && (s.Timers || !h.timer) {
		return h
	}
	return nil
}

// HasHelper reports whether name is a function that the host gives every script.
func (s *Settings) HasHelper(name string) bool { return s.helper(name) != nil }

// GlobalNames lists the names that the host adds to the standard library.
func (s *Settings) GlobalNames(m meter.Meter) []string {
	m.Step(2 * lookupSteps * len(helpers))
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(helpers)), func(name string) bool { return !s.HasHelper(name) })
	root := s.Tools.Root()
	for _, name := range root.Names() {
		m.Step(lookupSteps)
		if _, ns := root.Lookup(name); ns != nil {
			names = append(names, name)
		}
	}
	return append(names, ToolsName)
}

// namespace makes the members of `tools`, or of a namespace in it, on first use.
// The object has no prototype, so that a tool may be called "constructor".
type namespace struct {
	m *Machine
	Namespace
}

func (m *Machine) newNamespace(ns Namespace) value.Value {
	return m.r.NewLazy(nil, &namespace{m, ns}).Value()
}

// NamespaceOf returns the namespace that a script's value stands for. It is not API.
func NamespaceOf(v value.Value) (Namespace, bool) {
	if ns, ok := value.DataOf[*namespace](v); ok {
		return ns.Namespace, true
	}
	return nil, false
}

func (ns *namespace) Trace(w *value.Walker) { w.Bytes(value.SizeOf[namespace]()) }

func (ns *namespace) Resolve(r *value.Run, name string) (v value.Value, listed, ok bool) {
	r.Step(lookupSteps)
	switch tool, inner := ns.Lookup(name); {
	case tool != nil:
		r.Alloc(value.SizeOf[value.Code]())
		m := ns.m
		call := func(_ *value.Run, _ value.Value, args value.Args) value.Value {
			return m.current.callTool(tool, args.At(0))
		}
		return r.NewNative(&value.Code{Native: call, Name: value.Static(tool.Path()), Length: 1}).Value(), ns.isExact(name, tool.Path()), true
	case inner != nil:
		return ns.m.newNamespace(inner), ns.isExact(name, inner.Path()), true
	case name == HelpersName && ns.Path() == "":
		o := r.NewObjectWithProto(nil)
		for _, name := range [...]string{"search", "describe"} {
			r.Put(o, r.NewKey(name), r.NewNative(helpers[name].code).Value(), value.Enumerable)
		}
		return o.Value(), false, true
	}
	return value.Undefined, false, false
}

// isExact reports whether name is the exact name of the member at path, and not its alias.
func (ns *namespace) isExact(name, path string) bool {
	return path == name || path == ns.Path()+"."+name
}

func (ns *namespace) Names(r *value.Run) []string {
	names := ns.Namespace.Names()
	r.Step(lookupSteps * len(names))
	return names
}

// Missing is the error for calling, or reading a member of, a name that is not there.
func (ns *namespace) Missing(r *value.Run, name string) *value.ErrorObject {
	d := UnknownMember(r, ns.Namespace, name)
	return newError(r, d.Kind, d.Message, d.Suggestions...)
}

// UnknownMember explains that a namespace has no member of some name. It is not API.
func UnknownMember(m meter.Meter, ns Namespace, name string) *Diagnostic {
	d := &Diagnostic{Kind: UnknownTool, Message: "There is no tool or namespace " + spelling(ns) + "." + clip.Shorten(name, excerptReach)}
	if near := ns.Suggest(m, name); len(near) > 0 {
		d.Suggestions = []string{spell.DidYouMean(near...)}
	} else {
		d.Suggestions = []string{listMembers(m, ns)}
	}
	return d
}

// NotATool explains that a namespace cannot be called. It is not API.
func NotATool(m meter.Meter, ns Namespace) *Diagnostic {
	return &Diagnostic{Kind: UnknownTool, Message: spelling(ns) + " is a namespace, not a tool", Suggestions: []string{listMembers(m, ns)}}
}

func spelling(ns Namespace) string { return strings.TrimSuffix(ToolsName+"."+ns.Path(), ".") }

func listMembers(m meter.Meter, ns Namespace) string {
	const maxListed = 20
	names := ns.Names()
	m.Step(lookupSteps * len(names))
	switch {
	case len(names) == 0:
		return "The host has given this script no tools."
	case len(names) > maxListed:
		return `Find the tool with search("what it should do").`
	}
	return spelling(ns) + " has: " + strings.Join(names, ", ") + "."
}
