package builtins

import (
	"slices"
	"sync"
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"github.com/codemode/codemode/internal/library/regex"
	"github.com/codemode/codemode/interp/value"
)

func init() {
	define("String.prototype", value.StringPrototype,
		method("toLowerCase", 0, scales(2), stringChangeCase('A', lowerWide)),
		method("toUpperCase", 0, scales(2), stringChangeCase('a', upperWide)),
		method("normalize", 0, scales(4), stringNormalize),
		method("isWellFormed", 0, scales(2), stringIsWellFormed),
		method("toWellFormed", 0, scales(2), stringToWellFormed),
	)
}

// stringChangeCase flips the 26 letters from first on, and leaves text that is not ASCII to wide.
//
//go:noinline
func stringChangeCase(first byte, wide func(*value.Run, value.String) value.String) value.Native {
	return func(r *value.Run, this value.Value, _ value.Args) value.Value {
		s := thisString(r, this)
		if !s.IsASCII() {
			return wide(r, s).Value()
		}
		r.Step(s.Len() / 8)
		changed, bytes := r.NewASCII(s.Len())
		for i, c := range []byte(s.ASCII()) {
			if c-first < 26 {
				c ^= 'a' - 'A'
			}
			bytes[i] = c
		}
		return changed.Value()
	}
}

// mayExpand reports whether a unit may become several in upper case, or is half of a pair.
func mayExpand(u uint16) bool {
	switch u {
	case 'ß', 'ŉ', 'ǰ', 'ΐ', 'ΰ', 'և':
		return true
	}
	return u >= 0x1E96 && u <= 0x1FFC || u >= 0xD800 && u <= 0xFB17
}

// caseMap converts a unit to one case. Its table covers the Latin, Greek and Cyrillic letters.
type caseMap struct {
	table   [0x530]uint16
	convert func(rune) rune
}

func lazyCaseMap(convert func(rune) rune) func() *caseMap {
	return sync.OnceValue(func() *caseMap {
		m := &caseMap{convert: convert}
		for u := range m.table {
			m.table[u] = uint16(convert(rune(u)))
		}
		return m
	})
}

var lowerCase, upperCase = lazyCaseMap(unicode.ToLower), lazyCaseMap(unicode.ToUpper)

// mapUnits changes the case of text in which each unit stays one unit.
func mapUnits(r *value.Run, s value.String, m *caseMap) value.String {
	const firstEastAsian, lastEastAsian = 0x2E80, 0xA63F // these have no case
	r.Step(s.Len() / 4)
	r.Alloc(2 * s.Len())
	units := append(make([]uint16, 0, 64), s.Units()...)
	for i, u := range units {
		if int(u) < len(m.table) {
			units[i] = m.table[u]
		} else if u < firstEastAsian || u > lastEastAsian {
			r.Step(3)
			units[i] = uint16(m.convert(rune(u)))
		}
	}
	return r.NewStringUnits(units)
}

func upperWide(r *value.Run, s value.String) value.String {
	if !slices.ContainsFunc(s.Units(), mayExpand) {
		return mapUnits(r, s, upperCase())
	}
	const maxGrowth = 3
	text := r.WTF8(s)
	r.Step(40 + 4*len(text))
	r.Scratch(len(text) * (1 + maxGrowth))
	return r.NewString(cases.Upper(language.Und).String(text))
}

// needsContext reports whether the lower case of a unit may be several, or depend on its neighbors.
func needsContext(u uint16) bool { return u == 'İ' || u == 'Σ' || utf16.IsSurrogate(rune(u)) }

func lowerWide(r *value.Run, s value.String) value.String {
	if !slices.ContainsFunc(s.Units(), needsContext) {
		return mapUnits(r, s, lowerCase())
	}
	r.Step(2 * s.Len())
	text := r.NewBuilder()
	text.Grow(s.Len())
	for at := 0; at < s.Len(); {
		c, size := s.CodePointAt(at)
		switch {
		case c == 'İ':
			text.Text("i\u0307")
		case c == 'Σ' && touchesCased(r, s, at, -1) && !touchesCased(r, s, at, +1):
			text.Rune('ς')
		default:
			text.Rune(unicode.ToLower(c))
		}
		at += size
	}
	return text.String()
}

// touchesCased reports whether the nearest character on one side of at, marks and
// the like aside, is a letter that has case.
func touchesCased(r *value.Run, s value.String, at, direction int) bool {
	for at += direction; at >= 0 && at < s.Len(); at += direction {
		r.Step(12)
		c, _ := s.CodePointAt(at)
		if utf16.IsSurrogate(c) && at > 0 {
			if pair, size := s.CodePointAt(at - 1); size == 2 {
				c = pair
			}
		}
		if !regex.HasProperty(c, "Case_Ignorable") {
			return regex.HasProperty(c, "Cased")
		}
	}
	return false
}

var normalForms = map[string]norm.Form{"NFC": norm.NFC, "NFD": norm.NFD, "NFKC": norm.NFKC, "NFKD": norm.NFKD}

func stringNormalize(r *value.Run, this value.Value, args value.Args) value.Value {
	s, form, known := thisString(r, this), norm.NFC, true
	if !args.At(0).IsUndefined() {
		form, known = normalForms[value.Shorten(r.ToString(args[0]))]
	}
	if !known {
		r.ThrowRangeError("The normalization form should be one of NFC, NFD, NFKC, NFKD.")
	}
	if s.IsASCII() {
		return s.Value()
	}
	if !slices.ContainsFunc(s.Units(), func(u uint16) bool { return u >= firstMark }) {
		return normalizeLatin(r, s, latinForms[form]())
	}
	const shortText = 256
	source := r.WTF8(s)
	if len(source) <= shortText {
		normal := form.String(source)
		r.Step(20 + 3*max(len(source), len(normal)))
		return r.NewString(normal).Value()
	}
	// A character can grow elevenfold, so a long text is converted, and paid for, a piece at a time.
	r.Scratch(len(source))
	text := r.NewBuilder()
	var pieces norm.Iter
	for pieces.InitString(form, source); !pieces.Done(); {
		piece := pieces.Next()
		r.Step(6 + 3*len(piece))
		text.TextBytes(piece)
	}
	return text.String().Value()
}

// Below firstMark no character combines with a neighbor, so each has a normal form of its own.
const firstMark = 0x300

// latinForm has the normal form of each such character, or nil if that is the character.
type latinForm [firstMark][]uint16

var latinForms = func() (forms [norm.NFKD + 1]func() *latinForm) {
	for form := range forms {
		forms[form] = sync.OnceValue(func() *latinForm {
			table := new(latinForm)
			for c := range table {
				if text := string(rune(c)); !norm.Form(form).IsNormalString(text) {
					table[c] = utf16.Encode([]rune(norm.Form(form).String(text)))
				}
			}
			return table
		})
	}
	return forms
}()

func normalizeLatin(r *value.Run, s value.String, form *latinForm) value.Value {
	r.Step(s.Len())
	text, copied := r.NewBuilder(), 0
	for i, u := range s.Units() {
		if normal := form[u]; normal != nil {
			text.Append(s.View(copied, i))
			for _, part := range normal {
				text.Unit(part)
			}
			copied = i + 1
		}
	}
	text.Append(s.View(copied, s.Len()))
	return text.String().Value()
}

// loneSurrogate returns where the first half of a pair stands alone from the given position on, or -1.
func loneSurrogate(r *value.Run, s value.String, from int) int {
	if s.IsASCII() {
		return -1
	}
	units, at := s.Units(), from
	for ; at < len(units); at++ {
		if !utf16.IsSurrogate(rune(units[at])) {
			continue
		}
		if _, size := s.CodePointAt(at); size == 1 {
			break
		}
		at++
	}
	r.Step(1 + (at-from)/4)
	if at == len(units) {
		return -1
	}
	return at
}

func stringIsWellFormed(r *value.Run, this value.Value, _ value.Args) value.Value {
	return value.Bool(loneSurrogate(r, thisString(r, this), 0) < 0)
}

func stringToWellFormed(r *value.Run, this value.Value, _ value.Args) value.Value {
	s, from := thisString(r, this), 0
	at := loneSurrogate(r, s, 0)
	if at < 0 {
		return s.Value()
	}
	text := r.NewBuilder()
	for ; at >= 0; at = loneSurrogate(r, s, from) {
		text.Append(s.View(from, at))
		text.Rune(unicode.ReplacementChar)
		from = at + 1
	}
	text.Append(s.View(from, s.Len()))
	return text.String().Value()
}
