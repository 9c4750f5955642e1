// Package plain holds plain data as an ordered tree, outside any script: schemas,
// API documents and the values that they validate. It is not API.
package plain

import (
	"slices"
	"strconv"
)

// Kind is the type of a node.
type Kind uint8

// The kinds.
const (
	Missing Kind = iota // the kind of a nil node
	Null
	Bool
	Number
	String
	Array
	Object
)

func (k Kind) String() string {
	return [...]string{"nothing", "null", "boolean", "number", "string", "array", "object"}[k]
}

// Node is a value. The methods that read one accept nil, which stands for a
// missing value, so look-ups can be chained.
type Node struct {
	kind Kind
	// bytes marks a string that is the base64 of a CBOR byte string.
	bytes bool
	// Key is the node's name in the object that holds it.
	Key string
	// text is the content of a string, or the JSON of another scalar,
	// which keeps a number of any size exact.
	text     string
	children []Node
}

// NewNull returns null.
func NewNull() Node { return Node{kind: Null, text: "null"} }

// NewBool returns a boolean.
func NewBool(b bool) Node { return Node{kind: Bool, text: strconv.FormatBool(b)} }

// NewNumber returns the number with the given JSON spelling.
func NewNumber(literal string) Node { return Node{kind: Number, text: literal} }

// NewString returns a string.
func NewString(s string) Node { return Node{kind: String, text: s} }

// NewArray returns an array, which keeps the slice.
func NewArray(items ...Node) Node { return Node{kind: Array, children: items} }

// NewObject returns an object of members that have a Key. It keeps the slice.
func NewObject(members ...Node) Node { return Node{kind: Object, children: members} }

// Named returns a shallow copy of n to be the member of an object called key.
func (n Node) Named(key string) Node {
	n.Key = key
	return n
}

// Kind returns the type of n.
func (n *Node) Kind() Kind {
	if n == nil {
		return Missing
	}
	return n.kind
}

// Text returns a string's content, the spelling of another scalar, or "".
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.text
}

// IsBytes reports whether n is a string that [ParseCBOR] made of bytes, as base64.
func (n *Node) IsBytes() bool { return n != nil && n.bytes }

// IsTrue reports whether n is the boolean true.
func (n *Node) IsTrue() bool { return n.Kind() == Bool && n.text == "true" }

// Items returns the items of an array, and nothing for any other kind.
func (n *Node) Items() []Node {
	if n.Kind() != Array {
		return nil
	}
	return n.children
}

// Members returns the members of an object in order, and nothing for any other kind.
func (n *Node) Members() []Node {
	if n.Kind() != Object {
		return nil
	}
	return n.children
}

// Get returns the member called key, or nil. Of repeated keys the last counts,
// as in JavaScript. It takes time in proportion to the number of members.
func (n *Node) Get(key string) *Node {
	members := n.Members()
	for i := len(members) - 1; i >= 0; i-- {
		if members[i].Key == key {
			return &members[i]
		}
	}
	return nil
}

// FirstOfEachKey removes, in place, the members whose key an earlier one has.
func FirstOfEachKey(members []Node) []Node {
	seen := map[string]bool{}
	return slices.DeleteFunc(members, func(member Node) bool {
		repeated := seen[member.Key]
		seen[member.Key] = true
		return repeated
	})
}
