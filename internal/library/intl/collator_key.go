package intl

import (
	"bytes"
	"encoding/binary"
	"slices"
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
	if c.order.reversesAccents {
		reverseWeights(x.accents)
		reverseWeights(y.accents)
	}
	if order := bytes.Compare(x.accents, y.accents); order != 0 && !c.ignoreAccents {
		return order
	}
	if c.ignoreCase {
		return 0
	}
	return bytes.Compare(x.forms, y.forms)
}

// reverseWeights reverses a list of weights that have two bytes each.
func reverseWeights(weights []byte) {
	slices.Reverse(weights)
	for weight := range slices.Chunk(weights, 2) {
		slices.Reverse(weight)
	}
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

// sorter builds sort keys. The usual weights come from x/text. Its options differ
// from JavaScript's and its languages' rules are old, so both are applied here.
type sorter struct {
	table     *collate.Collator // not safe for concurrent use
	hanTables map[string]*collate.Collator
	buffer    collate.Buffer
	keys      [2]sortKey
	digits    []byte
	// firstLetter is the least weight of a letter. Signs and digits weigh less, and keep their place in every locale.
	firstLetter []byte
}

var sorters = sync.Pool{New: func() any {
	table := collate.New(language.Und)
	return &sorter{table: table, hanTables: make(map[string]*collate.Collator), firstLetter: table.KeyFromString(new(collate.Buffer), "a")[:2]}
}}

// maxPooledText keeps large buffers out of the pool.
const maxPooledText = 4096

const (
	plainAccent = 0x20 // the second-level weight of a letter itself
	plainForm   = 0x02 // and its third-level weight
	// capitalForms has a bit for each third-level weight that marks a capital or a large kana.
	capitalForms = 1<<0x08 | 1<<0x09 | 1<<0x0a | 1<<0x0b | 1<<0x0c | 1<<0x0e | 1<<0x11 | 1<<0x12 | 1<<0x1d
	laterCase    = 0x80 // above every third-level weight
)

func (s *sorter) build(key *sortKey, c *Collator, text string) {
	*key = sortKey{key.letters[:0], key.accents[:0], key.forms[:0]}
	if c.order.moved != nil {
		text = norm.NFD.String(text)
	}
	s.add(key, c, text)
}

// add weighs a text. It picks out what the options or the locale treat specially, and leaves the rest to addText.
func (s *sorter) add(key *sortKey, c *Collator, text string) {
	start := 0
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		isNumber, isSkipped := c.numeric && unicode.IsDigit(r), c.ignorePunctuation && isPunctuation(r)
		moved := c.order.moved.find(r, text[i:])
		if moved == nil && !isNumber && !isSkipped && !isEmoji(r) {
			i += size
			continue
		}
		s.addText(key, c, text[start:i])
		switch {
		case isNumber:
			size = s.addNumber(key, c, text[i:])
		case isSkipped:
			size = norm.NFD.NextBoundaryInString(text[i:], true)
		case moved != nil:
			s.addMoved(key, c, moved)
			size = len(moved.text)
		default:
			s.addEmoji(key, c, r)
		}
		i += size
		start = i
	}
	s.addText(key, c, text[start:])
}

// addText weighs each run of one script apart, if the locale puts some scripts first.
func (s *sorter) addText(key *sortKey, c *Collator, text string) {
	start, rank, table := 0, byte(0), s.table
	if c.order.scripts != nil {
		for i, r := range text {
			nextRank, nextTable := c.order.scriptRank(r), s.tableFor(c, r)
			if (nextRank != rank || nextTable != table) && (i == 0 || !unicode.Is(unicode.Inherited, r)) {
				s.addRun(key, c, text[start:i], rank, table)
				start, rank, table = i, nextRank, nextTable
			}
		}
	}
	s.addRun(key, c, text[start:], rank, table)
}

func (s *sorter) tableFor(c *Collator, r rune) *collate.Collator {
	name := c.order.hanTable
	if name == "" || !unicode.Is(unicode.Han, r) {
		return s.table
	}
	if s.hanTables[name] == nil {
		s.hanTables[name] = collate.New(language.Make(name))
	}
	return s.hanTables[name]
}

// addRun appends the weights of x/text's key, which is laid out as letters
// (two or three bytes each), 0 0, accents (two each), 0 0, forms (one each).
// Each letter gets its script's rank in front.
func (s *sorter) addRun(key *sortKey, c *Collator, text string, scriptRank byte, table *collate.Collator) {
	if text == "" {
		return
	}
	s.buffer.Reset()
	weights := table.KeyFromString(&s.buffer, text)
	for weights[0]|weights[1] != 0 {
		size, rank := 2+int(weights[0]>>7), scriptRank
		if bytes.Compare(weights[:2], s.firstLetter) < 0 {
			rank = 0
		}
		key.letters, weights = append(append(key.letters, rank), weights[:size]...), weights[size:]
	}
	weights = weights[2:]
	end := 0
	for weights[end]|weights[end+1] != 0 {
		end += 2
	}
	accents, forms := weights[:end], weights[end+2:]
	key.accents = append(key.accents, accents...)
	for i, form := range forms {
		isLetter := 2*i < len(accents) && binary.BigEndian.Uint16(accents[2*i:]) == plainAccent
		key.forms = c.appendForm(key.forms, form, isLetter, uint32(capitalForms)>>form&1 == 1)
	}
}

func (c *Collator) appendForm(forms []byte, form byte, isLetter, isCapital bool) []byte {
	var caseWeight byte
	if isLetter && isCapital != c.upperFirst {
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
	decrement(key.letters) // just ahead of digit-like signs such as ²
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
