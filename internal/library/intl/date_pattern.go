package intl

import "strings"

// dateField is a kind of field, in the order in which skeletons list them.
type dateField uint8

const (
	fieldEra dateField = iota
	fieldYear
	fieldMonth
	fieldWeekday
	fieldDay
	fieldPeriod
	fieldHour
	fieldMinute
	fieldSecond
	fieldFraction
	fieldZone
	fieldCount // also stands for text that is no field
)

// fieldTypes names each field's part.
var fieldTypes = [fieldCount]string{"era", "year", "month", "weekday", "day", "dayPeriod", "hour", "minute", "second", "fractionalSecond", "timeZoneName"}

// symbol is a letter of a CLDR pattern, repeated: MMM is a month's short name.
type symbol struct{ letter, width uint8 }

func (s symbol) field() dateField {
	switch s.letter {
	case 'G':
		return fieldEra
	case 'y', 'Y':
		return fieldYear
	case 'M', 'L':
		return fieldMonth
	case 'E', 'c', 'e':
		return fieldWeekday
	case 'd':
		return fieldDay
	case 'a', 'b', 'B':
		return fieldPeriod
	case 'h', 'H', 'k', 'K':
		return fieldHour
	case 'm':
		return fieldMinute
	case 's':
		return fieldSecond
	case 'S':
		return fieldFraction
	case 'z', 'v', 'O', 'Z':
		return fieldZone
	}
	return fieldCount
}

func (s symbol) isShown() bool { return s.width > 0 }

func (s symbol) isNumeric() bool {
	switch s.field() {
	case fieldEra, fieldWeekday, fieldPeriod, fieldZone:
		return false
	case fieldMonth:
		return s.width < 3
	}
	return true
}

func (s symbol) isTwelveHour() bool { return s.letter == 'h' || s.letter == 'K' }

// token is a symbol, or else text.
type token struct {
	symbol
	text string
}

// datePattern is a pattern such as "d 'de' MMMM", read.
type datePattern []token

// parseDatePattern reads a pattern. The placeholders {0} and {1} stand for the pieces given.
func parseDatePattern(text string, pieces ...datePattern) datePattern {
	p := make(datePattern, 0, min(len(text), 12))
	for text != "" {
		size := 1
		switch c := text[0]; {
		case isLetter(c):
			for size < len(text) && text[size] == c {
				size++
			}
			p = append(p, token{symbol: symbol{c, uint8(size)}})
		case c == '{':
			p, size = append(p, pieces[text[1]-'0']...), len("{0}")
		case c == '\'':
			var quoted string
			quoted, size = unquote(text)
			p = append(p, token{text: quoted})
		default:
			for size < len(text) && !isLetter(text[size]) && text[size] != '{' && text[size] != '\'' {
				size++
			}
			p = append(p, token{text: text[:size]})
		}
		text = text[size:]
	}
	return p
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// unquote reads the quoted text that starts a pattern. Two quotes stand for one, inside it or alone.
func unquote(pattern string) (text string, size int) {
	if strings.HasPrefix(pattern, "''") {
		return "'", 2
	}
	for {
		piece, rest, _ := strings.Cut(pattern[size+1:], "'")
		text, size = text+piece, len(pattern)-len(rest)
		if !strings.HasPrefix(rest, "'") {
			return text, size
		}
		text += "'"
	}
}

// withHourLetter changes the pattern's hours to another cycle.
func (p datePattern) withHourLetter(letter uint8) datePattern {
	for i := range p {
		if p[i].field() == fieldHour {
			p[i].letter = letter
		}
	}
	return p
}

// skeleton says which fields are shown and how wide, but not in what order.
type skeleton [fieldCount]symbol

func (p datePattern) skeleton() (s skeleton) {
	for _, t := range p {
		if field := t.field(); field < fieldCount {
			s[field] = t.symbol
		}
	}
	return s
}

// fieldSet has a bit for each dateField.
type fieldSet uint16

const (
	dateFields fieldSet = 1<<fieldPeriod - 1
	timeFields fieldSet = 1<<fieldCount - 1 - dateFields
)

func (set fieldSet) has(field dateField) bool { return set>>field&1 == 1 }

func (s *skeleton) fields() (set fieldSet) {
	for field, symbol := range s {
		if symbol.isShown() {
			set |= 1 << field
		}
	}
	return set
}

// only drops the fields outside a set.
func (s skeleton) only(set fieldSet) skeleton {
	for field := range fieldCount {
		if !set.has(field) {
			s[field] = symbol{}
		}
	}
	return s
}
