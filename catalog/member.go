// Package catalog describes the tools that scripts may call.
//
// A host declares tools with [Func] or [Raw] and groups them with [Namespace]:
//
//	catalog.Namespace("orders", "Purchases and shipping",
//		catalog.Func("lookup", "Look up an order", catalog.ReadOnly, lookup))
//
// A runtime builds a [Catalog] from that once, and gives each run a [View] of it,
// which finds, searches and lists the tools.
package catalog

import (
	"slices"

	"github.com/codemode/codemode/boundary"
)

// A Member is a tool, a namespace or several of them. A mistake in declaring one
// is reported when the catalog is built.
type Member interface {
	mount(b *builder, at site)
}

type group struct {
	name, description string
	members           []Member
}

// Namespace groups tools and other namespaces under a name.
func Namespace(name, description string, members ...Member) Member {
	return &group{name, description, slices.Clone(members)}
}

type siblings []Member

// Join puts members side by side, without a namespace around them.
func Join(members ...Member) Member { return siblings(slices.Clone(members)) }

type action uint8

const (
	include action = iota
	exclude
	pin
	override
)

type filter struct {
	member Member
	action action
	globs  []string
	effect boundary.Effect // for override
}

// removes reports whether the filter drops a tool that its globs name, or do not.
func (f *filter) removes(named bool) bool {
	return f.action == include && !named || f.action == exclude && named
}

func newFilter(m Member, a action, globs []string) *filter {
	return &filter{member: m, action: a, globs: slices.Clone(globs)}
}

// Include keeps only those tools of m that one of the globs names. A glob is matched
// against the whole dotted path, exact or aliased, and * crosses dots. One that names
// none of m's tools is an error.
func Include(m Member, globs ...string) Member { return newFilter(m, include, globs) }

// Exclude removes the tools of m that one of the globs names. See [Include] for globs.
func Exclude(m Member, globs ...string) Member { return newFilter(m, exclude, globs) }

// Pin makes [Pinned] the tools of m that one of the globs names. See [Include] for globs.
func Pin(m Member, globs ...string) Member { return newFilter(m, pin, globs) }
