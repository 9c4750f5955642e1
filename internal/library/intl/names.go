package intl

import (
	_ "embed"
	"strings"
	"sync"
)

//go:generate sh -c "node names.js > names.txt"
//go:embed names.txt
var namesText string

// names maps a currency code, or a unit and a width, to the rest of its line.
var names = sync.OnceValue(func() map[string][]string {
	rows := make(map[string][]string)
	for line := range strings.Lines(namesText) {
		if columns := strings.Split(strings.TrimRight(line, "\r\n"), "|"); !strings.HasPrefix(line, "#") {
			rows[columns[0]] = columns[1:]
		}
	}
	return rows
})

type plural struct{ one, other string }

func (p plural) pick(isOne bool) string {
	if isOne {
		return p.one
	}
	return p.other
}

type currency struct {
	code, symbol, narrowSymbol string
	digits                     int
	name                       plural
}

// findCurrency describes a currency. An unknown code stands for itself.
func findCurrency(code string) currency {
	if row := names()[code]; row != nil {
		return currency{code, row[1], row[2], int(row[0][0] - '0'), plural{row[3], row[4]}}
	}
	return currency{code, code, code, 2, plural{code, code}}
}

// findUnit returns the text that follows a number of a unit, or of one unit per another.
func findUnit(id, width string) (suffix plural, ok bool) {
	if row := names()[id+" "+width]; row != nil {
		return plural{row[0], row[1]}, true
	}
	numerator, denominator, _ := strings.Cut(id, "-per-")
	top, bottom := names()[numerator+" "+width], names()[denominator+" "+width]
	if len(top) < 3 || len(bottom) < 3 || numerator == "percent" {
		return plural{}, false
	}
	return plural{top[0] + bottom[2], top[1] + bottom[2]}, true
}
