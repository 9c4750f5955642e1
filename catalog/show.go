package catalog

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/codemode/codemode/catalog/internal/schema"
	"github.com/codemode/codemode/internal/wire/plain"
)

// hitsInFull is how many of a search's results are shown with their whole signature.
const hitsInFull = 3

// Show writes JSON that holds what search or describe gave as plain TypeScript, which is
// shorter and easier to read. It takes a page, an item or a signature, and arrays and objects
// with some of those inside. For any other value it reports false.
func (v View) Show(value []byte) (string, bool) {
	if !bytes.Contains(value, []byte(rootName)) && !bytes.Contains(value, []byte(`"remaining"`)) {
		return "", false
	}
	tree, err := plain.ParseJSON(value, nil)
	if err != nil || tree.Kind() == plain.String {
		return "", false
	}
	s := shower{view: v, said: schema.Said{}, inFull: map[*Tool]bool{}}
	text, ok := s.value(tree, 0)
	if s.abridged {
		text += "// describe(path) gives the signature of a tool that has only a line.\n"
	}
	return strings.TrimSuffix(text, "\n"), ok
}

type shower struct {
	view     View
	said     schema.Said
	inFull   map[*Tool]bool
	abridged bool
}

// hit is an item, or a part of one that has the signature.
type hit struct {
	node  *node
	style style
	// whole says that the script has not picked out the signature, and so may not need it.
	whole bool
}

// value, like the functions that it calls, ends its text with a new line.
func (s *shower) value(n *plain.Node, depth int) (string, bool) {
	const maxDepth = 4
	if h, ok := s.hit(n); ok {
		return s.full(h), true
	}
	if text, ok := s.page(n); ok {
		return text, true
	}
	if hits, ok := s.hits(n); ok && hits != nil {
		return s.list(hits), true
	}
	if depth == maxDepth {
		return "", false
	}
	return s.container(n, depth)
}

// container shows each child under its key, and those that hold no tool as JSON.
func (s *shower) container(n *plain.Node, depth int) (string, bool) {
	children := slices.Concat(n.Items(), n.Members())
	texts, holdsTool := make([]string, len(children)), false
	for i := range children {
		var ok bool
		texts[i], ok = s.value(&children[i], depth+1)
		holdsTool = holdsTool || ok
	}
	if !holdsTool {
		return "", false
	}
	var text strings.Builder
	for i, child := range children {
		label := fmt.Sprintf("[%d]", i)
		if n.Kind() == plain.Object {
			label = string(plain.AppendQuoted(nil, child.Key))
		}
		if texts[i] == "" {
			fmt.Fprintf(&text, "// %s: %s\n", label, child.AppendJSON(nil))
		} else {
			fmt.Fprintf(&text, "// %s:\n%s", label, texts[i])
		}
	}
	return text.String(), true
}

func (s *shower) page(n *plain.Node) (string, bool) {
	remaining, next, unavailable := n.Get("remaining"), n.Get("next"), n.Get("unavailable")
	if remaining.Kind() != plain.Number || next == nil || !hasOnly(n, "items", "remaining", "next", "unavailable") {
		return "", false
	}
	hits, ok := s.hits(n.Get("items"))
	if !ok {
		return "", false
	}
	text := s.list(hits)
	if hits == nil {
		text = "No tool matches. Try other words, or search({ namespace }) to list one.\n"
	}
	for _, entry := range unavailable.Items() {
		text += "// " + schema.OneLine(Skipped{entry.Get("path").Text(), entry.Get("reason").Text()}.sentence()) + "\n"
	}
	if next.Kind() == plain.Object {
		text += fmt.Sprintf("// %s more: search(%s)\n", remaining.Text(), next.AppendJSON(nil))
	}
	return text, true
}

func hasOnly(n *plain.Node, keys ...string) bool {
	return !slices.ContainsFunc(n.Members(), func(member plain.Node) bool { return !slices.Contains(keys, member.Key) })
}

func (s *shower) hits(n *plain.Node) (hits []hit, ok bool) {
	items := n.Items()
	for i := range items {
		h, ok := s.hit(&items[i])
		if !ok {
			return nil, false
		}
		hits = append(hits, h)
	}
	return hits, n.Kind() == plain.Array
}

// hit knows an item by its content, so that nothing which a script has added or changed is lost.
func (s *shower) hit(n *plain.Node) (hit, bool) {
	signature := n
	if n.Kind() == plain.Object && hasOnly(n, "path", "description", "signature") {
		signature = n.Get("signature")
	}
	if signature.Kind() != plain.String {
		return hit{}, false
	}
	path := n.Get("path").Text()
	for line := range strings.Lines(signature.Text()) {
		if path == "" && strings.HasPrefix(line, rootName) {
			path, _, _ = strings.Cut(line, "(")
		}
	}
	found := s.view.tree.byPath[path]
	if path == "" || !s.view.has(found) {
		return hit{}, false
	}
	for _, style := range [...]style{inSearch, inFull} {
		item := s.view.item(found, style)
		if description := n.Get("description"); item.Signature == signature.Text() && (description == nil || description.Text() == item.Description) {
			return hit{found, style, len(n.Members()) == 3}, true
		}
	}
	return hit{}, false
}

func (s *shower) list(hits []hit) string {
	var text strings.Builder
	for i, h := range hits {
		if i >= hitsInFull && h.whole && h.style == inSearch && h.node.tool != nil {
			s.abridged = true
			text.WriteString(h.node.tool.line() + "\n")
		} else {
			text.WriteString(s.full(h))
		}
	}
	return text.String()
}

func (s *shower) full(h hit) string {
	t := h.node.tool
	switch {
	case t == nil:
		return schema.Comment(h.node.description, "") + s.view.item(h.node, inFull).Signature + "\n"
	case h.style == inFull:
		return t.Signature() + "\n"
	case s.inFull[t]:
		return t.Spelling() + " // as above\n"
	}
	s.inFull[t] = true
	return t.writeSignature(inSearch, s.said) + "\n"
}
