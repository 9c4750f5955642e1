package mcp

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/codemode/codemode/internal/wire/plain"
)

// isOpenCodeSection tells OpenCode's "mcp" from that of VS Code, which also has "servers", and from Gemini CLI's.
func isOpenCodeSection(section *plain.Node) bool {
	if servers := section.Get("servers"); servers != nil && !isOpenCodeEntry(*servers) {
		return slices.ContainsFunc(servers.Members(), isOpenCodeEntry)
	}
	return section.Kind() == plain.Object && section.Get("allowed") == nil && section.Get("excluded") == nil
}

func isOpenCodeEntry(entry plain.Node) bool {
	kind := entry.Get("type").Text()
	return kind == "local" || kind == "remote"
}

// openCodeTables returns the servers of version 2, and then those of version 1, which stand beside them.
func openCodeTables(section *plain.Node) []*plain.Node {
	var nested *plain.Node
	var flat []plain.Node
	for _, member := range section.Members() {
		switch {
		case isOpenCodeEntry(member) || member.Key != "servers" && member.Key != "timeout":
			flat = append(flat, member)
		case member.Key == "servers":
			nested = &member
		}
	}
	return []*plain.Node{nested, new(plain.NewObject(flat...))}
}

// openCodeRules reads "tools" and "permission" of version 1, and "permissions" of version 2.
func openCodeRules(root *plain.Node, server string) (rules []toolRule) {
	prefix := regexp.MustCompile(`[^\w-]`).ReplaceAllString(server, "_") + "_"
	add := func(pattern, verdict string) {
		mounts := verdict != "false" && verdict != "deny"
		if !mounts {
			pattern = strings.ReplaceAll(pattern, "?", "*") // our globs have no ?, and this errs towards too few tools
		}
		rules = append(rules, toolRule{prefix, pattern, mounts})
	}
	add("*", root.Get("permission").Text())
	for _, rule := range slices.Concat(root.Get("tools").Members(), root.Get("permission").Members()) {
		add(rule.Key, cmp.Or(rule.Get("*"), &rule).Text())
	}
	for _, rule := range root.Get("permissions").Items() {
		if rule.Get("resource").Text() == "*" {
			add(rule.Get("action").Text(), rule.Get("effect").Text())
		}
	}
	return rules
}

// readTimeouts reads version 2's table of timeouts. One limit here covers connecting and listing.
func (r *entryReader) readTimeouts(table *plain.Node) {
	for _, field := range table.Members() {
		switch s := &r.server; field.Key {
		case "startup":
			r.startup = r.duration(&field, time.Millisecond)
		case "catalog":
			r.listing = r.duration(&field, time.Millisecond)
		case "execution":
			s.CallTimeout = r.duration(&field, time.Millisecond)
		default:
			r.ignore(table.Key + "." + field.Key)
		}
	}
	const byDefault = 30 * time.Second
	if r.startup+r.listing > 0 {
		r.server.StartTimeout = cmp.Or(r.startup, byDefault) + cmp.Or(r.listing, byDefault)
	}
}
