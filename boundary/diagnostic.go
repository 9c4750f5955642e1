package boundary

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/parser"
)

// Kind classifies a [Diagnostic].
type Kind string

// The kinds of diagnostic.
const (
	ParseError        Kind = "ParseError"
	UnsupportedSyntax Kind = "UnsupportedSyntax"
	UnknownTool       Kind = "UnknownTool"
	InvalidToolInput  Kind = "InvalidToolInput"
	InvalidToolOutput Kind = "InvalidToolOutput"
	InvalidDataValue  Kind = "InvalidDataValue"
	ToolFailure       Kind = "ToolFailure"
	ToolDenied        Kind = "ToolDenied"
	// OutcomeUnknown means that a write may or may not have happened.
	OutcomeUnknown Kind = "OutcomeUnknown"
	// ExecutionFailure means that the script threw, or would. The message starts with the error's name.
	ExecutionFailure Kind = "ExecutionFailure"
	Cancelled        Kind = "Cancelled"
	// InternalError is a fault of this library or of its set-up. The cause goes to the host's logger.
	InternalError Kind = "InternalError"

	// Paused means that a run with a journal waits for decisions on [Result.Pending].
	Paused Kind = "Paused"
	// JournalFailure means that a journal is damaged, too new, too large or in use, or cannot be read or written.
	JournalFailure Kind = "JournalFailure"
	// ReplayDiverged means that a script did not do what its journal says.
	ReplayDiverged Kind = "ReplayDiverged"

	StepLimitExceeded     Kind = "StepLimitExceeded"
	MemoryLimitExceeded   Kind = "MemoryLimitExceeded"
	TimeoutExceeded       Kind = "TimeoutExceeded"
	ToolCallLimitExceeded Kind = "ToolCallLimitExceeded"
)

// Diagnostic says why a script failed, in terms that let its author fix it.
type Diagnostic struct {
	Kind     Kind      `json:"kind"`
	Message  string    `json:"message"`
	Location *Location `json:"location,omitempty"`
	// Excerpt is the line at fault, and a second line with a caret under the place.
	Excerpt     string   `json:"excerpt,omitempty"`
	Suggestions []string `json:"suggestions,omitempty"`
	// Stack lists the script's calls in progress, innermost first.
	Stack []string `json:"stack,omitempty"`
}

// Location is a place in a script. Both numbers count from 1.
type Location struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

func (d *Diagnostic) Error() string { return string(d.Kind) + ": " + d.Message }

// Text is the whole diagnostic, on several lines.
func (d *Diagnostic) Text() string {
	lines := []string{d.Error()}
	if d.Location != nil {
		lines = append(lines, fmt.Sprintf("  at line %d, column %d:", d.Location.Line, d.Location.Column))
		lines = append(lines, "    "+strings.ReplaceAll(d.Excerpt, "\n", "\n    "))
	}
	if len(d.Stack) > 1 {
		lines = append(lines, "  Stack: "+strings.Join(d.Stack, " < "))
	}
	for _, suggestion := range d.Suggestions {
		lines = append(lines, "  Hint: "+suggestion)
	}
	return strings.Join(lines, "\n")
}

// At places d at a byte offset in source, and returns d.
func (d *Diagnostic) At(source string, offset int) *Diagnostic {
	offset = min(max(offset, 0), len(source))
	line, column := parser.Locate(source, parser.Pos(offset))
	d.Location, d.Excerpt = &Location{line, column}, excerpt(source, offset)
	return d
}

const (
	lineBreaks = "\n\r\u2028\u2029"
	// excerptReach is how many bytes an excerpt shows on each side of its caret.
	excerptReach = 100
)

func excerpt(source string, offset int) string {
	before, after := clip.Last(source[:offset], excerptReach), clip.First(source[offset:], excerptReach)
	if i := strings.LastIndexAny(before, lineBreaks); i >= 0 {
		_, size := utf8.DecodeRuneInString(before[i:])
		before = before[i+size:]
	} else if len(before) < offset {
		before = "…" + before
	}
	if i := strings.IndexAny(after, lineBreaks); i >= 0 {
		after = after[:i]
	} else if offset+len(after) < len(source) {
		after += "…"
	}
	before = oneColumnEach(strings.TrimPrefix(before, "\uFEFF"))
	return before + oneColumnEach(after) + "\n" + strings.Repeat(" ", utf8.RuneCountInString(before)) + "^"
}

// oneColumnEach keeps tabs and other controls from moving the text away from its caret.
func oneColumnEach(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsControl(c) {
			return ' '
		}
		return c
	}, text)
}
