package parser

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// mistake is a line that shows why a script did not parse.
type mistake struct {
	line *regexp.Regexp
	// language is what the line is written in, if not JavaScript.
	language   string
	suggestion string
}

const callTools = "Write JavaScript, and reach files, commands and services through `tools`; `search(query)` finds them."

var mistakes = sync.OnceValue(func() []mistake {
	return []mistake{
		{regexp.MustCompile(`^(def |async def |elif |except\b.*:$|from [\w.]+ import |import [\w.]+( as \w+)?(, *[\w.]+)*$|` +
			`(if|while|with|class) [^({].*:$|for [\w, ]+ in .*:$|(try|else):$|print\(f["'])|` +
			`^[^"'/]*(\[.* for \w+ in .*\]|\blambda( [\w, ]+)?:|= f["'])`), "Python", callTools},
		{regexp.MustCompile(`^(\$ |\.{0,2}/[\w./-]+( |$)|(sudo|git|ls|cd|cat|grep|rg|find|curl|wget|echo|npm|npx|node|pip3?|python3?|` +
			`bash|sh|rm|cp|mv|mkdir|sed|awk|head|tail|docker|kubectl|gh|go|make|jq) +[^ =(]|[\w-]+( [\w./-]+)* --?[a-zA-Z][\w-]*( |$))`),
			"a shell command", callTools},
		{regexp.MustCompile(`^(?i:select .* from |insert into |update \w+ set |delete from )`), "SQL", callTools},
		{regexp.MustCompile(`^[A-Z][a-z']*,?( [\w',-]+){2,}[.:!?]?$`), "prose", "Send only the code, and put any explanation in // comments."},
		{regexp.MustCompile(`^\{\s*("[^"]*"|\w+)\s*[:,]`), "", "A statement that starts with { is a block. To give an object as the result, write `return { … }`."},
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
	if pos, found := strayFence(source[:code.End], code.Start); found && !err.Unsupported && (code.Start > 0 && strings.Contains(source[:code.Start], fence) || !strings.Contains(source[:pos], "`")) {
		return textAroundFence(pos)
	}
	const longestLine = 500
	line := firstLine(source[max(lineStart(source[:err.Pos]), int(code.Start)):code.End])
	line = strings.TrimSpace(line[:min(len(line), longestLine)])
	for _, m := range mistakes() {
		switch {
		case !m.line.MatchString(line):
		case m.language != "":
			return errorAt(err.Pos, "the script must be JavaScript, but this looks like %s (%s)", m.language, err.Message).suggest(m.suggestion)
		case strings.HasPrefix(err.Message, "expected ';'"):
			return err.suggest(m.suggestion)
		}
	}
	return err
}

// strayFence finds the first line from start on that begins with a fence.
func strayFence(source string, start Pos) (Pos, bool) {
	offset := strings.Index(source[start:], "\n"+fence)
	return start + Pos(offset) + 1, offset >= 0
}

func textAroundFence(pos Pos) *Error {
	return errorAt(pos, "the script has text outside its Markdown code fence").
		suggest("Send only the JavaScript, in one piece, with no prose before or after it.")
}
