package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	defaultTokenBudget = 2000
	// bytesPerToken errs on the safe side: prose has about four, signatures fewer.
	bytesPerToken = 3
)

// ListingOptions shape [View.Listing].
type ListingOptions struct {
	// TokenBudget bounds the catalog, not counting the instructions; zero means 2,000.
	// The names of namespaces and pinned tools are shown even if they exceed it.
	TokenBudget int
	// Timers says that the host grants timers.
	Timers bool
}

// Listing is the description of the one tool that a model is offered.
type Listing struct {
	// Text is the instructions and then the catalog.
	Text string
	// Shown is how many of the Total tools have their signature in Text.
	Shown, Total int
}

// Listing writes the instructions and as much of the catalog as the budget allows.
// The same tools give the same bytes, in whatever order they were declared.
func (v View) Listing(options ListingOptions) Listing {
	l := layout{room: cmp.Or(options.TokenBudget, defaultTokenBudget) * bytesPerToken, entries: map[*Tool]string{}}
	for _, n := range v.appendDescendants([]*node{v.tree.root}, v.tree.root) {
		if n.tool == nil {
			l.addSection(v, n)
		}
	}
	l.fill()
	var text strings.Builder
	text.WriteString(instructions(options) + "\n" + l.preamble())
	for _, s := range l.sections {
		text.WriteString(s.heading + s.description + "\n")
		for _, t := range s.tools {
			text.WriteString(l.entries[t])
		}
	}
	return Listing{Text: text.String(), Shown: len(l.entries), Total: l.total}
}

// layout decides what a listing shows.
type layout struct {
	room     int // bytes
	total    int
	sections []*section
	entries  map[*Tool]string
}

// section is a namespace and the tools directly in it.
type section struct {
	node                 *node
	heading, description string
	tools                []*Tool
}

func (l *layout) addSection(v View, n *node) {
	s := &section{node: n}
	for _, child := range n.children {
		if child.tool != nil && v.has(child) {
			s.tools = append(s.tools, child.tool)
		}
	}
	if n == v.tree.root && s.tools == nil {
		return
	}
	count, unit := len(slices.Collect(v.toolsUnder(n))), "tools"
	if count == 1 {
		unit = "tool"
	}
	s.heading = fmt.Sprintf("\n## %s (%d %s)", n.spelling, count, unit)
	l.sections = append(l.sections, s)
	l.total += len(s.tools)
}

func (l *layout) preamble() string {
	switch {
	case l.total == 0:
		return "There are no tools.\n"
	case len(l.entries) == l.total:
		return fmt.Sprintf("The catalog is complete: %d of %d tools are shown.\n", l.total, l.total)
	}
	return fmt.Sprintf("The catalog is partial: %d of %d tools are shown. Do not guess at the others: run return search(\"what you need\"), then call what it finds.\n", len(l.entries), l.total)
}

// fill spends the room on what matters most first.
func (l *layout) fill() {
	const countDigits = 4 // by which the preamble may grow
	l.room -= len(l.preamble()) + countDigits
	for _, s := range l.sections {
		l.room -= len(s.heading) + 1
		for _, t := range s.tools {
			if t.pinned {
				l.show(t, inSearch)
			}
		}
	}
	for _, s := range l.sections {
		if text := summary(s.node.description); text != "" && len(text)+2 <= l.room {
			s.description = ": " + text
			l.room -= len(s.description)
		}
	}
	l.showInTurn()
	if len(l.entries) < l.total {
		return
	}
	for _, s := range l.sections {
		for _, t := range s.tools {
			l.showIfRoom(t, inSearch)
		}
	}
}

// showInTurn takes a tool from each namespace in turn, so that a large one cannot
// crowd out the others. A namespace drops out when a few in a row have not fitted.
func (l *layout) showInTurn() {
	const patience = 4
	type turn struct {
		waiting []*Tool
		misses  int
	}
	var turns []turn
	for _, s := range l.sections {
		waiting := slices.DeleteFunc(slices.Clone(s.tools), func(t *Tool) bool { return t.pinned })
		// The tools with short names tend to be the everyday ones.
		slices.SortStableFunc(waiting, func(a, b *Tool) int { return len(a.node.name) - len(b.node.name) })
		turns = append(turns, turn{waiting: waiting})
	}
	for len(turns) > 0 && l.room > 0 {
		turns = slices.DeleteFunc(turns, func(t turn) bool { return len(t.waiting) == 0 || t.misses == patience })
		for i := range turns {
			t := &turns[i]
			t.misses++
			if l.showIfRoom(t.waiting[0], inListing) {
				t.misses = 0
			}
			t.waiting = t.waiting[1:]
		}
	}
}

func (l *layout) showIfRoom(t *Tool, s style) bool {
	fits := len(t.signature(s))+1 <= l.room+len(l.entries[t])
	if fits {
		l.show(t, s)
	}
	return fits
}

func (l *layout) show(t *Tool, s style) {
	l.room += len(l.entries[t])
	l.entries[t] = t.signature(s) + "\n"
	l.room -= len(l.entries[t])
}
