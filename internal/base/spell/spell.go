// Package spell finds the names that a mistyped one may have meant. It is not API.
package spell

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

const (
	maxSuggestions = 3
	maxLength      = 96 // bytes; nobody retypes a longer name by hand
	maxEdits       = 3

	// MaxCandidates is how many candidates Closest looks at.
	MaxCandidates = 20_000
	// StepsPerCandidate is what a metered caller should pay for each candidate.
	StepsPerCandidate = 40
)

// Closest returns up to three candidates near word, best first and otherwise in
// the order given. Case and separators do not count, so get_user is near getUser.
// The word itself is never returned.
func Closest(word string, candidates []string) []string {
	if len(word) > maxLength {
		return nil
	}
	var wordBuffer, buffer [maxLength]rune
	target := fold(wordBuffer[:0], word)
	if len(target) == 0 {
		return nil
	}
	limit := min(len(target)/3, maxEdits)
	type match struct {
		name  string
		edits int
	}
	var best []match
	for _, name := range candidates[:min(len(candidates), MaxCandidates)] {
		if name == word || len(name) > maxLength {
			continue
		}
		m := match{name, distance(target, fold(buffer[:0], name), limit)}
		if m.edits > limit || slices.Contains(best, m) {
			continue
		}
		best = append(best, m)
		slices.SortStableFunc(best, func(a, b match) int { return cmp.Compare(a.edits, b.edits) })
		best = best[:min(len(best), maxSuggestions)]
	}
	var names []string
	for _, m := range best {
		if m.edits <= best[0].edits+1 {
			names = append(names, m.name)
		}
	}
	return names
}

func fold(into []rune, name string) []rune {
	for _, r := range name {
		if !strings.ContainsRune("_-/. ", r) {
			into = append(into, unicode.ToLower(r))
		}
	}
	return into
}

// distance counts the insertions, deletions, replacements and swaps of
// neighbours that turn a into b, or returns more than limit. Only the band of the
// table within limit of its diagonal can matter.
func distance(a, b []rune, limit int) int {
	tooFar := limit + 1
	if len(a)-len(b) > limit || len(b)-len(a) > limit {
		return tooFar
	}
	var rows [3][maxLength + 2]uint8
	older, previous, row := &rows[0], &rows[1], &rows[2]
	for j := range len(b) + 1 {
		previous[j] = uint8(j)
	}
	for i := 1; i <= len(a); i++ {
		first, last := max(1, i-limit), min(len(b), i+limit)
		row[first-1], row[last+1] = uint8(min(i, tooFar)), uint8(tooFar)
		least := row[first-1]
		for j := first; j <= last; j++ {
			edits := previous[j-1]
			if a[i-1] != b[j-1] {
				edits = min(edits, previous[j], row[j-1]) + 1
				if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
					edits = min(edits, older[j-2]+1)
				}
			}
			row[j], least = edits, min(least, edits)
		}
		if int(least) > limit {
			return tooFar
		}
		older, previous, row = previous, row, older
	}
	return int(previous[len(b)])
}

// DidYouMean is the sentence that offers the names.
func DidYouMean(names ...string) string { return "Did you mean " + strings.Join(names, " or ") + "?" }
