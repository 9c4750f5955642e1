package intl

import (
	"strings"
	"unicode"
)

// Part is one entry of formatToParts.
type Part struct {
	Type, Value string
	// Note is the part's source in a range, or its unit in a length of time.
	Note string
}

// Parts is formatted text, in pieces.
type Parts []Part

// usualParts is enough for most numbers and dates.
const usualParts = 16

// String joins the pieces.
func (p Parts) String() string {
	text := make([]byte, 0, 64)
	for _, part := range p {
		text = append(text, part.Value...)
	}
	return string(text)
}

// add appends a piece, unless it is empty. Inlined everywhere, it would add much to a host's binary.
//
//go:noinline
func (p Parts) add(partType, text string) Parts {
	if text == "" {
		return p
	}
	return append(p, Part{Type: partType, Value: text})
}

// note gives every piece the same note.
func (p Parts) note(note string) Parts {
	for i := range p {
		p[i].Note = note
	}
	return p
}

const literal = "literal"

// The sources of the parts of a range.
const (
	startOfRange  = "startRange"
	endOfRange    = "endRange"
	sharedInRange = "shared"
)

// Tidy returns the pieces as formatToParts gives them: the space around a sign or
// a name is a literal, and neighbouring literals are one.
func (p Parts) Tidy() Parts {
	tidy := make(Parts, 0, len(p)+2)
	add := func(part Part) {
		last := len(tidy) - 1
		switch {
		case part.Value == "":
		case part.Type == literal && last >= 0 && tidy[last].Type == literal && tidy[last].Note == part.Note:
			tidy[last].Value += part.Value
		default:
			tidy = append(tidy, part)
		}
	}
	for _, part := range p {
		switch part.Type {
		case "minusSign", "plusSign", "percentSign", "approximatelySign", "exponentMinusSign", "currency", "unit", "compact":
			rest := strings.TrimLeftFunc(part.Value, isPadding)
			core := strings.TrimRightFunc(rest, isPadding)
			add(Part{literal, strings.TrimSuffix(part.Value, rest), part.Note})
			add(Part{part.Type, core, part.Note})
			add(Part{literal, rest[len(core):], part.Note})
		default:
			add(part)
		}
	}
	return tidy
}

func isPadding(r rune) bool { return unicode.In(r, unicode.Zs, unicode.Bidi_Control) }

// around splits a pattern such as "{0} – {1}" at its two placeholders.
func around(pattern string) (before, between, after string) {
	before, rest, _ := strings.Cut(pattern, "{0}")
	between, after, _ = strings.Cut(rest, "{1}")
	return before, between, after
}

// fill replaces the placeholders {0} and {1}, in whichever order they come.
func fill(pattern, first, second string) string {
	return strings.Replace(strings.Replace(pattern, "{0}", first, 1), "{1}", second, 1)
}
