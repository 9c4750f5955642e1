package catalog

// Branch is a namespace of a [View], or its root. It is safe for concurrent use.
type Branch struct {
	view View
	node *node
}

// Path returns the exact dotted path. That of the root is empty.
func (b *Branch) Path() string { return b.node.path }

// Lookup finds a member by its exact name or else by its alias. At most one result is not nil.
func (b *Branch) Lookup(name string) (*Tool, *Branch) {
	switch n := b.node.byName[name]; {
	case !b.view.has(n):
		return nil, nil
	case n.tool != nil:
		return n.tool, nil
	default:
		return nil, &Branch{b.view, n}
	}
}

// Names lists the exact names of the members, sorted.
func (b *Branch) Names() []string {
	var names []string
	for _, child := range b.node.children {
		if b.view.has(child) {
			names = append(names, child.name)
		}
	}
	return names
}
