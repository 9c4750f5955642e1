package builtins

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/codemode/codemode/internal/wire/jsoncodec"
	"github.com/codemode/codemode/interp/value"
)

// jsonParseHints explains why JSON.parse refused its argument.
func jsonParseHints(argument value.Value, err error) []string {
	switch syntax, _ := errors.AsType[*jsoncodec.SyntaxError](err); {
	case argument.Promise() != nil:
		return []string{"The argument is a Promise: await it first. If it gives an object, that needs no JSON.parse."}
	case argument.IsObject():
		return []string{"The argument is already an object, not JSON text: use it as it is, without JSON.parse."}
	case argument.IsUndefined():
		return []string{"The argument is undefined: check the name of the property that it came from."}
	case argument.IsString() && syntax != nil:
		return jsonFaultAt(argument.Str(), syntax).hints()
	}
	return nil
}

// jsonFault is the place where text stops being JSON.
type jsonFault struct {
	// start is how the text begins. The fault lies between before and after.
	start, before, after string
	followsValue         bool
}

func jsonFaultAt(text value.String, err *jsoncodec.SyntaxError) jsonFault {
	const reach = 50
	from := max(0, err.Offset-reach)
	before := value.Shorten(text.View(from, err.Offset))
	if from > 0 {
		before = "…" + before
	}
	after := value.Shorten(text.View(err.Offset, text.Len()))
	return jsonFault{strings.TrimSpace(value.Shorten(text)), before, after, err.FollowsValue()}
}

func (f jsonFault) hints() []string {
	if f.start == "" && f.after == "" {
		return []string{"The text is empty: test for that before parsing."}
	}
	excerpt := fmt.Sprintf("The fault is at ‸ in %#q.", f.before+"‸"+f.after)
	if cause := f.cause(); cause != "" {
		return []string{excerpt, cause}
	}
	return []string{excerpt}
}

var (
	startsJSONValue = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([{["]|(-?[\d.]+|true|false|null)\s*(\n|$))`) })
	startsPython    = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^([bu]?'|(True|False|None)\b|(datetime\.\w+|Decimal)\()`)
	})
)

// cause says what the text is, if not JSON.
func (f jsonFault) cause() string {
	startsLine := strings.HasSuffix(strings.TrimRight(f.before, " \t\r"), "\n")
	endsContainer := strings.HasSuffix(strings.TrimSpace(f.before), "}") || strings.HasSuffix(strings.TrimSpace(f.before), "]")
	switch {
	case strings.HasPrefix(f.start, "```"):
		return "The JSON is inside a Markdown fence: remove the first and the last line."
	case strings.HasPrefix(f.start, "\ufeff"):
		return "The text starts with a byte order mark: parse text.trim()."
	case f.after == "":
		return "The text ends before the JSON does, so it may have been cut off."
	case f.followsValue && startsLine && startsJSONValue().MatchString(f.after):
		return "The text is several JSON values, one after another. If each is on one line, write " +
			`text.trim().split("\n").map((line) => JSON.parse(line)); if each spans lines, split at /\n(?=[{[])/.`
	case f.followsValue && endsContainer && strings.HasPrefix(f.after, ","):
		return `The text is several JSON values with commas between them: parse "[" + text + "]".`
	case f.followsValue && endsContainer && startsJSONValue().MatchString(f.after):
		return "The text is several JSON values, one after another: split it between them, and parse each."
	case startsPython().MatchString(f.after):
		return "The text is in Python's notation, with single quotes, True, False or None. " +
			"Ask the tool for JSON if it can give that, or else pick out the fields with a regular expression."
	}
	return ""
}
