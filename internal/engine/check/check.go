// Package check finds, before a script runs, the mistakes that would stop it halfway:
// unknown names, unknown tools, and literal inputs that break a schema. It raises no
// false alarm: what the script guards or computes is left to run time.
package check

import (
	"slices"
	"sync"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/internal/base/meter"
	"github.com/codemode/codemode/interp"
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// Input is a script and what it would run with.
type Input struct {
	Run    *value.Run // pays for the check
	Script *parser.Script
	// Root is the namespace that the script calls tools.
	Root    *catalog.Branch
	Globals Globals
	// HasInput says that the script is a saved one, which has an input of its own.
	HasInput bool
	// Bindings holds the names of a session, and is nil outside one.
	Bindings *interp.Bindings
}

// Globals are the names that the host adds to the standard library.
type Globals interface {
	// HasHelper reports whether name is a function that the host gives every script.
	HasHelper(name string) bool
	GlobalNames(m meter.Meter) []string
}

// Report is what the check found.
type Report struct {
	// Problems are in the order of the source.
	Problems []*boundary.Diagnostic
	// Tools are those that the script names, and Namespaces those whose members it
	// may reach in a way that the check cannot follow.
	Tools      []*catalog.Tool
	Namespaces []*catalog.Branch
}

// Script checks a script, and explains at most limit problems.
func Script(in Input, limit int) Report {
	// Most scripts that call no tool need no walk.
	if !slices.ContainsFunc(in.Script.Free, func(id *parser.Ident) bool { return !in.predefined(id.Name) || interp.NamesGlobalObject(id.Name) }) {
		return Report{}
	}
	c := &checker{Input: in}
	c.statements(in.Script.Main.Body)
	mayWrite := sync.OnceValue(c.mayWrite)
	for _, f := range c.findings {
		if len(c.Problems) < limit && c.certain(f) && (!f.mayBeHarmless() || mayWrite()) {
			c.Problems = append(c.Problems, Locate(f.explain(), in.Script.Source, int(f.pos)))
		}
	}
	return c.Report
}

// predefined reports whether a name is built in or belongs to the session.
func (in *Input) predefined(name string) bool {
	return in.inSession(name) || name == "undefined" || interp.NamesGlobalObject(name) || name == InputName && in.HasInput ||
		in.Run.Has(in.Run.Realm.Globals, in.Run.NewKey(name))
}

func (in *Input) inSession(name string) bool {
	if in.Bindings == nil {
		return false
	}
	_, ok := in.Bindings.Lookup(name)
	return ok
}

// A finding is a mistake that stops the script if it is reached and not caught.
type finding struct {
	context
	pos parser.Pos
	// deferred says that it is a rejection, which code elsewhere may await.
	deferred bool
	// isName says that it is an unknown name.
	isName  bool
	explain func() *boundary.Diagnostic
}

// mayBeHarmless reports whether f is an unknown name in code that may never run, as in a
// library's branch for browsers. Only a write makes it costly to find out by running.
func (f finding) mayBeHarmless() bool { return f.isName && (f.branched || f.mayNotBeCalled) }

// context is what surrounds a node.
type context struct {
	caught     bool // by a try
	handled    bool // by a .catch or the like, which stops only rejections
	inFunction bool
	// mayNotBeCalled says that it is in a function that is not called where it is written.
	mayNotBeCalled bool
	// implicit says that the function may run where no call is written, as a getter does.
	implicit bool
	// branched says that the node may be skipped: it is in a branch, or after one that leaves.
	branched bool
}

func (c context) guarded() bool { return c.caught || c.handled }

type checker struct {
	Input
	Report
	context
	findings []finding
	// mayHaveLeft is set after a return, a throw or an exit that may or may not run.
	mayHaveLeft bool
	// probes says that the script asks what exists, and so may avoid what does not.
	probes bool
	// catchesAfar says that something that catches may cover code written elsewhere.
	catchesAfar bool
	hasTry      bool
	// definesNames says that the script may add globals or members of tools.
	definesNames bool
	// settled has the items of Promise.allSettled, where an unknown tool is only a rejection.
	settled map[parser.Expr]bool
	// called is the latest function that is called where it is written.
	called *parser.Function
	seen   map[string]bool // the paths in the Report
}

func (c *checker) certain(f finding) bool {
	return !c.definesNames &&
		!(c.Bindings != nil && f.inFunction) && // a later input may declare the name, or catch
		!(c.hasTry && f.implicit) &&
		!(c.probes && (f.branched || f.inFunction)) &&
		!(c.catchesAfar && (f.inFunction || f.deferred))
}

func (c *checker) report(pos parser.Pos, deferred bool, explain func() *boundary.Diagnostic) {
	c.add(finding{pos: pos, deferred: deferred, explain: explain})
}

func (c *checker) add(f finding) {
	if !c.caught {
		f.context = c.context
		f.branched = f.branched || c.mayHaveLeft
		c.findings = append(c.findings, f)
	}
}

func (c *checker) known(id *parser.Ident) bool {
	return id.Binding != nil || c.predefined(id.Name) || c.Globals.HasHelper(id.Name) ||
		id.Name == parser.ThisName || id.Name == parser.NewTargetName
}

func (c *checker) name(id *parser.Ident) {
	switch {
	case id.Binding != nil:
	case interp.NamesGlobalObject(id.Name):
		c.definesNames = true
		c.escape(c.Root)
	case !c.known(id) && !c.Run.Has(c.Run.Global, c.Run.NewKey(id.Name)):
		c.add(finding{pos: id.Start, isName: true, explain: func() *boundary.Diagnostic { return c.unknownName(id) }})
	case id.Name == "search" || id.Name == "describe":
		c.probes = true
	case id.Name == "exit":
		c.mayHaveLeft = true
	}
}
