package check

import (
	"strings"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/internal/base/meter"
	"github.com/codemode/codemode/internal/base/spell"
)

// The names that the host gives a script.
const (
	// ToolsName is the global that holds the tools, and HelpersName its member that holds search and describe.
	ToolsName   = "tools"
	HelpersName = "$codemode"
	// RawName is the member of a tool that gives a reply with its envelope.
	RawName = "raw"
	// InputName is the global that holds a script's input.
	InputName = "input"
)

// LookupSteps is the cost of looking for one name among the tools.
const LookupSteps = 10

// UnknownMember explains that a namespace has no member of some name.
func UnknownMember(m meter.Meter, ns *catalog.Branch, name string) *boundary.Diagnostic {
	if reason := ns.WhyMissing(m, name); reason != "" {
		return &boundary.Diagnostic{Kind: boundary.UnknownTool, Message: reason}
	}
	d := &boundary.Diagnostic{Kind: boundary.UnknownTool, Message: "There is no tool or namespace " + Spelling(ns) + "." + clip.Shorten(name, excerptReach)}
	if near := ns.Suggest(m, name); len(near) > 0 {
		d.Suggestions = []string{spell.DidYouMean(near...)}
	} else {
		d.Suggestions = []string{ListMembers(m, ns)}
	}
	return d
}

// NotATool explains that a namespace cannot be called.
func NotATool(m meter.Meter, ns *catalog.Branch) *boundary.Diagnostic {
	return &boundary.Diagnostic{Kind: boundary.UnknownTool, Message: Spelling(ns) + " is a namespace, not a tool", Suggestions: []string{ListMembers(m, ns)}}
}

// Spelling is the way a script writes a namespace.
func Spelling(ns *catalog.Branch) string { return strings.TrimSuffix(ToolsName+"."+ns.Path(), ".") }

// ListMembers is a hint at what a namespace holds.
func ListMembers(m meter.Meter, ns *catalog.Branch) string {
	const maxListed = 20
	names := ns.Names()
	m.Step(LookupSteps * len(names))
	switch {
	case len(names) == 0:
		return "The host has given this script no tools."
	case len(names) > maxListed:
		return `Find the tool with search("what it should do").`
	}
	return Spelling(ns) + " has: " + strings.Join(names, ", ") + "."
}
