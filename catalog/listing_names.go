package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/codemode/codemode/catalog/internal/schema"
	"github.com/codemode/codemode/internal/base/clip"
)

const (
	namesHeading  = "\nNames (* writes):\n"
	groupsHeading = "\nNames (* writes), and groups with their counts, which search also knows:\n"
)

// writeNames gives each namespace a line of its tools' names, or of their groups.
func (l *layout) writeNames() string {
	sections := slices.DeleteFunc(slices.Clone(l.sections), func(s *section) bool { return s.tools == nil })
	needs, needed := make([]int, len(sections)), 0
	for i, s := range sections {
		s.names, s.allNamed = s.line(strings.Join(namesOf(s.tools, s.node), separator)), true
		needs[i] = len(s.names)
		needed += needs[i]
	}
	heading := namesHeading
	if len(heading)+needed > l.room {
		heading = groupsHeading
		for i, share := range fairShares(needs, l.room-len(heading)) {
			if share < needs[i] {
				sections[i].names, sections[i].allNamed = sections[i].groupedLine(share), false
			}
		}
	}
	var lines strings.Builder
	for _, s := range sections {
		lines.WriteString(s.names)
	}
	if lines.Len() == 0 {
		return ""
	}
	return heading + lines.String()
}

func (s *section) line(items string) string { return s.node.spelling + ": " + items + "\n" }

func namesOf(tools []*Tool, parent *node) []string {
	names := make([]string, len(tools))
	for i, t := range tools {
		names[i] = t.memberName(parent)
		if t.Effect() != ReadOnly {
			names[i] += "*"
		}
	}
	return names
}

// memberName is what follows the spelling of the tool's namespace, without the dot.
func (t *Tool) memberName(parent *node) string {
	return strings.TrimPrefix(strings.TrimPrefix(t.Spelling(), parent.spelling), ".")
}

// toolGroup is tools that share a tag, or the start of their names.
type toolGroup struct {
	tools []*Tool
	// names lists them, and shown is either that or their label and count.
	names, shown string
}

// groupedLine shows the groups, largest first if they do not all fit. If half of the names
// would fit, it spells out the smallest groups; fewer would only be clutter.
func (s *section) groupedLine(room int) string {
	room -= len(s.line(""))
	groups := s.groups()
	bySize := slices.Clone(groups)
	slices.SortStableFunc(bySize, func(a, b *toolGroup) int { return cmp.Compare(len(b.tools), len(a.tools)) })
	spare := room - len(strings.Join(shownOf(groups), separator))
	if spare < 0 {
		if room < len(bySize[0].shown+separator+fmt.Sprint(len(groups), " more")) {
			return ""
		}
		return s.line(joinWithin(shownOf(bySize), room))
	}
	mostlyFits := 2*room >= len(s.names)
	for _, g := range slices.Backward(bySize) {
		if extra := len(g.names) - len(g.shown); mostlyFits && extra <= spare {
			g.shown = g.names
			spare -= extra
		}
	}
	return s.line(strings.Join(shownOf(groups), separator))
}

func shownOf(groups []*toolGroup) []string {
	shown := make([]string, len(groups))
	for i, g := range groups {
		shown[i] = g.shown
	}
	return shown
}

// groups returns the section's tools by tag, or else by the first word in which their names differ.
func (s *section) groups() (groups []*toolGroup) {
	const maxTagBytes = 40
	shared := s.tools[0].memberName(s.node)
	for _, t := range s.tools {
		for name := t.memberName(s.node); !strings.HasPrefix(name, shared); {
			shared = clip.First(shared, len(shared)-1)
		}
	}
	byLabel := map[string][]*Tool{}
	for _, t := range s.tools {
		label := clip.Shorten(schema.OneLine(t.declaration.Tag), maxTagBytes)
		if label == "" {
			label = throughWord(t.memberName(s.node), len(shared)) + clip.Mark
		}
		byLabel[label] = append(byLabel[label], t)
	}
	for _, label := range slices.Sorted(maps.Keys(byLabel)) {
		g := &toolGroup{tools: byLabel[label], names: strings.Join(namesOf(byLabel[label], s.node), separator)}
		g.shown = fmt.Sprintf("%s (%d)", label, len(g.tools))
		if len(g.names) <= len(g.shown) {
			g.shown = g.names
		}
		groups = append(groups, g)
	}
	return groups
}

// throughWord returns name as far as the end of the word that holds an offset.
func throughWord(name string, offset int) string {
	previous := '_'
	for i, r := range name {
		switch {
		case i <= offset:
		case r == '_':
			return name[:i+1]
		case unicode.IsUpper(r) && !unicode.IsUpper(previous):
			return name[:i]
		}
		previous = r
	}
	return name
}
