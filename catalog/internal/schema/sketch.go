package schema

import (
	"github.com/codemode/codemode/internal/wire/plain"
)

// findBlanks reports whether n is or holds a blank, and notes the nodes that hold one.
func (v *validator) findBlanks(n *plain.Node) (found bool) {
	v.meter.Step(1)
	nodes := children(n)
	for i := range nodes {
		found = v.findBlanks(&nodes[i]) || found
	}
	if found {
		if v.unfinished == nil {
			v.unfinished = map[*plain.Node]bool{}
		}
		v.held.add(mapEntryBytes)
		v.unfinished[n] = true
	}
	return found || isBlank(n)
}

func isBlank(n *plain.Node) bool { return n.Kind() == plain.Missing }

// checkUnfinished applies to an array or an object that holds a blank only the keywords
// that it cannot fail because of one. A oneOf is then no more than an anyOf.
func (v *validator) checkUnfinished(r *rules, n *plain.Node) *fault {
	if f := v.checkType(r, n); f != nil {
		return f
	}
	checkChildren := v.checkProperties
	if n.Kind() == plain.Array {
		checkChildren = v.checkItems
	}
	if f := checkChildren(r, n, nil); f != nil {
		return f
	}
	if f := v.checkConjunction(r, n, nil); f != nil {
		return f
	}
	if f := v.checkUnion(r, r.anyOf, false, n, nil); f != nil {
		return f
	}
	return v.checkUnion(r, r.oneOf, false, n, nil)
}
