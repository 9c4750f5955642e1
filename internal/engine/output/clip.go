package output

import (
	"fmt"
	"slices"
	"strings"

	"github.com/codemode/codemode/internal/base/clip"
)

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

// clipEnds returns text if it fits in limit. Otherwise it returns a notice, the start
// and the end, with separator between them.
func clipEnds(text string, limit int, separator string) string {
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
	start, end := clip.First(text, head), clip.Last(text, tail)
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
