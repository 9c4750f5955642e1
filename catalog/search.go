package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/internal/base/meter"
	"github.com/codemode/codemode/internal/base/spell"
	"github.com/codemode/codemode/internal/wire/plain"
)

const (
	defaultPageSize = 10
	maxPageSize     = 100
	maxQueryBytes   = 4096
	stepsPerItem    = 200
	stepsPerTool    = 4 // to ask whether a view shows it
)

// Query asks for a page of tools.
type Query struct {
	// Query is words, or the exact path of a tool. Without it, tools come in order of path.
	Query string `json:"query,omitempty"`
	// Namespace, if set, is the path of the only namespace to look in.
	Namespace string `json:"namespace,omitempty"`
	// Limit is the size of the page: 10 if it is zero, and at most 100.
	Limit  int `json:"limit,omitempty"`
	Offset int `json:"offset,omitempty"`
}

// Page is a page of results; as JSON it is what search gives a script.
type Page struct {
	Items []Item `json:"items"`
	// Remaining counts the results after this page.
	Remaining int `json:"remaining"`
	// Next is the query for the next page, or nil.
	Next *Query `json:"next"`
	// Unavailable is what the query may be looking for, but was skipped.
	Unavailable []Skipped `json:"unavailable,omitempty"`
}

// Item describes a tool or a namespace.
type Item struct {
	// Path is spelled as a script would write it.
	Path        string `json:"path"`
	Description string `json:"description"`
	Signature   string `json:"signature"`
}

// Search finds tools, best first, by the words in their names, namespaces, summaries
// and parameter names. The meter may be nil. An error's text is written for a script.
func (v View) Search(m meter.Meter, q Query) (Page, error) {
	m = meter.OrFree(m)
	if q.Limit < 0 || q.Offset < 0 {
		return Page{}, errors.New("limit and offset cannot be negative")
	}
	if len(q.Query) > maxQueryBytes {
		return Page{}, fmt.Errorf("a query can be at most %d bytes long", maxQueryBytes)
	}
	scope := v.tree.root
	if q.Namespace != "" {
		scope = v.findPaying(m, q.Namespace)
		if scope == nil || scope.tool != nil {
			return Page{}, v.notFound(m, "namespace", q.Namespace)
		}
	}
	found := v.match(m, scope, strings.TrimSpace(q.Query))
	found = found[min(q.Offset, len(found)):]
	size := min(cmp.Or(q.Limit, defaultPageSize), maxPageSize, len(found))
	page := Page{Items: make([]Item, size), Remaining: len(found) - size}
	for i, t := range found[:size] {
		page.Items[i] = paid(m, v.item(t.node, inSearch))
	}
	if q.Offset == 0 {
		page.Unavailable = v.soughtAbsences(m, q.Query, size == 0)
	}
	if page.Remaining > 0 {
		q.Offset += size
		page.Next = &q
	}
	return page, nil
}

func paid(m meter.Meter, item Item) Item {
	m.Step(stepsPerItem + (len(item.Description)+len(item.Signature))/plain.BytesPerStep)
	return item
}

// findPaying is find, which may have to ask about every tool of a namespace.
func (v View) findPaying(m meter.Meter, path string) *node {
	m.Step(len(v.tree.root.tools)*stepsPerTool + len(path)/plain.BytesPerStep)
	return v.find(path)
}

func (v View) match(m meter.Meter, scope *node, query string) []*Tool {
	exact := v.findPaying(m, query)
	switch {
	case query == "" || query == "*":
		return slices.Collect(v.toolsUnder(scope))
	case exact != nil && strings.ContainsAny(query, ".["):
		return slices.DeleteFunc(slices.Collect(v.toolsUnder(exact)), func(t *Tool) bool { return !scope.holds(t) })
	}
	const stepsPerByte = 10
	m.Step(len(query) * stepsPerByte)
	words := terms(strings.TrimPrefix(query, rootName+"."))
	slices.Sort(words)
	var named, others []*Tool
	for _, hit := range v.tree.search(m, slices.Compact(words), impliedTerms(query)) {
		switch t := hit.tool; {
		case !scope.holds(t) || !v.shows(t):
		case t.isCalled(query):
			named = append(named, t)
		default:
			others = append(others, t)
		}
	}
	return append(named, others...)
}

func (n *node) holds(t *Tool) bool {
	if n.path == "" || len(n.tools) == 0 {
		return len(n.tools) > 0
	}
	i := t.rank - n.tools[0].rank
	return 0 <= i && i < len(n.tools) && n.tools[i] == t
}

// isCalled reports whether name is the last part of the tool's path.
func (t *Tool) isCalled(name string) bool {
	before, ok := strings.CutSuffix(t.node.spelling, name)
	return t.node.name == name || ok && strings.HasSuffix(before, ".")
}

// Describe gives a tool in full, or a namespace with the names of its members. The
// meter may be nil. An error's text is written for a script.
func (v View) Describe(m meter.Meter, path string) (Item, error) {
	m = meter.OrFree(m)
	n := v.findPaying(m, path)
	if n == nil {
		return Item{}, v.notFound(m, "tool", path)
	}
	return paid(m, v.item(n, inFull)), nil
}

func (v View) item(n *node, s style) Item {
	switch {
	case n.tool != nil && s == inSearch:
		return Item{n.spelling, summary(n.description), n.tool.signature(s)}
	case n.tool != nil:
		return Item{n.spelling, n.description, n.tool.signature(s)}
	}
	var members []string
	for _, child := range n.children {
		if v.has(child) {
			members = append(members, child.spelling)
		}
	}
	return Item{n.spelling, n.description, strings.Join(members, "\n")}
}

func (v View) notFound(m meter.Meter, what, path string) error {
	path = clip.Shorten(path, maxNameBytes)
	if reason := v.whyPathMissing(m, path); reason != "" {
		return errors.New(reason)
	}
	advice := `Use search("some words") to find one.`
	if near := v.suggest(m, v.tree.root, strings.TrimPrefix(path, rootName+".")); near != nil {
		advice = spell.DidYouMean(near...)
	}
	return fmt.Errorf("there is no %s %q. %s", what, path, advice)
}
