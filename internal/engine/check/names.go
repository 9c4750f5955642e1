package check

import (
	"slices"
	"strings"
	"unicode"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/interp/value"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/base/identifier"
	"github.com/codemode/codemode/internal/base/spell"
	"github.com/codemode/codemode/interp"
	"github.com/codemode/codemode/parser"
)

func (c *checker) unknownName(id *parser.Ident) *boundary.Diagnostic {
	others := c.Globals.GlobalNames(c.Run)
	if c.Bindings != nil {
		others = append(others, c.Bindings.Names()...)
	}
	d := &boundary.Diagnostic{Kind: boundary.ExecutionFailure, Message: "ReferenceError: " + id.Name + " is not defined",
		Suggestions: interp.NameHints(c.Run.Realm, c.Script, id.Name, others)}
	LeadToTool(c.Run, c.Root, d, id.Name, c.Script.Source, int(id.Start))
	return d
}

// LeadToTool improves the diagnostic for an unknown name at an offset in source, if the name
// is a tool's, or stands where tools should, as in functions.get_user.
func LeadToTool(r *value.Run, root *catalog.Branch, d *boundary.Diagnostic, name, source string, offset int) {
	if reason := root.WhyMissing(r, name); reason != "" {
		d.Kind, d.Message, d.Suggestions = boundary.UnknownTool, reason, nil
		return
	}
	if hint := formatHint(root, name); hint != "" {
		d.Suggestions = []string{hint}
		return
	}
	// JavaScript reads tools.crm.get-user() as a subtraction.
	inWord := func(c rune) bool { return c == '-' || identifier.IsPart(c) }
	before, after := source[:offset], source[offset:]
	word := before[len(strings.TrimRightFunc(before, inWord)):] + leading(after, inWord)
	if path := toolMeantBy(r, root, word); path != "" {
		d.Suggestions = []string{spell.DidYouMean(path)}
		return
	}
	_, members, _ := strings.Cut(leading(after, func(c rune) bool { return c == '.' || inWord(c) }), ".")
	if _, isLibrary := r.Realm.Missing(name); isLibrary {
		return
	}
	members = strings.TrimSuffix(strings.TrimPrefix(members, ToolsName+"."), "."+RawName)
	path := toolMeantBy(r, root, members)
	switch {
	case slices.Contains(otherRoots, name) && path != "":
		d.Suggestions = []string{spell.DidYouMean(path) + " Every tool is under tools: await " + path + "({…})."}
	case slices.Contains(otherRoots, name):
		d.Suggestions = append([]string{"Every tool is under tools, as in await tools.namespace.name({…})."}, UnknownMember(r, root, members).Suggestions...)
	case path != "":
		d.Suggestions = append(d.Suggestions, spell.DidYouMean(path))
	}
}

// otherRoots are where models have seen tools elsewhere.
var otherRoots = []string{"functions", "default_api", "mcp", "servers", "codemode", "tool", "Tools", "multi_tool_use"}

func leading(text string, accept func(rune) bool) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, accept))]
}

// toolMeantBy finds the tool or namespace that a model which has seen direct tool calls
// means by a word such as get_user, crm.get_user, crm_get_user or mcp__crm__get_user.
func toolMeantBy(r *value.Run, root *catalog.Branch, word string) (path string) {
	word = strings.TrimPrefix(word, "mcp__")
	want := letters(word)
	if want == "" {
		return ""
	}
	for _, path := range root.Suggest(r, word) {
		if lastName := path[strings.LastIndexAny(path, ".[")+1:]; letters(lastName) == want || letters(path) == ToolsName+want {
			return path
		}
	}
	return ""
}

// letters is a name without its case and its punctuation.
func letters(name string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !isAlphanumeric(r) }), ""))
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
