package intl

import (
	"bytes"
	"encoding/binary"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

// Compare returns -1, 0 or 1 as a sorts before, with or after b, by the
// Unicode Collation Algorithm. Its work and memory are linear in both texts.
func (c *Collator) Compare(a, b string) int {
	s := sorters.Get().(*sorter)
	if len(a)+len(b) <= maxPooledText {
		defer sorters.Put(s)
	}
	x, y := &s.keys[0], &s.keys[1]
	s.build(x, c, a)
	s.build(y, c, b)
	if order := bytes.Compare(x.letters, y.letters); order != 0 {
		return order
	}
	if order := bytes.Compare(x.accents, y.accents); order != 0 && !c.ignoreAccents {
		return order
	}
	if c.ignoreCase {
		return 0
	}
	return bytes.Compare(x.forms, y.forms)
}

// ExpandedSize is the length of text with its ligatures spelled out, some of
// which stand for many letters. The cost of Compare follows it.
func ExpandedSize(text string) (size int) {
	for i, r := range text {
		size += utf8.RuneLen(r)
		if r >= utf8.RuneSelf {
			size += len(norm.NFKD.PropertiesString(text[i:]).Decomposition())
		}
	}
	return size
}

// sortKey holds a text's weights at the algorithm's three levels.
type sortKey struct{ letters, accents, forms []byte }

// sorter builds sort keys. The weights come from x/text, but its options
// differ from JavaScript's, so all of those are applied here.
type sorter struct {
	table  *collate.Collator // not safe for concurrent use
	buffer collate.Buffer
	keys   [2]sortKey
	digits []byte
}

// maxPooledText keeps large buffers out of the pool.
const maxPooledText = 4096

var sorters = sync.Pool{New: func() any { return &sorter{table: collate.New(language.Und)} }}

const (
	plainAccent = 0x20 // the second-level weight of a letter itself
	// capitalForms has a bit for each third-level weight that marks a capital or a large kana.
	capitalForms = 1<<0x08 | 1<<0x09 | 1<<0x0a | 1<<0x0b | 1<<0x0c | 1<<0x0e | 1<<0x11 | 1<<0x12 | 1<<0x1d
	laterCase    = 0x80 // above every third-level weight
)

func (s *sorter) build(key *sortKey, c *Collator, text string) {
	*key = sortKey{key.letters[:0], key.accents[:0], key.forms[:0]}
	start := 0
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		isNumber, isSkipped := c.numeric && unicode.IsDigit(r), c.ignorePunctuation && isPunctuation(r)
		if !isNumber && !isSkipped && !isEmoji(r) {
			i += size
			continue
		}
		s.addText(key, c, text[start:i])
		switch {
		case isNumber:
			size = s.addNumber(key, c, text[i:])
		case isSkipped:
			size = norm.NFD.NextBoundaryInString(text[i:], true)
		default:
			s.addEmoji(key, c, r)
		}
		i += size
		start = i
	}
	s.addText(key, c, text[start:])
}

// addText appends the weights of x/text's key, which is laid out as letters
// (two or three bytes each), 0 0, accents (two each), 0 0, forms (one each).
func (s *sorter) addText(key *sortKey, c *Collator, text string) {
	if text == "" {
		return
	}
	s.buffer.Reset()
	weights := s.table.KeyFromString(&s.buffer, text)
	end := 0
	for weights[end]|weights[end+1] != 0 {
		end += 2 + int(weights[end]>>7)
	}
	key.letters, weights = append(key.letters, weights[:end]...), weights[end+2:]
	for end = 0; weights[end]|weights[end+1] != 0; {
		end += 2
	}
	accents, forms := weights[:end], weights[end+2:]
	key.accents = append(key.accents, accents...)
	for i, form := range forms {
		isLetter := 2*i < len(accents) && binary.BigEndian.Uint16(accents[2*i:]) == plainAccent
		key.forms = c.appendForm(key.forms, form, isLetter)
	}
}

func (c *Collator) appendForm(forms []byte, form byte, isLetter bool) []byte {
	var caseWeight byte
	if isCapital := uint32(capitalForms)>>form&1 == 1; isLetter && isCapital != c.upperFirst {
		caseWeight = laterCase
	}
	switch {
	case c.sensitivity == "case" && !isLetter:
		return forms
	case c.sensitivity == "case":
		return append(forms, caseWeight)
	case c.upperFirst || c.caseFirst == "lower":
		return append(forms, caseWeight|form)
	}
	return append(forms, form)
}

// addNumber weighs the digits that start text as one letter, ordered by
// length and then by digit. It returns their size in bytes.
func (s *sorter) addNumber(key *sortKey, c *Collator, text string) (size int) {
	s.digits = s.digits[:0]
	for _, r := range text {
		if !unicode.IsDigit(r) {
			break
		}
		size += utf8.RuneLen(r)
		if digit := digitValue(r); digit != 0 || len(s.digits) > 0 {
			s.digits = append(s.digits, digit)
		}
	}
	s.addText(key, c, "0")
	key.letters[len(key.letters)-1]-- // just ahead of digit-like signs such as ²
	key.letters = binary.BigEndian.AppendUint32(append(key.letters, 0xff), uint32(len(s.digits)))
	key.letters = append(key.letters, s.digits...)
	return size
}

// digitValue relies on Unicode keeping digits in whole runs of ten.
func digitValue(r rune) byte {
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return byte((r - zero) % 10)
}

func isPunctuation(r rune) bool { return unicode.IsPunct(r) || unicode.IsSpace(r) }

func isEmoji(r rune) bool { return 0x1f300 <= r && r <= 0x1faff }

// addEmoji places a pictograph among the symbols. Those newer than x/text's
// tables would otherwise sort after every letter.
func (s *sorter) addEmoji(key *sortKey, c *Collator, r rune) {
	s.addText(key, c, "\U0001f300")
	switch {
	case 0x1fa00 <= r && r < 0x1fa70:
		r -= 0x1000
	case 0x1f600 <= r && r < 0x1f900:
		r += 0x1000
	}
	key.letters = binary.BigEndian.AppendUint32(key.letters, uint32(r))
}
