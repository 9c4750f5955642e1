package regex

import (
	"cmp"
	"math/bits"
	"slices"
	"unicode"
	"unicode/utf8"
)

// A span is the characters from lo to hi, both included.
type span struct{ lo, hi rune }

const spanBytes = 8

// normalize sorts spans and merges those that touch, in place.
func normalize(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.lo, b.lo) })
	merged := spans[:0]
	for _, s := range spans {
		if last := len(merged) - 1; last >= 0 && s.lo <= merged[last].hi+1 {
			merged[last].hi = max(merged[last].hi, s.hi)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// appendComplement appends what the normalized spans leave out.
func appendComplement(dst, spans []span) []span {
	next := rune(0)
	for _, s := range spans {
		if s.lo > next {
			dst = append(dst, span{next, s.lo - 1})
		}
		next = s.hi + 1
	}
	if next <= unicode.MaxRune {
		dst = append(dst, span{next, unicode.MaxRune})
	}
	return dst
}

// contains reports whether the normalized spans hold c.
func contains(spans []span, c rune) bool {
	lo, hi := 0, len(spans)
	for lo < hi {
		if mid := int(uint(lo+hi) / 2); spans[mid].hi < c {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo < len(spans) && spans[lo].lo <= c
}

// A charSet is a compiled class.
type charSet struct {
	ascii  [utf8.RuneSelf]bool
	wide   []span // those that reach beyond ASCII
	cost   int    // the steps that one search of wide takes
	filter filter
}

const charSetBytes = 192

func newCharSet(spans []span) *charSet {
	set := &charSet{}
	for i, s := range spans {
		for c := s.lo; c <= s.hi && c < utf8.RuneSelf; c++ {
			set.ascii[c] = true
			set.filter.add(c)
		}
		if s.hi >= utf8.RuneSelf {
			set.wide = slices.Clone(spans[i:])
			set.filter.add(s.hi)
			break
		}
	}
	set.cost = 1 + bits.Len(uint(len(set.wide)))/2
	return set
}

func (set *charSet) has(c rune) bool {
	if c < utf8.RuneSelf {
		return set.ascii[c]
	}
	return contains(set.wide, c)
}

// A filter says what may be at a position of the subject. It has a bit for each ASCII
// character, one for all other code units, and one for the end of the subject.
type filter [3]uint64

const (
	beyondASCII = utf8.RuneSelf
	atEnd       = beyondASCII + 1
)

var anything = filter{1<<64 - 1, 1<<64 - 1, 3}

// lookAt gives the filter bit for what is at pos.
func lookAt[U unit](s []U, pos int) uint {
	if uint(pos) < uint(len(s)) {
		return min(uint(s[pos]), beyondASCII)
	}
	return atEnd
}

func (f *filter) has(bit uint) bool { return f[bit/64]&(1<<(bit%64)) != 0 }

func (f *filter) set(bit uint) { f[bit/64] |= 1 << (bit % 64) }

func (f *filter) add(c rune) { f.set(min(uint(c), beyondASCII)) }

func (f filter) or(g filter) filter { return filter{f[0] | g[0], f[1] | g[1], f[2] | g[2]} }

func (f filter) overlaps(g filter) bool { return f[0]&g[0]|f[1]&g[1]|f[2]&g[2] != 0 }
