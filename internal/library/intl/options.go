// Package intl formats numbers, dates and lists, and compares and divides text,
// as JavaScript's Intl does. Whatever it does not implement is an Error,
// never a different answer. It knows nothing of the interpreter and is not API.
package intl

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Error is a fault in a locale or an option.
type Error struct {
	IsType  bool // a TypeError rather than a RangeError
	Message string
}

func (e *Error) Error() string { return e.Message }

func rangeError(format string, args ...any) error {
	return &Error{Message: fmt.Sprintf(format, args...)}
}

// Options is a script's options object. Reading it can run script code, so
// options are read once each, in the specification's order.
type Options interface {
	// Get returns nil for an option that is undefined.
	Get(name string) Option
}

// Option is one value of an options object, with JavaScript's conversions.
type Option interface {
	ToString() string
	ToNumber() float64
	ToBoolean() bool
	IsBoolean() bool
}

// Setting is one entry of resolvedOptions. Its value is a string, an int, a bool or a []string.
type Setting struct {
	Name  string
	Value any
}

// reader reads options until the first error, and gives fallbacks after it.
type reader struct {
	options Options // nil when there are none
	err     error
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = rangeError(format, args...)
	}
}

func (r *reader) failType(message string) {
	if r.err == nil {
		r.err = &Error{IsType: true, Message: message}
	}
}

func (r *reader) get(name string) Option {
	if r.options == nil || r.err != nil {
		return nil
	}
	return r.options.Get(name)
}

// text reads an option as text. Copy it to keep it: it may pin a large buffer.
func (r *reader) text(name string) (text string, given bool) {
	if option := r.get(name); option != nil {
		return option.ToString(), true
	}
	return "", false
}

// choice reads an option that is one of the allowed words; "" means absent.
func (r *reader) choice(name string, allowed ...string) string {
	if text, given := r.text(name); given {
		return r.oneOf(name, text, allowed)
	}
	return ""
}

func (r *reader) oneOf(name, text string, allowed []string) string {
	if i := slices.Index(allowed, text); i >= 0 {
		return allowed[i]
	}
	r.fail("Value %.40q is out of range or not supported for option %s; use one of: %s", text, name, strings.Join(allowed, ", "))
	return ""
}

// choiceOr is choice with a fallback, which is allowed too.
func (r *reader) choiceOr(name string, fallbackFirst ...string) string {
	if text := r.choice(name, fallbackFirst...); text != "" {
		return text
	}
	return fallbackFirst[0]
}

// flag reads a Boolean option as "true" or "false"; "" means absent.
func (r *reader) flag(name string) string {
	if option := r.get(name); option != nil {
		return strconv.FormatBool(option.ToBoolean())
	}
	return ""
}

func (r *reader) integer(name string, low, high, fallback int) int {
	return r.toInteger(name, r.get(name), low, high, fallback)
}

func (r *reader) toInteger(name string, option Option, low, high, fallback int) int {
	if option == nil || r.err != nil {
		return fallback
	}
	n := option.ToNumber()
	if math.IsNaN(n) || n < float64(low) || n > float64(high) {
		r.fail("%s value is out of range: it must be from %d to %d", name, low, high)
		return fallback
	}
	return int(n)
}

// localeMatcher reads the option that all formats share. Both of its values choose alike.
func (r *reader) localeMatcher() { r.choice("localeMatcher", "best fit", "lookup") }
