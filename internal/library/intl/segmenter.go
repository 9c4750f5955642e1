package intl

import (
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// Segmenter is an Intl.Segmenter. It does not change once built.
type Segmenter struct {
	locale      Locale
	granularity string
}

// NewSegmenter builds a segmenter from options, which may be nil.
func NewSegmenter(locale Locale, options Options) (*Segmenter, error) {
	r := &reader{options: options}
	r.localeMatcher()
	return &Segmenter{locale, r.choiceOr("granularity", "grapheme", "word", "sentence")}, r.err
}

// Resolved returns the entries of resolvedOptions.
func (s *Segmenter) Resolved() []Setting {
	return []Setting{{"locale", s.locale.tag}, {"granularity", s.granularity}}
}

// FindsWords reports whether the segments are words and what lies between them.
func (s *Segmenter) FindsWords() bool { return s.granularity == "word" }

// Segment is a piece of a text.
type Segment struct {
	End        int32 // in UTF-16 units
	IsWordLike bool
}

// Lookahead bounds how many characters Split reads a second time. To tell whether a
// full stop ends a sentence, uniseg looks for the next letter from each space or bracket after it.
func (s *Segmenter) Lookahead(text string) (total int) {
	if s.granularity != "sentence" {
		return 0
	}
	searches, isAfterStop := 0, false
	for _, r := range text {
		total += searches
		switch {
		case strings.ContainsRune(".\u2024\ufe52\uff0e", r):
			searches, isAfterStop = 1, true
		case r == '\n' || unicode.In(r, unicode.Ll, unicode.Lu, unicode.Lo):
			searches, isAfterStop = 0, false
		case unicode.IsDigit(r):
			isAfterStop = false
		case isAfterStop:
			searches++
		}
	}
	return total
}

// Split divides a text by the rules of Unicode's UAX #29.
func (s *Segmenter) Split(text string) ([]Segment, error) {
	next := nextGrapheme
	switch s.granularity {
	case "word":
		if strings.ContainsFunc(text, needsDictionary) {
			return nil, rangeError(`Finding words in Chinese, Japanese, Thai, Lao, Khmer or Burmese needs a dictionary, which is not included. ` +
				`Count characters with granularity "grapheme", or take runs of letters with text.match(/[\p{L}\p{M}\p{N}]+/gu)`)
		}
		next, text = uniseg.FirstWordInString, strings.Map(s.standIn, text)
	case "sentence":
		next, text = nextSentence, strings.Map(s.standIn, text)
	}
	var segments []Segment
	var end int32
	for state := -1; text != ""; {
		var piece string
		piece, text, state = next(text, state)
		for _, r := range piece {
			end += int32(utf16.RuneLen(r))
		}
		segments = append(segments, Segment{end, s.FindsWords() && isWordLike(piece)})
	}
	return segments, nil
}

func needsDictionary(r rune) bool {
	return r >= 0xe00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar) && unicode.IsLetter(r)
}

// standIn replaces a character that Node treats unlike UAX #29 by one that uniseg treats that way.
func (s *Segmenter) standIn(r rune) rune {
	switch language := s.locale.language; {
	case !s.FindsWords() && (r == ';' || r == '\u037e') && language == "el":
		return '?'
	case !s.FindsWords() && (r == ';' || r == '\u037e'):
		return ','
	case !s.FindsWords():
	case '가' <= r && r <= '힣':
		return 'ア' // joins only its own kind
	}
	return r
}

func isWordLike(piece string) bool {
	return strings.HasPrefix(piece, "__") || strings.ContainsFunc(piece, func(r rune) bool { return unicode.In(r, unicode.L, unicode.Nd, unicode.Nl) })
}

// nextSentence keeps the end of a line with its sentence, which uniseg does not always do.
func nextSentence(text string, state int) (sentence, rest string, newState int) {
	sentence, rest, state = uniseg.FirstSentenceInString(text, state)
	if after, endsLine := strings.CutPrefix(strings.TrimPrefix(rest, "\r"), "\n"); endsLine && !strings.HasSuffix(sentence, "\n") {
		return text[:len(text)-len(after)], after, -1
	}
	return sentence, rest, state
}

// nextGrapheme also keeps the conjunct consonants of India's scripts whole, a rule that is newer than uniseg.
func nextGrapheme(text string, state int) (cluster, rest string, newState int) {
	cluster, rest, _, state = uniseg.FirstGraphemeClusterInString(text, state)
	for joinsNext(cluster, rest) {
		cluster, rest, _, state = uniseg.FirstGraphemeClusterInString(rest, state)
	}
	return text[:len(text)-len(rest)], rest, state
}

func joinsNext(cluster, rest string) bool {
	const viramas = "\u094d\u09cd\u0acd\u0b4d\u0c4d\u0d4d"
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(cluster, "\u200d"))
	if last < 0x900 || !strings.ContainsRune(viramas, last) {
		return false
	}
	first, _ := utf8.DecodeRuneInString(cluster)
	next, _ := utf8.DecodeRuneInString(rest)
	// These scripts have one layout, in blocks of 128.
	isConsonant := func(r rune) bool {
		place := r - last&^0x7f
		return 0x15 <= place && place <= 0x39 || 0x58 <= place && place <= 0x5f
	}
	return isConsonant(first) && isConsonant(next)
}
