package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
)

// Catalog is a built tree of tools. It is safe for concurrent use.
type Catalog struct {
	members    Member
	rebuilding sync.Mutex
	current    atomic.Pointer[tree]
}

// New builds a catalog, or reports every mistake in the declarations. A nil member
// stands for no tools.
func New(members ...Member) (*Catalog, error) {
	c := &Catalog{members: Join(members...)}
	t, err := build(c.members)
	if err != nil {
		return nil, err
	}
	t.catalog = c
	c.current.Store(t)
	return c, nil
}

// Snapshot returns the tools as they are now. Unless a [Live] namespace has
// changed, its cost does not depend on how many there are.
func (c *Catalog) Snapshot() View {
	if t := c.current.Load(); !t.stale() {
		return View{tree: t}
	}
	c.rebuilding.Lock()
	defer c.rebuilding.Unlock()
	if c.current.Load().stale() {
		// New has ruled out every mistake but a filter that no longer names a tool.
		t, _ := build(c.members)
		t.catalog = c
		c.current.Store(t)
	}
	return View{tree: c.current.Load()}
}

// tree is one immutable state of a catalog.
type tree struct {
	root     *node
	byPath   map[string]*node // under every spelling
	absences []absence
	sources  []source
	index    func() *index // built on first use
	// needsApproval says that some tool does.
	needsApproval bool
	// base is the tree that this one extends, if any. Then byPath and index cover only what was added.
	base *tree
	// catalog is what it was built from, or what was added to its base.
	catalog *Catalog
}

// node is a tool or a namespace.
type node struct {
	location
	name, description string
	tool              *Tool
	// The rest is for namespaces.
	children []*node          // sorted by name
	byName   map[string]*node // by exact name and by alias
	tools    []*Tool          // all beneath it, in the order of the tree
}

// site is where a member is being mounted.
type site struct {
	parent  *node
	path    string
	depth   int
	live    bool
	filters []*filter
}

type builder struct {
	tree
	filters []mountedFilter
	errs    []error
}

type mountedFilter struct {
	*filter
	nodes []*node
}

func build(members Member) (*tree, error) {
	b := &builder{}
	b.root = &node{location: location{spelling: rootName}, byName: map[string]*node{}}
	members.mount(b, site{parent: b.root})
	b.root.locateChildren()
	for _, f := range b.filters {
		b.apply(f)
	}
	b.byPath = map[string]*node{}
	tools := b.collect(b.root, nil)
	b.index = sync.OnceValue(func() *index { return newIndex(tools, nil) })
	return &b.tree, errors.Join(b.errs...)
}

func (b *builder) reject(at site, name string, err error) {
	if at.live {
		Skipped{name, err.Error()}.mount(b, at)
	} else {
		b.errs = append(b.errs, fmt.Errorf("catalog: %q: %w", dotted(at.path, name), err))
	}
}

func (b *builder) add(at site, n *node, fault error) bool {
	if at.parent.byName[n.name] != nil {
		fault = errors.New("its name is declared twice")
	}
	if err := cmp.Or(checkName(n.name), fault); err != nil {
		b.reject(at, n.name, err)
		return false
	}
	at.parent.byName[n.name] = n
	at.parent.children = append(at.parent.children, n)
	return true
}

func (d *declaration) mount(b *builder, at site) {
	n := &node{name: d.Name, description: d.Description}
	n.tool = &Tool{node: n, declaration: d, effect: d.Effect, pinned: d.options&Pinned != 0}
	b.add(at, n, d.err)
}

func (s siblings) mount(b *builder, at site) {
	for _, m := range s {
		if m != nil {
			m.mount(b, at)
		}
	}
}

func (g *group) mount(b *builder, at site) { b.addGroup(at, g, at.live) }

func (b *builder) addGroup(at site, g *group, live bool) {
	const maxDepth = 32
	var fault error
	if at.depth == maxDepth {
		fault = fmt.Errorf("it is inside %d other namespaces", maxDepth)
	}
	n := &node{name: g.name, description: g.description, byName: make(map[string]*node, len(g.members))}
	if b.add(at, n, fault) {
		siblings(g.members).mount(b, site{n, dotted(at.path, g.name), at.depth + 1, live, at.filters})
	}
}

func (f *filter) mount(b *builder, at site) {
	before := len(at.parent.children)
	at.filters = append(slices.Clip(at.filters), f)
	siblings{f.member}.mount(b, at)
	b.filters = append(b.filters, mountedFilter{f, slices.Clone(at.parent.children[before:])})
}

// locateChildren orders the members and gives out aliases. An alias that two
// members would share goes to neither, so it never reaches the wrong one.
func (n *node) locateChildren() {
	slices.SortFunc(n.children, func(a, b *node) int { return cmp.Compare(a.name, b.name) })
	claims := map[string]int{}
	for name := range n.byName {
		claims[Alias(name)]++
	}
	for _, child := range n.children {
		alias := Alias(child.name)
		if alias == child.name || claims[alias] == 1 && alias != helpersName {
			n.byName[alias] = child
		} else {
			alias = ""
		}
		child.location = n.child(child.name, alias)
		if child.tool == nil {
			child.locateChildren()
		}
	}
}

func (n *node) eachTool(visit func(*Tool)) {
	if n.tool != nil {
		visit(n.tool)
	}
	for _, child := range n.children {
		child.eachTool(visit)
	}
}

func (b *builder) apply(f mountedFilter) {
	used, tools := make([]bool, len(f.globs)), 0
	(&node{children: f.nodes}).eachTool(func(t *Tool) {
		named := false
		for i, glob := range f.globs {
			if t.Matches(glob) {
				named, used[i] = true, true
			}
		}
		tools++
		if f.action == override && named {
			t.effect = f.effect
		}
		t.pinned = t.pinned || f.action == pin && named
		t.removed = t.removed || f.removes(named)
	})
	for i, glob := range f.globs {
		if !used[i] && tools > 0 && !b.mayMatchLater(glob) {
			b.errs = append(b.errs, fmt.Errorf("catalog: the glob %q names no tool; it is matched against the whole dotted path", glob))
		}
	}
}

// collect drops what filters removed, indexes the rest and appends its tools.
func (b *builder) collect(n *node, tools []*Tool) []*Tool {
	start := len(tools)
	if n.tool != nil && !n.tool.removed {
		n.tool.rank = len(tools)
		b.needsApproval = b.needsApproval || n.tool.effect == NeedsApproval
		tools = append(tools, n.tool)
	}
	for _, child := range n.children {
		tools = b.collect(child, tools)
	}
	n.tools = tools[start:len(tools):len(tools)]
	b.byPath[n.spelling] = n
	for _, path := range []string{n.path, n.aliasPath} {
		if b.byPath[rootName+"."+path] == nil {
			b.byPath[rootName+"."+path] = n
		}
	}
	return tools
}
