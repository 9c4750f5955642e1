package openapi

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/internal/wire/plain"
)

// An entry is an operation as the document gives it.
type entry struct {
	name         string
	method, path string
	item, node   *plain.Node // the path item, and the operation in it
}

func (a *api) tools() []catalog.Member {
	var members []catalog.Member
	var entries []entry
	paths := a.refs.Root.Get("paths").Members()
	for i := range paths {
		path := paths[i].Key
		if strings.HasPrefix(path, "x-") {
			continue
		}
		item, err := a.refs.Follow(&paths[i])
		if err != nil {
			members = append(members, catalog.Skip(path, err.Error()))
			continue
		}
		if item != &paths[i] { // fields may stand beside a $ref
			item = new(plain.NewObject(plain.FirstOfEachKey(slices.Concat(paths[i].Members(), item.Members()))...))
		}
		entries = appendEntries(entries, path, item)
	}
	nameEntries(entries)
	hasRequirement := func(e entry) bool { return namesAScheme(e.node.Get("security")) }
	if !namesAScheme(a.refs.Root.Get("security")) && !slices.ContainsFunc(entries, hasRequirement) {
		a.security.assumeRequirement()
	}
	for _, e := range entries {
		r := newRoute(e)
		a.routes = append(a.routes, r)
		tool, err := a.tool(e, r)
		if err != nil {
			tool = catalog.Skip(e.name, fmt.Sprintf("%s %s: %v", e.method, e.path, err))
		}
		members = append(members, tool)
	}
	for _, webhook := range a.refs.Root.Get("webhooks").Members() {
		members = append(members, catalog.Skip(webhook.Key, "a webhook is a request that the API makes, not one that it takes"))
	}
	return members
}

func appendEntries(entries []entry, path string, item *plain.Node) []entry {
	fields := item.Members()
	for i := range fields {
		switch field := &fields[i]; field.Key {
		case "get", "put", "post", "delete", "options", "head", "patch", "trace", "query":
			entries = append(entries, entry{method: strings.ToUpper(field.Key), path: path, item: item, node: field})
		case "additionalOperations":
			more := field.Members()
			for j := range more {
				entries = append(entries, entry{method: more[j].Key, path: path, item: item, node: &more[j]})
			}
		}
	}
	return entries
}

// nameEntries gives out the operationIds first, so that no derived name takes one.
func nameEntries(entries []entry) {
	uses := map[string]int{}
	for i, e := range entries {
		if id := e.node.Get("operationId"); id.Kind() == plain.String && id.Text() != "" && uses[id.Text()] == 0 {
			entries[i].name = id.Text()
			uses[id.Text()]++
		}
	}
	for i := range entries {
		e := &entries[i]
		if e.name != "" {
			continue
		}
		derived := e.derivedName()
		for e.name = derived; uses[e.name] > 0; e.name = fmt.Sprintf("%s_%d", derived, uses[derived]) {
			uses[derived]++
		}
		uses[e.name]++
	}
}

// derivedName turns GET /pets/{id} into get_pets_by_id.
func (e *entry) derivedName() string {
	text := strings.ToLower(e.method) + " " + strings.ReplaceAll(e.path, "{", " by ")
	return strings.Join(strings.FieldsFunc(text, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }), "_")
}

func (e *entry) onlyReads() bool { return e.method == http.MethodGet || e.method == http.MethodHead }

// description opens with the summary as a sentence of its own, which is what
// listings show and search weighs.
func (e *entry) description() string {
	summary := strings.TrimSpace(cmp.Or(given(e.node, "summary").Text(), given(e.item, "summary").Text()))
	if summary != "" && !strings.ContainsAny(summary[len(summary)-1:], ".?!") {
		summary += "."
	}
	parts := []string{summary, strings.TrimSpace(given(e.node, "description").Text()), e.method + " " + e.path}
	if e.node.Get("deprecated").IsTrue() {
		parts = append(parts, "Deprecated.")
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}

// servers returns the innermost list of servers.
func (e *entry) servers(root *plain.Node) *plain.Node {
	for _, owner := range []*plain.Node{e.node, e.item} {
		if servers := owner.Get("servers"); len(servers.Items()) > 0 {
			return servers
		}
	}
	return root.Get("servers")
}
