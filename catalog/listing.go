package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/internal/base/meter"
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
	// MaxBytes, unless it is zero, bounds the whole text, for a client that would cut a longer
	// one. Only the instructions and pinned tools are shown even if they exceed it.
	MaxBytes int
	// Limits are those that the host has set. The text states them, and the defaults of the rest.
	Limits boundary.Limits
	// Timers says that the host grants timers, and Input that it gives scripts an input.
	Timers, Input bool
}

// Listing is the description of the one tool that a model is offered.
type Listing struct {
	// Text is the namespaces, the instructions, and the tools.
	Text string
	// Shown is how many of the Total tools have their signature in Text.
	Shown, Total int
}

// Listing describes the tools within a budget. It spends that on the namespaces, then on
// pinned signatures, then on every tool's name, and last on other signatures. The same
// tools give the same bytes, in whatever order they were declared.
func (v View) Listing(options ListingOptions) Listing {
	rules := "\n" + instructions(options) + "\n"
	l := newLayout(v)
	l.room = cmp.Or(options.TokenBudget, defaultTokenBudget) * bytesPerToken
	if options.MaxBytes > 0 {
		l.room = min(l.room, options.MaxBytes-len(introduction)-len(rules))
	}
	l.room -= len(partialNotice(l.total, l.total)) + len(signaturesHeading)
	namespaces := l.writeNamespaces(options.MaxBytes > 0)
	l.room -= len(namespaces)
	tools := l.writeTools()
	return Listing{Text: introduction + namespaces + rules + tools, Shown: len(l.signatures), Total: l.total}
}

// layout decides what a listing shows.
type layout struct {
	room        int // bytes
	total       int
	sections    []*section
	unavailable []string
	signatures  map[*Tool]string
}

// section is a namespace and the tools directly in it.
type section struct {
	node  *node
	count int // of all the tools beneath it
	tools []*Tool
	// names is the line that lists the tools, and allNamed says that it has every one.
	names    string
	allNamed bool
}

func newLayout(v View) *layout {
	l := &layout{signatures: map[*Tool]string{}}
	for _, n := range v.appendDescendants([]*node{v.tree.root}, v.tree.root) {
		s := &section{node: n, count: len(slices.Collect(v.toolsUnder(n)))}
		for _, child := range n.children {
			if child.tool != nil && v.has(child) {
				s.tools = append(s.tools, child.tool)
			}
		}
		if n.tool == nil && (n != v.tree.root || s.tools != nil) {
			l.sections = append(l.sections, s)
			l.total += len(s.tools)
		}
	}
	for _, a := range v.absent(meter.OrFree(nil), absence.isNamespace) {
		l.unavailable = append(l.unavailable, a.forScript().Path) // the reason may change from one start to the next
	}
	return l
}

// writeNamespaces gives each a line. Descriptions share a quarter of the room.
func (l *layout) writeNamespaces(capped bool) string {
	const heading, shortestDescription = "\nNamespaces:\n", 24
	sections := slices.DeleteFunc(slices.Clone(l.sections), func(s *section) bool { return s.node.path == "" })
	var labels, descriptions []string
	var sizes []int
	for _, s := range sections {
		labels = append(labels, fmt.Sprintf("%s (%s)", s.node.spelling, countTools(s.count)))
		descriptions = append(descriptions, summary(s.node.description))
		sizes = append(sizes, len(descriptions[len(descriptions)-1]))
	}
	for _, spelling := range l.unavailable {
		labels = append(labels, spelling+" (not available; a call says why)")
	}
	if labels == nil {
		return ""
	}
	if capped && len(strings.Join(labels, "\n")) > l.room/2 {
		return heading + joinWithin(labels, l.room*3/4-len(heading)) + "\n"
	}
	for i, share := range fairShares(sizes, l.room/4) {
		if share > 0 && (share == sizes[i] || share >= shortestDescription) {
			labels[i] += ": " + clip.Shorten(descriptions[i], share)
		}
	}
	return heading + strings.Join(labels, "\n") + "\n"
}

func countTools(count int) string {
	if count == 1 {
		return "1 tool"
	}
	return fmt.Sprint(count, " tools")
}

const signaturesHeading = "\nSignatures:\n"

func partialNotice(shown, total int) string {
	return fmt.Sprintf("The catalog is partial: %d of %d tools have a signature here. Do not guess another's input: search or describe it first.\n", shown, total)
}

func (l *layout) writeTools() string {
	if l.total == 0 {
		return "There are no tools.\n"
	}
	var pinned, others []*Tool
	for _, s := range l.sections {
		for _, t := range s.tools {
			if t.pinned {
				pinned = append(pinned, t)
			} else {
				others = append(others, t)
			}
		}
	}
	if !l.showAllIfRoom(pinned, inSearch) {
		for _, t := range pinned {
			l.show(t, inListing)
		}
	}
	if others == nil || l.showAllIfRoom(others, inListing) {
		for _, t := range slices.Concat(pinned, others) {
			l.showIfRoom(t, inSearch)
		}
		return fmt.Sprintf("The catalog is complete: %d of %[1]d tools are shown.\n", l.total) + l.join(pinned) + l.join(others)
	}
	names := l.writeNames()
	l.room -= len(names)
	l.showInTurn(false)
	l.showInTurn(true)
	text := partialNotice(len(l.signatures), l.total) + l.join(pinned) + names
	if signatures := l.join(others); signatures != "" {
		text += signaturesHeading + signatures
	}
	return text
}

func (l *layout) join(tools []*Tool) string {
	var text strings.Builder
	for _, t := range tools {
		text.WriteString(l.signatures[t])
	}
	return text.String()
}

// showInTurn takes a tool from each namespace in turn, so that a large one cannot
// crowd out the others. A namespace drops out when a few in a row have not fitted.
func (l *layout) showInTurn(auxiliary bool) {
	const patience = 4
	type turn struct {
		waiting []*Tool
		misses  int
	}
	var turns []turn
	for _, s := range l.sections {
		if !s.allNamed {
			continue // a few signatures out of hundreds would be of no use
		}
		waiting := slices.DeleteFunc(slices.Clone(s.tools), func(t *Tool) bool {
			return t.pinned || auxiliary != (t.declaration.options&Auxiliary != 0)
		})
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

func (l *layout) showAllIfRoom(tools []*Tool, s style) bool {
	room := l.room
	for _, t := range tools {
		room -= len(t.signature(s)) + 1
		if room < 0 {
			return false
		}
	}
	for _, t := range tools {
		l.show(t, s)
	}
	return true
}

func (l *layout) showIfRoom(t *Tool, s style) bool {
	fits := len(t.signature(s))+1 <= l.room+len(l.signatures[t])
	if fits {
		l.show(t, s)
	}
	return fits
}

func (l *layout) show(t *Tool, s style) {
	l.room += len(l.signatures[t])
	l.signatures[t] = t.signature(s) + "\n"
	l.room -= len(l.signatures[t])
}

// fairShares divides room evenly among needs, and passes on what the smaller ones leave.
func fairShares(needs []int, room int) []int {
	order := make([]int, len(needs))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(needs[a], needs[b]) })
	shares := make([]int, len(needs))
	for served, i := range order {
		shares[i] = min(needs[i], max(room, 0)/(len(needs)-served))
		room -= shares[i]
	}
	return shares
}

const separator = ", "

// joinWithin lists as many of the items as fit in room, and counts the rest.
func joinWithin(items []string, room int) string {
	if text := strings.Join(items, separator); len(text) <= room {
		return text
	}
	room -= len(fmt.Sprint(len(items), " more"))
	var text strings.Builder
	for ; len(items) > 0 && text.Len()+len(items[0])+len(separator) <= room; items = items[1:] {
		text.WriteString(items[0] + separator)
	}
	return fmt.Sprint(text.String(), len(items), " more")
}
