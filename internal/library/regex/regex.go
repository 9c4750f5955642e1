// Package regex is a backtracking engine for the regular expressions of ECMAScript 2025,
// less most sets of strings. Compiling and matching pay a [Meter] as they go, and matching keeps its
// own stack, so no pattern can outlive a budget or overflow Go's stack.
//
// A pattern is parsed to a tree, the tree is compiled to an immutable [Program], and a
// [Matcher] runs programs. The package is not API.
package regex

import (
	"fmt"
	"strings"

	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/internal/base/meter"
)

// A SyntaxError says why a pattern or its flags are invalid, in V8's words.
type SyntaxError struct {
	Message string
}

func (e *SyntaxError) Error() string { return e.Message }

// Flags is a set of the letters that follow a pattern.
type Flags uint8

// The flags, in the order of flagLetters. The letter v sets Unicode too.
const (
	HasIndices Flags = 1 << iota
	Global
	IgnoreCase
	Multiline
	DotAll
	Unicode
	unicodeSets
	Sticky
)

const flagLetters = "dgimsuvy"

// flagOf gives the flag that a letter names, or none.
func flagOf(letter rune) Flags {
	if i := strings.IndexRune(flagLetters, letter); i >= 0 {
		return 1 << i
	}
	return 0
}

func parseFlags(letters string) (Flags, error) {
	var flags Flags
	for _, letter := range letters {
		flag := flagOf(letter)
		if flag == 0 || flags.Has(flag) || (flags | flag).Has(Unicode|unicodeSets) {
			return 0, &SyntaxError{fmt.Sprintf("Invalid flags supplied to RegExp constructor '%s'", excerpt(letters))}
		}
		flags |= flag
	}
	if flags.Has(unicodeSets) {
		flags |= Unicode
	}
	return flags, nil
}

// Has reports whether f holds all of flags.
func (f Flags) Has(flags Flags) bool { return f&flags == flags }

// String gives the letters in alphabetical order.
func (f Flags) String() string {
	if f.Has(unicodeSets) {
		f &^= Unicode
	}
	letters := make([]byte, 0, len(flagLetters))
	for i := range len(flagLetters) {
		if f.Has(1 << i) {
			letters = append(letters, flagLetters[i])
		}
	}
	return string(letters)
}

// excerpt keeps a message short however long the text that it quotes.
func excerpt(text string) string {
	const limit = 200
	return strings.ToValidUTF8(clip.Shorten(text, limit), "\uFFFD")
}

// A NamedGroup lists the groups that bear a name. At most one takes part in a match.
type NamedGroup struct {
	Name   string
	Groups []int
}

// A Program is a compiled pattern. It never changes, so goroutines may share it.
type Program struct {
	code      []instruction
	literals  []uint16
	registers int
	groups    int
	names     []NamedGroup
	flags     Flags
	hints     searchHints
	size      int
}

// Flags gives the flags that p was compiled with.
func (p *Program) Flags() Flags { return p.flags }

// Groups counts the capturing groups, the whole match being group 0.
func (p *Program) Groups() int { return p.groups }

// Names lists the named groups in source order. The caller must not change the list.
func (p *Program) Names() []NamedGroup { return p.names }

// Size gives the bytes that p keeps alive.
func (p *Program) Size() int { return p.size }

// Check reports whether a WTF-8 pattern and its flags are valid, without compiling them.
// The error is a [*SyntaxError] or [ErrStringSets].
func Check(pattern, flags string) error {
	_, err := parse(pattern, flags)
	return err
}

// Compile compiles a WTF-8 pattern. It fails only where [Check] does.
func Compile(pattern, flags string, meter meter.Meter) (*Program, error) {
	payForPattern(meter, pattern)
	tree, err := parse(pattern, flags)
	if err != nil {
		return nil, err
	}
	return compile(tree, meter), nil
}

func payForPattern(meter meter.Meter, pattern string) {
	meter.Step(compileSteps + len(pattern)*compileStepsPerByte)
	meter.Alloc(len(pattern) * treeBytesPerByte)
}

// What Compile pays in advance. Sets and instructions are paid for as they are made.
const (
	compileSteps        = 100
	compileStepsPerByte = 30
	treeBytesPerByte    = 160
)
