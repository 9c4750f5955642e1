package regex

import (
	"slices"
	"unicode/utf16"
)

// searchHints rule out starting positions without running the program.
type searchHints struct {
	first        filter
	atInputStart bool
	atLineStart  bool

	// Every match holds required, and what it holds before that passes beforeRequired.
	required       []uint16
	requiredText   string
	beforeRequired filter

	// leadingRun is the set of an unbounded run that opens the pattern. Once an attempt has
	// failed, one from later in the same run would only try the same ends again.
	leadingRun *charSet
}

// maxRequired keeps the search for the required text linear.
const maxRequired = 32

func (c *compiler) searchHints() searchHints {
	root := c.tree.root
	h := searchHints{
		first:        root.firstBefore(anything),
		atInputStart: startsWith(root, opInputStart),
		atLineStart:  startsWith(root, opLineStart),
	}
	terms := flatten(nil, root)
	h.findRequired(terms)
	if len(terms) > 0 && !c.tree.hasReferences {
		if n := terms[0]; n.kind == nodeRepeat && n.max == unbounded && n.children[0].isSingle() {
			h.leadingRun = c.setOf(n.children[0])
		}
	}
	return h
}

// startsWith reports whether every way through n starts with the assertion.
func startsWith(n *node, assertion opcode) bool {
	switch n.kind {
	case nodeSequence, nodeCapture:
		return len(n.children) > 0 && startsWith(n.children[0], assertion)
	case nodeAlternation:
		return !slices.ContainsFunc(n.children, func(child *node) bool { return !startsWith(child, assertion) })
	}
	return n.kind == nodeAssertion && n.assertion == assertion
}

// flatten appends the terms that every match of n passes in order.
func flatten(terms []*node, n *node) []*node {
	if n.kind != nodeSequence && n.kind != nodeCapture {
		return append(terms, n)
	}
	for _, child := range n.children {
		terms = flatten(terms, child)
	}
	return terms
}

// findRequired picks the longest run of plain characters.
func (h *searchHints) findRequired(terms []*node) {
	var longest []*node
	var before filter
	for len(terms) > 0 {
		chars := plainPrefix(terms)
		if usable := chars[:min(len(chars), maxRequired)]; len(usable) > len(longest) {
			longest, h.beforeRequired = usable, before
		}
		passed := max(len(chars), 1)
		for _, term := range terms[:passed] {
			before = before.or(consumed(term))
		}
		terms = terms[passed:]
	}
	h.required = appendUnits(nil, longest)
	h.requiredText = string(utf16.Decode(h.required))
}

// consumed gives all that a match of n may hold.
func consumed(n *node) filter {
	var f filter
	switch n.kind {
	case nodeChar, nodeClass, nodeReference:
		f = n.first
	case nodeSequence, nodeAlternation, nodeCapture, nodeRepeat:
		for _, child := range n.children {
			f = f.or(consumed(child))
		}
	}
	return f
}
