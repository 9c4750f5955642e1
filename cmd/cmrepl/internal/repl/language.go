package repl

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/cmd/cmrepl/internal/editor"
	"github.com/codemode/codemode/cmd/cmrepl/internal/terminal"
)

// language tells the editor of JavaScript and the commands.
type language struct {
	repl   *repl
	colors terminal.Palette
}

func (language) Incomplete(input string) bool { return incomplete(input) }

func incomplete(input string) bool {
	if name, code, ok := splitCommand(input); ok {
		return name == "ast" && codemode.Incomplete(code)
	}
	return codemode.Incomplete(input)
}

func (l language) Complete(text string) (prefix string, words []string) {
	name, argument, isCommand := splitCommand(text)
	switch {
	case text == "." || isCommand && text == "."+name:
		return name, slices.DeleteFunc(commandNames(), func(command string) bool { return !strings.HasPrefix(command, name) })
	case name == "describe":
		return l.repl.session.Complete("tools." + strings.TrimPrefix(argument, "tools."))
	case name == "load" || name == "save":
		return completePath(argument)
	}
	return l.repl.session.Complete(text)
}

// token has a group for each of tokenStyles. It is only for colour, so it makes do without
// the grammar, which the lexer needs to tell a regular expression from a division.
var token = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(//.*|/\*(?s:.*?)(?:\*/|$))` +
		`|("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` + "`(?s:[^`\\\\]|\\\\.)*`?)" +
		`|(\b\d[\w.]*|\b(?:true|false|null|undefined)\b)` +
		`|\b(async|await|break|case|catch|class|const|continue|default|delete|do|else|extends|finally|for|function|if|in|` +
		`instanceof|let|new|of|return|static|super|switch|this|throw|try|typeof|var|void|while|yield)\b` +
		`|\.\w+|\\.`)
})

var tokenStyles = [...]terminal.Style{terminal.Grey, terminal.Green, terminal.Yellow, terminal.Magenta}

func (l language) Highlight(input string) (spans []editor.Span) {
	const longest = 16 << 10 // this runs at every key
	if !l.colors || len(input) > longest {
		return nil
	}
	for _, match := range token().FindAllStringSubmatchIndex(input, -1) {
		for i, style := range tokenStyles {
			if start := match[2*(i+1)]; start >= 0 {
				spans = append(spans, editor.Span{Start: start, End: match[1], Style: style})
			}
		}
	}
	return spans
}
