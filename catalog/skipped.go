package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/codemode/codemode/catalog/internal/schema"
	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/internal/base/meter"
	"github.com/codemode/codemode/internal/base/spell"
)

// Skipped is something that could not be made a tool, or a part of a tool's schema that is ignored.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Skip records why there is no member with the given name. [View.Skipped] lists it, and a
// script that asks for the member is told the reason, which must therefore hold no secret.
func Skip(name, reason string) Member { return Skipped{name, reason} }

// absence is a member that was skipped.
type absence struct {
	parent       *node
	name, reason string
	filters      []*filter // those that it was mounted inside
}

func (s Skipped) mount(b *builder, at site) {
	b.absences = append(b.absences, absence{at.parent, s.Path, s.Reason, at.filters})
}

func (a absence) location() location { return a.parent.child(a.name, Alias(a.name)) }

func compareSkipped(a, b Skipped) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Reason, b.Reason))
}

// Skipped lists, sorted by path, what could not be made a tool, and the tools whose schemas
// have broken keywords, which are ignored. It reads every schema to find those.
func (v View) Skipped() []Skipped {
	var skipped []Skipped
	for _, a := range v.tree.absences {
		skipped = append(skipped, Skipped{a.location().path, a.reason})
	}
	var audit schema.Audit
	for t := range v.Tools() {
		const most = 5
		broken := slices.Concat(audit.Broken(t.declaration.Input, schema.Input), audit.Broken(t.declaration.Output, schema.Output))
		if len(broken) > most {
			broken = append(broken[:most], fmt.Sprintf("and %d more", len(broken)-most))
		}
		if broken != nil {
			skipped = append(skipped, Skipped{t.Path(), "the tool is mounted, but part of its schema is ignored: " + strings.Join(broken, "; ")})
		}
	}
	slices.SortFunc(skipped, compareSkipped)
	return skipped
}

// absent returns the absences that match and that the view's scripts may know of, in order of path.
func (v View) absent(m meter.Meter, matches func(absence) bool) []absence {
	m.Step(len(v.tree.absences) * spell.StepsPerCandidate)
	var found []absence
	for _, a := range v.tree.absences {
		if matches(a) && v.reveals(a) {
			found = append(found, a)
		}
	}
	slices.SortFunc(found, func(a, b absence) int { return compareSkipped(a.forScript(), b.forScript()) })
	return found
}

// isNamespace guesses, as Skip does not say: what is skipped at the top is a server.
func (a absence) isNamespace() bool {
	member := a.parent.byName[a.name]
	return a.parent.path == "" || member != nil && member.tool == nil
}

// reveals reports whether the view would show the member, had it not been skipped.
func (v View) reveals(a absence) bool {
	at := a.location()
	if a.isNamespace() {
		at = at.child("*", "*")
	}
	standIn := &Tool{node: &node{location: at}, declaration: &declaration{}, effect: ReadOnly}
	return v.shows(standIn) && !slices.ContainsFunc(a.filters, func(f *filter) bool {
		return f.removes(slices.ContainsFunc(f.globs, standIn.Matches))
	})
}

// forScript has the reason on one line, and cut in the middle, as a server's last words are at its end.
func (a absence) forScript() Skipped {
	const keptAtEachEnd = 300
	reason := schema.OneLine(a.reason)
	if len(reason) > 2*keptAtEachEnd {
		reason = clip.Shorten(reason, keptAtEachEnd) + clip.Last(reason, keptAtEachEnd)
	}
	return Skipped{clip.Shorten(schema.OneLine(a.location().spelling), maxNameBytes), reason}
}

func (s Skipped) sentence() string { return s.Path + " is not available: " + s.Reason }

// WhyMissing explains that a name which [Branch.Lookup] did not find was skipped, or that all
// in it was. It gives "" for any other name. The meter may be nil.
func (b *Branch) WhyMissing(m meter.Meter, name string) string {
	found := b.view.absent(meter.OrFree(m), func(a absence) bool {
		// By path, since a view with extra tools has a root of its own.
		isSibling := a.parent.path == b.node.path
		return isSibling && (a.name == name || spell.SameLetters(a.name, name)) || a.parent == b.node.byName[name]
	})
	if found == nil {
		return ""
	}
	return found[0].forScript().sentence()
}

// whyPathMissing is [Branch.WhyMissing] for the first part of a dotted path that the view lacks.
func (v View) whyPathMissing(m meter.Meter, path string) string {
	n := v.tree.root
	for name := range strings.SplitSeq(strings.TrimPrefix(withDots(path), rootName+"."), ".") {
		if !v.has(n.byName[name]) {
			return (&Branch{v, n}).WhyMissing(m, name)
		}
		n = n.byName[name]
	}
	return ""
}

// soughtAbsences returns what a search may be looking for and cannot find: a member whose
// name is mostly in the query, and for a search that finds nothing, any namespace.
func (v View) soughtAbsences(m meter.Meter, query string, foundNothing bool) (sought []Skipped) {
	if len(v.tree.absences) == 0 {
		return nil
	}
	asked := terms(query)
	m.Step(len(v.tree.absences) * (len(asked) + stepsPerItem))
	found := v.absent(m, func(a absence) bool {
		name := terms(a.name)
		unasked := slices.DeleteFunc(slices.Clone(name), func(term string) bool { return slices.Contains(asked, term) })
		return len(name) > 0 && 3*len(unasked) <= len(name) || foundNothing && a.isNamespace()
	})
	for _, a := range found[:min(len(found), maxSuggestions)] {
		sought = append(sought, a.forScript())
	}
	return sought
}
