package regex

import "math"

// unbounded is the upper count of *, + and {n,}. No subject is this long.
const unbounded = math.MaxInt32

// A tree is a parsed pattern.
type tree struct {
	root          *node
	flags         Flags
	groups        int
	names         []NamedGroup
	nameIndex     map[string]int
	hasReferences bool
}

type nodeKind uint8

const (
	nodeChar        nodeKind = iota // char
	nodeClass                       // class
	nodeSequence                    // children
	nodeAlternation                 // children
	nodeCapture                     // children[0], as group
	nodeRepeat                      // children[0], min to max times; it holds the groups from group up to groupEnd
	nodeAssertion                   // assertion
	nodeLookaround                  // children[0], behind, negated
	nodeReference                   // group, or else name
	nodeEmoji                       // \p{RGI_Emoji}, until the compiler expands it
)

type node struct {
	kind            nodeKind
	flags           Flags // with the modifiers in force here
	assertion       opcode
	lazy            bool
	behind, negated bool
	char            rune
	min, max        int32
	group, groupEnd int32
	name            string
	class           *class
	children        []*node

	// The compiler fills in the rest.
	set        *charSet // of a class, or of a char that is not matched as plain code units
	first      filter   // what may be next where the node starts
	seeThrough bool     // whatever follows the node may be next as well
	canBeEmpty bool
}

// A class is a set of characters as it was written. Its parts are merged only on compiling,
// where the work is paid for.
type class struct {
	spans   []span
	named   []namedSet
	negated bool
	// With the flag v, a class in brackets has these in place of spans and named.
	operands []*class
	operator setOperator
}

// A namedSet is an escape such as \d or \P{L}. Its spans are shared.
type namedSet struct {
	spans      []span
	negated    bool
	caseClosed bool // ignoring case adds nothing to it
}

// isSingle reports whether n matches exactly one character.
func (n *node) isSingle() bool { return n.kind == nodeChar || n.kind == nodeClass }

// isPlainChar reports whether n matches only its own code units.
func (n *node) isPlainChar() bool { return n.kind == nodeChar && n.set == nil }
