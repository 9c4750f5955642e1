package check

import (
	"slices"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/parser"
)

// mayWrite reports, after the walk, whether the script can reach a tool that writes.
func (c *checker) mayWrite() bool {
	// A value from an earlier input may be any tool, or call one.
	if slices.ContainsFunc(c.Script.Free, func(id *parser.Ident) bool { return c.inSession(id.Name) }) {
		return c.hasWrite(c.Root)
	}
	return slices.ContainsFunc(c.Tools, (*catalog.Tool).MayWrite) || slices.ContainsFunc(c.Namespaces, c.hasWrite)
}

func (c *checker) hasWrite(ns *catalog.Branch) bool {
	return slices.ContainsFunc(ns.Names(), func(name string) bool {
		c.Run.Step(10)
		tool, inner := ns.Lookup(name)
		return tool != nil && tool.MayWrite() || inner != nil && c.hasWrite(inner)
	})
}
