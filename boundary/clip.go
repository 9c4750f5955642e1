package boundary

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// firstBytes returns at most n bytes from the start of text, cut between characters.
func firstBytes(text string, n int) string {
	if n >= len(text) {
		return text
	}
	for n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	return text[:n]
}

// lastBytes is firstBytes for the end.
func lastBytes(text string, n int) string {
	from := max(len(text)-n, 0)
	for from < len(text) && !utf8.RuneStart(text[from]) {
		from++
	}
	return text[from:]
}

// shorten keeps the start of a piece of a message.
func shorten(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return firstBytes(text, n) + "…"
}

// weight is what a byte takes of the output limit. A control character reaches
// the model as an escape such as \u0001.
func weight(c byte) int {
	if c < ' ' && c != '\n' && c != '\t' && c != '\r' {
		return len(`\u0001`)
	}
	return 1
}

func weigh(text string) (total int) {
	for i := range len(text) {
		total += weight(text[i])
	}
	return total
}

// clip returns text if it fits in limit. Otherwise it returns a notice, the start
// and the end, with separator between them.
func clip(text string, limit int, separator string) string {
	if len(text) <= limit && weigh(text) <= limit {
		return text
	}
	return keepEnds(text, len(text), limit, separator)
}

// keepEnds clips text, which stands for size bytes.
func keepEnds(text string, size, limit int, separator string) string {
	notice, gap := fmt.Sprintf("[clipped from %d bytes]%s", size, separator), separator+"…"+separator
	half := (limit - len(notice) - len(gap)) / 2
	head, tail := 0, 0
	for room := half; head < len(text) && room >= weight(text[head]); head++ {
		room -= weight(text[head])
	}
	for room := half; head+tail < len(text) && room >= weight(text[len(text)-1-tail]); tail++ {
		room -= weight(text[len(text)-1-tail])
	}
	// Half a line misleads, so one is left out where that loses little.
	start, end := firstBytes(text, head), lastBytes(text, tail)
	if i := strings.LastIndex(start, separator); i > len(start)*7/8 {
		start = start[:i]
	}
	if i := strings.Index(end, separator); i >= 0 && i < len(end)/8 {
		end = end[i+len(separator):]
	}
	return notice + start + gap + end
}

// fairShare returns the most that any one of several texts may take so that all
// fit in limit: what a short one does not need goes to the longer ones.
func fairShare(limit int, sizes ...int) int {
	slices.Sort(sizes)
	share := limit
	for i, size := range sizes {
		share = limit / (len(sizes) - i)
		if size > share {
			break
		}
		limit -= size
	}
	return share
}
