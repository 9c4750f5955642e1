package jsoncodec

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// ErrTooDeep is the error of Read for text that is nested past its limit.
var ErrTooDeep = errors.New("JSON is nested too deeply")

// SyntaxError is text that is not JSON.
type SyntaxError struct {
	// Message is worded as V8 words it.
	Message string
	// Offset is where the fault is, in the text's own units.
	Offset int
}

func (e *SyntaxError) Error() string { return e.Message }

// FollowsValue reports whether the text before the fault is a whole JSON value.
func (e *SyntaxError) FollowsValue() bool { return strings.HasPrefix(e.Message, textAfterValue) }

const textAfterValue = "Unexpected non-whitespace character after JSON"

const (
	errorSteps = 40
	// excerptReach is how much text a message repeats on each side of the fault.
	excerptReach = 10
)

func (p *reader[C]) stop(err error) { p.err, p.pos = err, len(p.text) }

// fail records a problem at the present position, unless one came before.
func (p *reader[C]) fail(problem string) {
	if p.err != nil {
		return
	}
	p.r.Step(errorSteps)
	line, lineStart := 1, 0
	for i, c := range p.text[:p.pos] {
		if c == '\n' || c == '\r' && (i+1 == len(p.text) || p.text[i+1] != '\n') {
			line, lineStart = line+1, i+1
		}
	}
	p.stop(&SyntaxError{fmt.Sprintf("%s at position %d (line %d column %d)", problem, p.pos, line, p.pos-lineStart+1), p.pos})
}

// failUnexpected is fail for a character that cannot start or continue a value.
func (p *reader[C]) failUnexpected() {
	if p.err == nil {
		p.r.Step(errorSteps)
		p.stop(&SyntaxError{p.unexpected(), p.pos})
	}
}

func (p *reader[C]) unexpected() string {
	size := len(p.text)
	if p.pos == size {
		return "Unexpected end of JSON input"
	}
	from, to, before, after := 0, size, "", ""
	if size > 2*excerptReach {
		if p.pos >= excerptReach {
			from, before = p.pos-excerptReach, "..."
		}
		if p.pos < size-excerptReach {
			to, after = p.pos+excerptReach, "..."
		}
	}
	excerpt := p.r.UTF8(p.slice(from, to))
	switch quoted := before + `"` + excerpt + `"` + after; quoted {
	case `"undefined"`, `"NaN"`, `"Infinity"`, `"[object Object]"`:
		return quoted + " is not valid JSON"
	default:
		token, _ := p.slice(p.pos, min(p.pos+utf8.UTFMax, size)).CodePointAt(0)
		return fmt.Sprintf("Unexpected token '%c', %s is not valid JSON", token, quoted)
	}
}
