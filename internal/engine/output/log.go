package output

import (
	"fmt"
	"strings"

	"github.com/codemode/codemode/internal/base/clip"
)

const (
	// maxWholeOutput bounds the output that is kept for the host when the model's is clipped.
	maxWholeOutput = 16 << 20
	logEndSize     = maxWholeOutput / 2

	// entryEnd follows each entry of a log, which may itself hold line breaks. No UTF-8 text has this byte.
	entryEnd = "\xff"
)

// Log keeps the start and the end of what a script logs, however much that is.
type Log struct {
	head []byte
	ring []byte // made when head is full
	size int    // of all that was written
}

// Add adds a line.
func (b *Log) Add(entry string) {
	b.write(entry)
	b.write(entryEnd)
}

func (b *Log) write(text string) {
	n := min(len(text), logEndSize-len(b.head))
	b.head = append(b.head, text[:n]...)
	for b.size += n; n < len(text); b.size += n {
		if b.ring == nil {
			b.ring = make([]byte, logEndSize)
		}
		text = text[n:]
		n = copy(b.ring[b.size%logEndSize:], text)
	}
}

// text returns the entries, each followed by entryEnd.
func (b *Log) text() string {
	if b.size <= maxWholeOutput {
		return string(b.head) + string(b.ring[:b.size-len(b.head)])
	}
	oldest := b.size % logEndSize
	tail := string(b.ring[oldest:]) + string(b.ring[:oldest])
	gap := fmt.Sprintf("%s[%d bytes of logs were dropped here]%[1]s", entryEnd, b.size-maxWholeOutput)
	return clip.First(string(b.head), logEndSize-1) + gap + clip.Last(tail, logEndSize)
}

// clipEntries splits the text of a Log of the given size, clipped to limit.
func clipEntries(text string, size, limit int) []string {
	if text == "" {
		return nil
	}
	text = strings.TrimSuffix(text, entryEnd)
	if len(text) > limit || weigh(text) > limit {
		text = keepEnds(text, size, limit, entryEnd)
	}
	return strings.Split(text, entryEnd)
}

// Empty reports whether nothing was logged.
func (b *Log) Empty() bool { return b.size == 0 }

// Memory returns the bytes that the log takes.
func (b *Log) Memory() int { return cap(b.head) + cap(b.ring) }
