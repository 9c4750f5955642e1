package check

import (
	"slices"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/parser"
)

// mayWrite reports, after the walk, whether the script can reach a tool that writes.
func (c *checker) mayWrite() bool {
	// A value from an earlier input may be any tool, or call one.
	if slices.ContainsFunc(c.Script.Free, func(id *parser.Ident) bool { return c.inSession(id.Name) }) {
		return c.hasWrite(c.Root)
	}
	return slices.ContainsFunc(c.Tools, writes) || slices.ContainsFunc(c.Namespaces, c.hasWrite)
}

// writes takes a saved script to write, as it may call any tool.
func writes(tool *catalog.Tool) bool {
	return tool.Effect() != boundary.ReadOnly || tool.Script() != nil
}

func (c *checker) hasWrite(ns *catalog.Branch) bool {
	return slices.ContainsFunc(ns.Names(), func(name string) bool {
		c.Run.Step(10)
		tool, inner := ns.Lookup(name)
		return tool != nil && writes(tool) || inner != nil && c.hasWrite(inner)
	})
}
