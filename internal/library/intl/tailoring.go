package intl

import (
	"encoding/binary"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/codemode/codemode/internal/library/intl/cldr"
)

// movedLetter is a letter, or a group such as "ch", that a language sorts in a place of
// its own: next to an anchor, which has its usual weights.
type movedLetter struct {
	text           string // decomposed
	prefix, suffix string // the letters that it also stands for
	anchor         string
	// before is 1, 2 or 3 for a place before the anchor: as a letter, as an accent or as a form.
	before int
	// How many places it lies from the anchor, as a letter, as an accent and as a form.
	letters        uint16
	accents, forms byte
}

// tailoring lists a language's moved letters by their first character.
type tailoring map[rune][]movedLetter

func readTailoring(record cldr.Record) tailoring {
	if record == "" {
		return nil
	}
	t := make(tailoring)
	for _, row := range record.Fields() {
		fields := strings.Split(row, ",")
		number := func(i int) byte {
			n, _ := strconv.Atoi(fields[i])
			return byte(n)
		}
		first, _ := utf8.DecodeRuneInString(row)
		t[first] = append(t[first], movedLetter{text: fields[0], prefix: fields[1], anchor: fields[2], before: int(number(3)),
			letters: uint16(number(4)), accents: number(5), forms: number(6), suffix: fields[7]})
	}
	return t
}

// addHan adds Chinese characters. Each field has an anchor, and then the characters that
// follow it; in the first field, those that precede it.
func (t tailoring) addHan(record cldr.Record) {
	for n, field := range record.Fields() {
		before := max(1-n, 0)
		characters := strings.Split(field, "")
		for i, text := range characters[1:] {
			r, _ := utf8.DecodeRuneInString(text)
			t[r] = append(t[r], movedLetter{text: text, anchor: characters[0], before: before, letters: uint16(i + 1)})
		}
	}
}

// find returns the longest moved letter that starts a text, whose first character is given, or nil.
func (t tailoring) find(first rune, text string) (longest *movedLetter) {
	candidates := t[first]
	for i := range candidates {
		if letter := &candidates[i]; strings.HasPrefix(text, letter.text) && (longest == nil || len(letter.text) > len(longest.text)) {
			longest = letter
		}
	}
	return longest
}

// addMoved weighs a moved letter as its anchor, with a mark that outweighs whatever can follow the anchor.
func (s *sorter) addMoved(key *sortKey, c *Collator, letter *movedLetter) {
	const mark = 0xff
	s.add(key, c, letter.prefix)
	lettersBefore, formsBefore := len(key.letters), len(key.forms)
	s.addText(key, c, letter.anchor)
	isLetter := len(key.letters) > lettersBefore
	switch letter.before {
	case 1:
		decrement(key.letters)
	case 2:
		decrement(key.accents)
	}
	if letter.letters > 0 {
		key.letters = binary.BigEndian.AppendUint16(append(key.letters, mark), letter.letters)
	}
	if letter.accents > 0 {
		key.accents = append(key.accents, mark, letter.accents)
	}
	if letter.letters > 0 || letter.accents > 0 || letter.forms > 0 {
		first, _ := utf8.DecodeRuneInString(letter.text)
		key.forms = key.forms[:max(formsBefore, len(key.forms)-1)]
		form := plainForm + letter.forms
		if letter.before == 3 {
			form = plainForm - 1
		}
		key.forms = c.appendForm(key.forms, form, isLetter, unicode.IsUpper(first))
	}
	s.add(key, c, letter.suffix)
}

// decrement lowers the last of some weights to the one before it.
func decrement(weights []byte) {
	last := len(weights) - 1
	weights[last]--
	if weights[last] == 0xff {
		weights[last-1]--
	}
}
