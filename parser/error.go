package parser

import (
	"errors"
	"fmt"

	"github.com/codemode/codemode/lexer"
)

// Error is why a script was refused.
type Error struct {
	// Unsupported is set for valid JavaScript or TypeScript outside the subset.
	Unsupported bool
	Message     string
	Pos         Pos
	// Suggestions say what to write instead.
	Suggestions []string

	// incomplete is set when the input ended too soon.
	incomplete bool
	// final is set when no other reading of the text should be tried.
	final bool
	// related is a place that Message ends by naming. Counting lines is left
	// until the error is known to be reported.
	related *Pos
}

func (e *Error) Error() string { return e.Message }

// Incomplete reports whether err says only that the input ended too soon.
func Incomplete(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.incomplete
}

// catch returns the *Error that f panics with, which is how this package
// abandons a parse.
func catch(f func()) (err *Error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Error:
			err = cause
		default:
			panic(cause)
		}
	}()
	f()
	return nil
}

func errorAt(pos Pos, format string, args ...any) *Error {
	return &Error{Pos: pos, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) suggest(suggestion string) *Error {
	e.Suggestions = append(e.Suggestions, suggestion)
	return e
}

// naming ends the message with the line and column of pos.
func (e *Error) naming(pos Pos) *Error {
	e.related = &pos
	return e
}

func unsupported(pos Pos, feature, instead string) *Error {
	return &Error{Unsupported: true, Pos: pos, Message: feature + " not supported", Suggestions: []string{instead}}
}

func unsupportedModules(pos Pos) *Error {
	err := unsupported(pos, "modules are", "Remove the import and call a tool: `await tools.namespace.name(input)`. `search(query)` finds tools. Buffer, URL and crypto.subtle are global.")
	err.Message += ": a script reaches the outside only through `tools`"
	return err
}

func unsupportedDecorator(pos Pos) *Error {
	return unsupported(pos, "decorators are", "Call the decorating function yourself, as in `const wrapped = decorate(original)`.")
}

func limitError(pos Pos, message string) *Error {
	return &Error{Pos: pos, Message: message, final: true}
}

func tooDeep(pos Pos) *Error {
	return limitError(pos, fmt.Sprintf("the code is nested more than %d levels deep", MaxNesting)).
		suggest("Move inner parts into variables or functions.")
}

func awaitOutsideAsync(pos Pos) *Error {
	return errorAt(pos, "'await' is used in a function that is not async").
		suggest("Write `async` before the enclosing function. For a callback, use `await Promise.all(items.map(async (item) => …))` or a `for…of` loop.")
}

// expected is the error for finding tok where the grammar wants something else.
func (p *parser) expected(what string) *Error {
	err := errorAt(p.pos(), "expected %s but found %s", what, p.describeToken())
	switch p.tok.Kind {
	case lexer.EOF:
		err.Pos, err.incomplete = p.lastEnd, true
	case lexer.Arrow:
		err.suggest("Put the whole arrow function in parentheses, with `=>` on the same line as its parameters.")
	}
	return err
}

// unclosed is expected inside the bracket at opener.
func (p *parser) unclosed(what string, opener Pos) *Error {
	err := p.expected(what)
	bracket := p.source[opener : opener+1]
	if bracket == "$" {
		bracket = "${"
	}
	if err.incomplete {
		err.Pos, err.Message = opener, fmt.Sprintf("this '%s' is never closed: %s", bracket, err.Message)
		return err
	}
	err.Message += fmt.Sprintf(", inside the '%s' opened", bracket)
	return err.naming(opener)
}

func (p *parser) describeToken() string {
	switch p.tok.Kind {
	case lexer.EOF:
		return "the end of the script"
	case lexer.String:
		return "a string"
	case lexer.TemplateOpen, lexer.TemplateEnd:
		return "a template literal"
	}
	return quote(p.tok.Text)
}

// quote returns a name or an operator for a message, shortened if it is absurd.
func quote(text string) string { return fmt.Sprintf("'%.60s'", text) }
