package catalog

import (
	"slices"

	"github.com/codemode/codemode/internal/base/meter"
	"github.com/codemode/codemode/internal/base/spell"
)

const maxSuggestions = 3

// Suggest gives up to three members of the whole view, as a script would spell them, that
// may be meant by a name that [Branch.Lookup] did not find. The meter may be nil.
func (b *Branch) Suggest(m meter.Meter, name string) []string {
	return b.view.suggest(meter.OrFree(m), b.node, name)
}

// suggest looks for what was meant by a name that parent does not have: a member
// spelled almost like it, else one elsewhere, else a tool that search finds for it.
func (v View) suggest(m meter.Meter, parent *node, name string) []string {
	if len(name) > maxNameBytes {
		return nil
	}
	all := v.appendDescendants(nil, v.tree.root)
	m.Step(len(all) * stepsPerTool)
	members := slices.DeleteFunc(slices.Clone(parent.children), func(n *node) bool { return !v.has(n) })
	byName := func(n *node) string { return n.name }
	if near := closest(m, name, members, byName); near != nil {
		return near
	}
	if near := closest(m, name, all, byName); near != nil {
		return near
	}
	if near := closest(m, name, all, func(n *node) string { return n.path }); near != nil {
		return near
	}
	var near []string
	if found := v.match(m, parent, name); name != "" {
		for _, t := range found[:min(len(found), maxSuggestions)] {
			near = append(near, t.Spelling())
		}
	}
	return near
}

func (v View) appendDescendants(nodes []*node, parent *node) []*node {
	for _, child := range parent.children {
		if v.has(child) {
			nodes = v.appendDescendants(append(nodes, child), child)
		}
	}
	return nodes
}

// closest returns the spellings of the nodes whose label is word, or is near it.
func closest(m meter.Meter, word string, nodes []*node, label func(*node) string) []string {
	m.Step(len(nodes) * spell.StepsPerCandidate)
	labels := make([]string, len(nodes))
	for i, n := range nodes {
		labels[i] = label(n)
	}
	var spellings []string
	for _, near := range append([]string{word}, spell.Closest(word, labels)...) {
		for i, n := range nodes {
			if labels[i] == near && len(spellings) < maxSuggestions {
				spellings = append(spellings, n.spelling)
			}
		}
	}
	return spellings
}
