package catalog

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/codemode/codemode/boundary"
)

// View is the tools of a catalog at one moment, perhaps narrowed. It is immutable,
// cheap to copy and safe for concurrent use. Views come from [Catalog.Snapshot].
type View struct {
	tree *tree
	keep func(boundary.Tool) bool
	// inhabited remembers, for a narrowed view, whether a namespace has tools left,
	// since finding out may take asking about them all.
	inhabited *sync.Map
}

// Narrow returns a view of the tools that keep accepts; the others cannot be
// called, found or suggested. It takes constant time: keep is asked about a tool
// whenever that is needed, and must always give the same answer.
func (v View) Narrow(keep func(boundary.Tool) bool) View {
	if keep == nil {
		return v
	}
	both := func(t boundary.Tool) bool { return (v.keep == nil || v.keep(t)) && keep(t) }
	return View{tree: v.tree, keep: both, inhabited: new(sync.Map)}
}

// Matching returns a test, such as [View.Narrow] takes, for the tools that one of
// the globs names.
func Matching(globs ...string) func(boundary.Tool) bool {
	return func(t boundary.Tool) bool { return slices.ContainsFunc(globs, t.Matches) }
}

// Newer reports whether a [Live] namespace has changed between an earlier view of the
// same catalog and this one.
func (v View) Newer(earlier View) bool { return v.tree != earlier.tree }

// MayNeedApproval is false, in constant time, if no tool of the whole catalog needs approval,
// nor can come to by [View.Wake].
func (v View) MayNeedApproval() bool { return v.tree.needsApproval || v.CanWake() }

// Tools yields the tools, sorted by path.
func (v View) Tools() iter.Seq[*Tool] { return v.toolsUnder(v.tree.root) }

// Find returns the tool with a path in any of its spellings, or nil.
func (v View) Find(path string) *Tool {
	if n := v.find(path); n != nil {
		return n.tool
	}
	return nil
}

// Root returns the namespace that a script calls tools.
func (v View) Root() *Branch { return &Branch{v, v.tree.root} }

func (v View) shows(t *Tool) bool { return v.keep == nil || v.keep(t) }

// has reports whether n is, or holds, a tool of the view.
func (v View) has(n *node) bool {
	if n == nil || n.tool != nil || v.keep == nil {
		return n != nil && slices.ContainsFunc(n.tools, v.shows)
	}
	inhabited, known := v.inhabited.Load(n)
	if !known {
		inhabited = slices.ContainsFunc(n.tools, v.shows)
		v.inhabited.Store(n, inhabited)
	}
	return inhabited.(bool)
}

func (v View) toolsUnder(n *node) iter.Seq[*Tool] {
	return func(yield func(*Tool) bool) {
		for _, t := range n.tools {
			if v.shows(t) && !yield(t) {
				return
			}
		}
	}
}

func (v View) find(path string) *node {
	path = strings.TrimSpace(path)
	for _, key := range []string{path, rootName + "." + path, withDots(path), rootName + "." + withDots(path)} {
		if n := v.tree.lookup(key); v.has(n) {
			return n
		}
	}
	return nil
}

// withDots writes tools.crm["get-user"] as tools.crm.get-user.
func withDots(path string) string {
	if !strings.Contains(path, "[") {
		return path
	}
	return strings.NewReplacer(`["`, ".", `"]`, "", `['`, ".", `']`, "").Replace(path)
}
