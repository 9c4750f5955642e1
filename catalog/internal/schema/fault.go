package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/internal/base/identifier"
	"github.com/codemode/codemode/internal/base/spell"
	"github.com/codemode/codemode/internal/wire/plain"
)

// fault is why a value fails a schema. Most belong to branches of unions and are
// never shown, so their words are put together only on request. Exactly one of
// message, inner and union is set.
type fault struct {
	message func() string
	depth   int // how far beneath the value the cause lies

	inner  *fault // the fault of a child
	parent *plain.Node
	index  int

	union *unionFault
}

type unionFault struct {
	value    *plain.Node
	branches []*Schema
	faults   []*fault
}

func (v *validator) keep(f fault) *fault {
	const faultBytes = 128
	if v.verdicts != nil { // which may hold on to it
		v.held.add(faultBytes)
	}
	v.meter.Step(stepsPerEntry)
	return &f
}

func (v *validator) fault(message func() string) *fault { return v.keep(fault{message: message}) }

func (v *validator) mismatch(n *plain.Node, expected func() string) *fault {
	return v.fault(func() string { return "expected " + expected() + ", got " + describeValue(n) })
}

// inside turns the fault of a child, which may be nil, into that of its parent.
func (v *validator) inside(parent *plain.Node, index int, f *fault) *fault {
	if f == nil {
		return nil
	}
	return v.keep(fault{inner: f, parent: parent, index: index, depth: f.depth + 1})
}

func (v *validator) noBranch(n *plain.Node, branches []*Schema, faults []*fault) *fault {
	deepest := slices.MaxFunc(faults, func(a, b *fault) int { return a.depth - b.depth })
	return v.keep(fault{union: &unionFault{n, branches, faults}, depth: deepest.depth})
}

func (v *validator) unknownProperty(r *rules, name string) *fault {
	return v.fault(func() string {
		if near := v.closest(name, propertyNames([]*rules{r})); near != "" {
			return misspeltProperty(name, near)
		}
		return "unknown property " + quote(name)
	})
}

func misspeltProperty(name, meant string) string {
	return "unknown property " + quote(name) + ". " + spell.DidYouMean(quote(meant))
}

func (v *validator) missingProperties(r *rules, n *plain.Node, missing []string) *fault {
	return v.fault(func() string {
		var strangers []string
		for _, member := range n.Members()[:min(len(n.Members()), spell.MaxCandidates)] {
			if r.propertyByName[member.Key] == nil {
				strangers = append(strangers, member.Key)
			}
		}
		return "missing required " + list(len(missing), " and ", func(i int) string {
			text := "property " + quote(missing[i])
			if near := v.closest(missing[i], strangers); near != "" {
				text += " (got " + quote(near) + " instead)"
			}
			return text
		})
	})
}

func (v *validator) closest(word string, candidates []string) string {
	v.meter.Step(len(candidates) * spell.StepsPerCandidate)
	if near := spell.Closest(word, candidates); near != nil {
		return near[0]
	}
	return ""
}

// explain gives the path to the cause of f, and the cause.
func (v *validator) explain(f *fault) string {
	return v.direction.String() + v.reason(f)
}

// reason is the text that follows the name of the value that f is about.
func (v *validator) reason(f *fault) string {
	var path strings.Builder
	for f.message == nil {
		if f.union != nil {
			f = v.blame(f.union)
			continue
		}
		path.WriteString(accessor(f.parent, f.index))
		f = f.inner
	}
	return path.String() + ": " + f.message()
}

func accessor(parent *plain.Node, index int) string {
	if parent.Kind() == plain.Array {
		return fmt.Sprintf("[%d]", index)
	}
	return propertyAccessor(parent.Members()[index].Key)
}

func propertyAccessor(name string) string {
	if len(name) <= maxQuoted && identifier.Valid(name) {
		return "." + name
	}
	return "[" + quote(name) + "]"
}

// blame picks the fault of the branch that the value was most likely meant for, and
// failing that, lists the alternatives.
func (v *validator) blame(u *unionFault) *fault {
	var best *fault
	tied := false
	for i, f := range u.faults {
		switch {
		case v.rulesOut(u.branches[i], u.value):
		case best == nil || f.depth > best.depth:
			best, tied = f, false
		case f.depth == best.depth:
			tied = true
		}
	}
	if best != nil && (!tied || best.depth > 0) {
		return best
	}
	alternatives := func() string {
		return list(len(u.branches), " or ", func(i int) string {
			const stepsPerOutline = 2000
			v.meter.Step(stepsPerOutline)
			return u.branches[i].outline(v.direction)
		})
	}
	if best != nil {
		return v.fault(func() string {
			return "expected " + alternatives() + "; for the nearest" + clip.Shorten(v.reason(best), maxNestedReason)
		})
	}
	return v.mismatch(u.value, alternatives)
}

// rulesOut reports whether n is of the wrong type for s, or has a tag, such as
// kind: "circle", that belongs to another branch.
func (v *validator) rulesOut(s *Schema, n *plain.Node) bool {
	r := s.resolved().rules()
	checkIdentity := v.checkIdentity
	if v.unfinished[n] {
		checkIdentity = v.checkType
	}
	return checkIdentity(r, n) != nil || slices.ContainsFunc(n.Members(), func(member plain.Node) bool {
		v.meter.Step(stepsPerCheck + len(member.Key)/bytesPerCompare)
		tag := r.propertyByName[member.Key].resolved().rules().choices
		isTag := member.Kind() == plain.String || member.Kind() == plain.Number || member.Kind() == plain.Bool
		return tag != nil && isTag && len(tag[0].values) == 1 && !tag[0].admits(v.meter, &member)
	})
}

func (r *rules) typeNames() string {
	var names []string
	for _, t := range typeNames {
		if r.types&t.bit != 0 || t.bit == nullType && r.nullable {
			names = append(names, t.name)
		}
	}
	return strings.Join(names, " or ")
}

func (c *choices) String() string {
	if len(c.values) == 0 {
		return "nothing"
	}
	return list(len(c.values), " or ", func(i int) string { return excerpt(&c.values[i]) })
}

// list joins the first few of count items.
func list(count int, separator string, item func(int) string) string {
	const most = 12
	var items []string
	for i := range min(count, most) {
		items = append(items, item(i))
	}
	if count > most {
		items = append(items, fmt.Sprintf("%d more", count-most))
	}
	return strings.Join(items, separator)
}

const (
	maxQuoted       = 120
	maxNestedReason = 1000
)

func quote(s string) string { return string(plain.AppendQuoted(nil, clip.Shorten(s, maxQuoted))) }

// excerpt shows a value from a schema.
func excerpt(n *plain.Node) string { return clip.Shorten(string(n.AppendJSON(nil)), maxQuoted) }

// describeValue shows a value from a script or a tool, which may be of any size.
func describeValue(n *plain.Node) string {
	switch n.Kind() {
	case plain.String:
		return "the string " + quote(n.Text())
	case plain.Array:
		return "an array"
	case plain.Object:
		return "an object"
	}
	return clip.Shorten(n.Text(), maxQuoted)
}
