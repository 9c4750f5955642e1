package catalog

import (
	"strings"

	"github.com/codemode/codemode/catalog/internal/schema"
	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/internal/wire/plain"
)

// shownItem is an [Item] as it comes back from a script, which may have kept only part of it.
type shownItem struct {
	Item
	// comment and call are the two parts of a tool's signature. A namespace has neither.
	comment, call  string
	hasDescription bool
}

// readItem knows an item by its content, and refuses one with anything that its signature does
// not say, so that nothing which a script has added is lost.
func readItem(n *plain.Node) (item shownItem, ok bool) {
	signature := n
	if n.Kind() == plain.Object && hasOnly(n, "path", "description", "signature") {
		signature = n.Get("signature")
	}
	item.Item = Item{n.Get("path").Text(), n.Get("description").Text(), signature.Text()}
	item.call, item.hasDescription = item.Signature, n.Get("description") != nil
	if end := strings.Index(item.Signature, "*/\n"); end >= 0 && strings.HasPrefix(item.Signature, "/**") {
		item.comment, item.call = item.Signature[:end], item.Signature[end+len("*/\n"):]
	}
	switch {
	case signature.Kind() != plain.String || !strings.HasPrefix(item.call, rootName) || !strings.HasPrefix(item.call, item.Path):
		return item, false
	case !strings.Contains(item.call, "): Promise<"):
		return shownItem{Item: item.Item}, item.Path != "" && item.Signature != item.Path
	}
	opening, _, _ := strings.Cut(clip.First(summary(item.Description), 40), "*/")
	return item, strings.Contains(item.comment, strings.TrimSpace(opening))
}

// line is the tool in brief, for choosing among several.
func (item shownItem) line() string {
	const summaryBytes = 100
	comment := clip.Shorten(summary(item.Description), summaryBytes)
	for _, tag := range effectTags {
		if strings.HasSuffix(strings.TrimSpace(item.comment), tag) {
			comment += tag
		}
	}
	line := item.Path + "(" + inputKeys(strings.TrimPrefix(item.call, item.Path)) + ")"
	if comment == "" {
		return line
	}
	return line + " // " + strings.TrimSpace(comment)
}

// inputKeys writes the parameter of a call as the names of its properties, the required ones
// first: { id, note? }.
func inputKeys(call string) string {
	const roomForOptional = 48
	_, parameter, _ := strings.Cut(call, ": ")
	switch {
	case strings.HasPrefix(call, "()"):
		return ""
	case !strings.HasPrefix(parameter, "{"):
		return "input"
	}
	var keys, optional []string
	for _, label := range schema.Labels(parameter) {
		if strings.HasSuffix(label, "?") {
			optional = append(optional, label)
		} else {
			keys = append(keys, label)
		}
	}
	for _, label := range optional {
		if len(strings.Join(keys, separator))+len(label) > roomForOptional {
			keys = append(keys, clip.Mark)
			break
		}
		keys = append(keys, label)
	}
	return "{ " + strings.Join(keys, separator) + " }"
}
