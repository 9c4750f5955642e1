package plain

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"sync"
)

// Document resolves the $ref values of one tree, and never loads anything from
// outside it. It is safe for concurrent use.
type Document struct {
	Root *Node

	mu sync.Mutex
	// The rest is built on first use.
	base    *url.URL                   // of the root
	named   map[string]*Node           // by the address that $id or an anchor gives
	bases   map[*Node]*url.URL         // for each reference beneath an $id
	indexes map[*Node]map[string]*Node // the members of large objects
}

// NewDocument returns the document with the given root.
func NewDocument(root *Node) *Document { return &Document{Root: root} }

// rootAddress stands for the address of a document, which is unknown.
var rootAddress = url.URL{Scheme: "document", Host: "root", Path: "/"}

// Follow returns n, or if n is an object with a $ref, what the chain of
// references ends in.
func (d *Document) Follow(n *Node) (*Node, error) {
	const maxChain = 64
	for range maxChain {
		ref := n.Get("$ref")
		if ref.Kind() != String {
			return n, nil
		}
		var err error
		n, err = d.Resolve(ref)
		if err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("references go round in a circle, or through more than %d others", maxChain)
}

// Resolve returns the node that ref, the string value of a $ref, points to: by
// JSON Pointer, $anchor or $id. A ref from outside the tree counts as being at its root.
func (d *Document) Resolve(ref *Node) (*Node, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.named == nil {
		d.named = map[string]*Node{rootAddress.String(): d.Root}
		d.bases = map[*Node]*url.URL{}
		d.indexes = map[*Node]map[string]*Node{}
		d.base = d.scan(d.Root, &rootAddress, false)
	}
	address, fragment, _ := strings.Cut(ref.Text(), "#")
	if decoded, err := url.PathUnescape(fragment); err == nil {
		fragment = decoded
	}
	resource := join(cmp.Or(d.bases[ref], d.base), address).String()
	target := d.named[resource]
	switch {
	case target == nil:
		return nil, fmt.Errorf("$ref %q points outside the document", ref.Text())
	case strings.HasPrefix(fragment, "/"):
		target = d.point(target, fragment)
	case fragment != "":
		target = d.named[resource+"#"+fragment]
	}
	if target == nil {
		return nil, fmt.Errorf("$ref %q points to nothing", ref.Text())
	}
	return target, nil
}

func join(base *url.URL, address string) *url.URL {
	if address == "" {
		return base
	}
	if joined, err := base.Parse(address); err == nil {
		return joined
	}
	return &url.URL{Opaque: address}
}

// scan records the names declared under n, and returns its address. In an object of
// names, such as "properties", the keys are not keywords.
func (d *Document) scan(n *Node, base *url.URL, ofNames bool) *url.URL {
	if id := n.Get("$id"); id.Kind() == String {
		address, anchor, _ := strings.Cut(id.text, "#")
		if address != "" {
			base = join(base, address)
			d.declare(base.String(), n)
		}
		if anchor != "" {
			d.declare(base.String()+"#"+anchor, n)
		}
	}
	for i := range n.children {
		child := &n.children[i]
		keyword := child.Key
		if ofNames {
			keyword = ""
		}
		switch keyword {
		case "const", "enum", "example", "examples": // data, not schemas
		case "$anchor", "$dynamicAnchor":
			d.declare(base.String()+"#"+child.text, n)
		case "$ref", "$dynamicRef":
			if base != &rootAddress {
				d.bases[child] = base
			}
		case "properties", "$defs", "definitions", "schemas":
			d.scan(child, base, true)
		default:
			d.scan(child, base, false)
		}
	}
	return base
}

func (d *Document) declare(address string, n *Node) {
	if d.named[address] == nil {
		d.named[address] = n
	}
}

// point follows a JSON Pointer (RFC 6901).
func (d *Document) point(n *Node, pointer string) *Node {
	for token := range strings.SplitSeq(pointer[1:], "/") {
		if n.Kind() != Array {
			n = d.member(n, strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~"))
		} else if i, err := strconv.Atoi(token); err == nil && 0 <= i && i < len(n.children) {
			n = &n.children[i]
		} else {
			return nil
		}
	}
	return n
}

func (d *Document) member(n *Node, key string) *Node {
	const worthIndexing = 32
	members := n.Members()
	if len(members) < worthIndexing {
		return n.Get(key)
	}
	if d.indexes[n] == nil {
		index := make(map[string]*Node, len(members))
		for i := range members {
			index[members[i].Key] = &members[i]
		}
		d.indexes[n] = index
	}
	return d.indexes[n][key]
}
