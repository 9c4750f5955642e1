package check

import (
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/internal/wire/plain"
	"github.com/codemode/codemode/parser"
)

// reference is what a chain such as tools.crm["get-user"] stands for: a tool, a
// namespace, a member that its namespace lacks, or, if all are unset, something
// that the check cannot follow.
type reference struct {
	tool      *catalog.Tool
	namespace *catalog.Branch
	missing   *missing
}

type missing struct {
	from *catalog.Branch
	name string
	pos  parser.Pos
}

// resolve follows e if it starts at `tools` or at a namespace's global, and has then checked all of it.
func (c *checker) resolve(e parser.Expr) (reference, bool) {
	switch e := e.(type) {
	case *parser.Ident:
		if c.known(e) {
			return reference{}, false
		}
		ns := c.Root
		if e.Name != ToolsName {
			_, ns = ns.Lookup(e.Name)
		}
		return reference{namespace: ns}, ns != nil
	case *parser.Member:
		if object, ok := c.resolve(e.Object); ok {
			return c.member(object, e.Name, e.NamePos, e.Optional), true
		}
	case *parser.Index:
		if object, ok := c.resolve(e.Object); ok {
			return c.index(object, e), true
		}
	}
	return reference{}, false
}

func (c *checker) index(object reference, e *parser.Index) reference {
	if key, ok := e.Key.(*parser.StringLit); ok {
		return c.member(object, key.Value, key.Start, e.Optional)
	}
	if object.namespace != nil {
		c.escape(object.namespace)
	} else {
		c.use(object, e.Optional)
	}
	c.walk(e.Key)
	return reference{}
}

func (c *checker) member(object reference, name string, pos parser.Pos, optional bool) reference {
	if object.tool != nil && name == RawName {
		return object
	}
	if object.namespace == nil {
		c.use(object, optional)
		return reference{}
	}
	if name == HelpersName && object.namespace.Path() == "" {
		c.probes = true
		return reference{}
	}
	c.Run.Step(10)
	tool, namespace := object.namespace.Lookup(name)
	if tool == nil && namespace == nil {
		return reference{missing: &missing{object.namespace, name, pos}}
	}
	if tool != nil && c.first(tool.Path()) {
		c.Tools = append(c.Tools, tool)
	}
	return reference{tool: tool, namespace: namespace}
}

// use notes that a reference is called, or that a member of it is read.
func (c *checker) use(ref reference, optional bool) {
	switch m := ref.missing; {
	case m != nil && optional:
		c.probes = true
	case m != nil:
		c.report(m.pos, false, func() *boundary.Diagnostic { return UnknownMember(c.Run, m.from, m.name) })
	}
}

// read checks a name or a member whose value is taken. For a tool that is missing,
// that is only undefined.
func (c *checker) read(e parser.Expr) {
	ref, ok := c.resolve(e)
	if ok {
		c.probes = true
		if ref.namespace != nil {
			c.escape(ref.namespace)
		}
		return
	}
	if id, isName := e.(*parser.Ident); isName {
		c.name(id)
		return
	}
	c.links(e)
}

// links walks a chain of members that is known not to start at the tools.
func (c *checker) links(e parser.Expr) {
	switch e := e.(type) {
	case *parser.Member:
		c.links(e.Object)
	case *parser.Index:
		c.links(e.Object)
		c.walk(e.Key)
	default:
		c.walk(e)
	}
}

func (c *checker) assigned(target parser.Pattern) {
	for {
		switch t := target.(type) {
		case *parser.Member:
			target, _ = t.Object.(parser.Pattern)
		case *parser.Index:
			target, _ = t.Object.(parser.Pattern)
		case *parser.Ident:
			_, isTools := c.resolve(t)
			c.definesNames = c.definesNames || isTools
			return
		default:
			return
		}
	}
}

func (c *checker) escape(ns *catalog.Branch) {
	if c.first(ns.Path()) {
		c.Namespaces = append(c.Namespaces, ns)
	}
}

func (c *checker) first(path string) bool {
	if c.seen == nil {
		c.seen = map[string]bool{}
	}
	first := !c.seen[path]
	c.seen[path] = true
	return first
}

func (c *checker) callTool(ref reference, call *parser.Call, awaited bool) {
	c.use(ref, call.Optional)
	pos := call.Callee.Range().Start
	if ns := ref.namespace; ns != nil {
		c.report(pos, false, func() *boundary.Diagnostic { return NotATool(c.Run, ns) })
	}
	if ref.tool == nil || c.guarded() {
		return
	}
	input := plain.NewObject()
	if len(call.Args) > 0 {
		pos, input = call.Args[0].Range().Start, c.sketch(call.Args[0])
	}
	if err := ref.tool.ValidateSketch(c.Run, &input); err != nil {
		c.report(pos, !awaited, func() *boundary.Diagnostic {
			return &boundary.Diagnostic{Kind: boundary.InvalidToolInput, Message: err.Error()}
		})
	}
}
