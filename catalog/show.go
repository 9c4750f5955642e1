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
//
// A page has its best hits in full and the rest a line each, and says no sentence twice. So
// does an array of items, unless described says that some may be from describe.
func Show(value []byte, described bool) (string, bool) {
	if !bytes.Contains(value, []byte(rootName)) && !bytes.Contains(value, []byte(`"remaining"`)) {
		return "", false
	}
	tree, err := plain.ParseJSON(value, nil)
	if err != nil || tree.Kind() == plain.String {
		return "", false
	}
	p := presenter{described: described, said: schema.Said{}, shown: map[string]bool{}}
	text, ok := p.value(tree, 0)
	if p.abridged {
		text += "// describe(path) gives the signature of a tool that has only a line.\n"
	}
	return strings.TrimSuffix(text, "\n"), ok
}

type presenter struct {
	described bool
	said      schema.Said
	shown     map[string]bool // signatures
	abridged  bool
}

// value, like the functions that it calls, ends its text with a new line.
func (p *presenter) value(n *plain.Node, depth int) (string, bool) {
	const maxDepth = 4
	if item, ok := readItem(n); ok {
		return p.list([]shownItem{item}, p.described), true
	}
	if text, ok := p.page(n); ok {
		return text, true
	}
	if items, ok := readItems(n); ok && items != nil {
		return p.list(items, p.described), true
	}
	if depth == maxDepth {
		return "", false
	}
	return p.container(n, depth)
}

// container shows each child under its key, and those that hold no tool as JSON.
func (p *presenter) container(n *plain.Node, depth int) (string, bool) {
	children := slices.Concat(n.Items(), n.Members())
	texts, holdsTool := make([]string, len(children)), false
	for i := range children {
		var ok bool
		texts[i], ok = p.value(&children[i], depth+1)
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

func (p *presenter) page(n *plain.Node) (string, bool) {
	remaining, next, unavailable := n.Get("remaining"), n.Get("next"), n.Get("unavailable")
	if remaining.Kind() != plain.Number || next == nil || len(unavailable.Items()) > maxSuggestions ||
		!hasOnly(n, "items", "remaining", "next", "unavailable") {
		return "", false
	}
	items, ok := readItems(n.Get("items"))
	if !ok {
		return "", false
	}
	text := p.list(items, false)
	if items == nil {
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

func readItems(n *plain.Node) (items []shownItem, ok bool) {
	nodes := n.Items()
	for i := range nodes {
		item, ok := readItem(&nodes[i])
		if !ok {
			return nil, false
		}
		items = append(items, item)
	}
	return items, n.Kind() == plain.Array
}

func (p *presenter) list(items []shownItem, inFull bool) string {
	var text strings.Builder
	for i, item := range items {
		switch {
		case item.call == "":
			text.WriteString(schema.Comment(item.Description, "") + item.Signature + "\n")
		case inFull:
			text.WriteString(item.Signature + "\n")
		case p.shown[item.Signature] && item.Path != "":
			text.WriteString(item.Path + " // as above\n")
		case i >= hitsInFull && item.Path != "" && item.hasDescription:
			p.abridged = true
			text.WriteString(item.line() + "\n")
		default: // among the best, or the script has picked out the signature
			p.shown[item.Signature] = true
			text.WriteString(p.said.WithoutRepeats(item.Signature))
		}
	}
	return text.String()
}
