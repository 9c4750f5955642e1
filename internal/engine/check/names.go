package check

import (
	"strings"
	"unicode"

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
	if path := c.toolMeantBy(c.hyphenated(id)); path != "" {
		d.Suggestions = []string{spell.DidYouMean(path)}
	}
	return d
}

// hyphenated returns a name with the words that hyphens join to it, since JavaScript
// reads tools.crm.get-user() as a subtraction.
func (c *checker) hyphenated(id *parser.Ident) string {
	inWord := func(r rune) bool { return r == '-' || identifier.IsPart(r) }
	before, after := c.Script.Source[:id.Start], c.Script.Source[id.Start:]
	return before[len(strings.TrimRightFunc(before, inWord)):] + after[:len(after)-len(strings.TrimLeftFunc(after, inWord))]
}

// toolMeantBy finds the tool or namespace that a model which has seen direct tool calls
// means by a word such as get_user, crm_get_user or mcp__crm__get_user.
func (c *checker) toolMeantBy(word string) (path string) {
	word = strings.TrimPrefix(word, "mcp__")
	want := letters(word)
	for _, path := range c.Root.Suggest(c.Run, word) {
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
