package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/codemode/codemode/internal/base/meter"
)

// Extend returns a view with the tools of another catalog beside those of v, narrowed as v is.
// Nothing of v is built again. The two may not share a name at their top level.
func (v View) Extend(extra *Catalog) (View, error) {
	base, added := v.tree, extra.Snapshot().tree
	root := &node{location: base.root.location, byName: maps.Clone(base.root.byName), children: slices.Concat(base.root.children, added.root.children)}
	for name, child := range added.root.byName {
		if root.byName[name] != nil {
			return v, fmt.Errorf("catalog: %q: its name is declared twice", child.name)
		}
		root.byName[name] = child
	}
	slices.SortFunc(root.children, func(a, b *node) int { return cmp.Compare(a.name, b.name) })
	root.tools = make([]*Tool, 0, len(base.root.tools)+len(added.root.tools))
	for _, child := range root.children {
		root.tools = append(root.tools, child.tools...)
	}
	extended := &tree{
		root: root, base: base, needsApproval: base.needsApproval || added.needsApproval, catalog: extra, byPath: added.byPath,
		absences: slices.Concat(base.absences, added.absences), sources: slices.Concat(base.sources, added.sources),
		index: sync.OnceValue(func() *index { return newIndex(added.root.tools, base.original().index()) }),
	}
	return View{tree: extended}.Narrow(v.keep), nil
}

// original is the tree that t extends, in the end.
func (t *tree) original() *tree {
	for t.base != nil {
		t = t.base
	}
	return t
}

// lookup finds a node by any spelling of its path that starts with "tools".
func (t *tree) lookup(path string) *node {
	for part := t; part != nil; part = part.base {
		if n := part.byPath[path]; n != nil && n.path == "" {
			return t.root
		} else if n != nil {
			return n
		}
	}
	return nil
}

// search returns the tools that match any of the terms, best first.
func (t *tree) search(m meter.Meter, query, implied []string) (hits []scoredTool) {
	for part := t; part != nil; part = part.base {
		hits = append(hits, part.index().search(m, query, implied)...)
	}
	slices.SortStableFunc(hits, func(a, b scoredTool) int { return cmp.Compare(b.score, a.score) })
	return hits
}
