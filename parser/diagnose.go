package parser

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A sign is a pattern for the line at fault, and what a match means.
type sign struct {
	pattern *regexp.Regexp
	meaning string
}

func signOf(pattern, meaning string) sign { return sign{regexp.MustCompile(pattern), meaning} }

func readSigns(signs []sign, line string) (meaning string) {
	if i := slices.IndexFunc(signs, func(s sign) bool { return s.pattern.MatchString(line) }); i >= 0 {
		return signs[i].meaning
	}
	return ""
}

const (
	python = "Python"
	shell  = "a shell command"
	sql    = "SQL"
)

// languages tell what a line is written in, if not JavaScript.
var languages = sync.OnceValue(func() []sign {
	return []sign{
		signOf(`^(def |async def |elif .*:$|except\b.*:$|from [\w.]+ import |import [\w.]+( as \w+)?(, *[\w.]+)*$|`+
			`(if|while|with|class) [^({].*:$|for [\w, ]+ in .*:$|(try|else):$|print\(f["'])|`+
			`^[^"'/]*([\[{(].* for \w+(, \w+)? in .*[\]})]|\blambda( [\w, ]+)?:|= f["'])`, python),
		signOf(`^(\$ |\.{1,2}/[\w./-]+( |$)|/(usr|bin|opt|home)/|(sudo|git|ls|cd|pwd|cat|grep|rg|find|curl|wget|echo|npm|npx|node|pip3?|python3?|`+
			`bash|sh|rm|cp|mv|mkdir|sed|awk|head|tail|wc|docker|kubectl|gh|go|make|jq) +[^ =(]|[\w-]+( [\w./-]+)* --?[a-zA-Z][\w-]* +[^ ;=]|`+
			`export [A-Z_]+=|(for|while|if) .*; *(do|then)\b)`, shell),
		signOf(`^(?i:select .* from |insert into |update \w+ set |delete from )`, sql),
	}
})

// caret marks the place of the error in the line that commonMistakes are matched against.
const caret = "‸"

// commonMistakes give the fix for what models often get wrong within JavaScript.
var commonMistakes = sync.OnceValue(func() []sign {
	return []sign{
		signOf(`^[A-Z][a-z']*,? ‸[\w',-]+( [\w',-]+)+[.:!?]?$`, "This line is prose. Send only the code, and put any explanation in // comments."),
		signOf(`^\{\s*"code"\s*‸:`, "Send the JavaScript itself, not JSON that holds it."),
		signOf(`=>\s*\{\s*(‸\.\.\.|"[^"]*"‸:|\w+(:[^;]*)?, *(\w+‸:|‸\.\.\.))`, "To return an object from an arrow function, put it in parentheses: `(x) => ({ … })`."),
		signOf(`^\{\s*("[^"]*"‸:|\w+\s*[:,].*‸:)`, "A statement that starts with { is a block. To give an object as the result, write `return { … }`, with the { on the line of `return`."),
		signOf(`‸(and|or|not|is)\b|\bnot ‸`, "JavaScript writes `and`, `or`, `not` and `is` as &&, ||, ! and ===."),
		signOf(`\bel(se)?if\b.*‸`, "Write `else if`."),
		signOf(`‸if\b.* else\b`, "Write `condition ? a : b`."),
		signOf(`‸else\b`, "This `else` has no `if` just before it: remove a `;` after the `}`, or put braces around the statements between them."),
		signOf(`[\w)\]]\[[\w -]*‸:`, "Write `items.slice(start, end)`."),
		signOf(`\w\((.*, *)?\w+‸:`, "JavaScript has no named arguments. Pass one object: `f({ name: value })`."),
		signOf(`(^|[{,])\s*\w+‸[-.][\w.-]+\s*:`, "Put quotes around a property name that holds - or a dot."),
		signOf(`&(amp|lt|gt|quot)(‸;|;.*‸)|‸&(amp|lt|gt|quot);`, "The script holds HTML entities such as &amp;. Write the characters themselves."),
		signOf(`‸(\.\.\.|…)\s*([)\]};]|$)|\.\.\.\s*‸[)\]}]`, "Write the code out in full, in place of the dots."),
		signOf(`‸/.*\(\?[imsx]+\)`, "Put flags after the closing slash, as in /abc/i."),
		signOf(`‸/.*\(\?P[<=]`, `Write a named group as (?<name>…), and a reference to it as \k<name>.`),
	}
})

// diagnose completes err, and looks for a cause larger than one token.
func diagnose(err *Error, source string, code Span) *Error {
	if err.related != nil {
		line, column := Locate(source, *err.related)
		err.Message += fmt.Sprintf(" at line %d, column %d", line, column)
	}
	if err.Pos < code.Start {
		return err
	}
	if pos, found := strayFence(source, code); found && !err.Unsupported {
		return textAroundFence(pos)
	}
	const reach = 300
	start := max(Pos(lineStart(source[:err.Pos])), code.Start, err.Pos-reach)
	before := strings.TrimLeftFunc(source[start:err.Pos], isBlank)
	after := strings.TrimRightFunc(firstLine(source[err.Pos:min(code.End, err.Pos+reach)]), isBlank)
	if language := readSigns(languages(), before+after); language != "" {
		guess := notJavaScript(err.Pos, language)
		guess.Message += " (" + err.Message + ")"
		return guess
	}
	if fix := readSigns(commonMistakes(), before+caret+after); fix != "" && len(err.Suggestions) == 0 {
		err.suggest(fix)
	}
	return err
}

func notJavaScript(pos Pos, language string) *Error {
	return errorAt(pos, "the script must be JavaScript, but this looks like %s", language).
		suggest("Write JavaScript, and reach files, commands and services through `tools`; `search(query)` finds them.")
}

// strayFence finds a line of the code that begins with a fence, unless that may lie in a template.
func strayFence(source string, code Span) (Pos, bool) {
	offset := strings.Index(source[code.Start:code.End], "\n"+fence)
	pos := code.Start + Pos(offset) + 1
	return pos, offset >= 0 && (strings.Contains(source[:code.Start], fence) || !strings.Contains(source[:pos], "`"))
}

func textAroundFence(pos Pos) *Error {
	return errorAt(pos, "the script has text outside its Markdown code fence").
		suggest("Send only the JavaScript, in one piece, with no prose before or after it.")
}
