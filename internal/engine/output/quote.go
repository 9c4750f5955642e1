package output

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codemode/codemode/internal/base/clip"
)

const comma = ", "

type quotedInput struct {
	index int
	text  string
}

func (t *tally) addInput(input quotedInput) {
	if input.index >= t.last.index {
		t.last = input
	}
	if t.inputBytes < maxQuotedInputs {
		t.inputs = append(t.inputs, input)
		t.inputBytes += min(len(input.text), minQuotedInput)
	}
}

// quotedSize is the room that all the inputs which were kept would take.
func (t *tally) quotedSize() (size int) {
	for _, input := range t.inputs {
		size += len(input.text) + len(comma)
	}
	return size
}

// quote lists as many of the first inputs as fit in room, and the last one.
func (t *tally) quote(room int) string {
	slices.SortFunc(t.inputs, func(a, b quotedInput) int { return cmp.Compare(a.index, b.index) })
	parts := t.firstInputs(room)
	switch left := t.count - len(parts); {
	case len(parts) == 0:
		return fmt.Sprintf("(%d, inputs not shown)", left)
	case left > 0 && t.inputs[len(parts)-1].index < t.last.index:
		parts = append(parts, fmt.Sprintf("and %d more, ending with %s", left, abridge([]byte(t.last.text), minQuotedInput)))
	case left > 0:
		parts = append(parts, fmt.Sprintf("and %d more", left))
	}
	return strings.Join(parts, comma)
}

func (t *tally) firstInputs(room int) (parts []string) {
	const overhead = len(clip.Mark + comma)
	sizes := make([]int, len(t.inputs))
	for i, input := range t.inputs {
		sizes[i] = len(input.text) + overhead
	}
	share := max(fairShare(room, sizes...)-overhead, minQuotedInput)
	if t.quotedSize() <= room {
		share = room
	}
	for _, input := range t.inputs {
		text := abridge([]byte(input.text), share)
		room -= len(text) + len(comma)
		if room < 0 {
			break
		}
		parts = append(parts, text)
	}
	return parts
}

// abridge fits JSON in limit. It cuts long strings first, so that an id which follows a body is not lost.
func abridge(json []byte, limit int) string {
	if len(json) <= limit {
		return string(json)
	}
	var short []byte
	for i := 0; i < len(json) && len(short) <= limit; i++ {
		short = append(short, json[i])
		if json[i] == '"' {
			kept, end := scanString(json[i+1:], limit/3)
			short = append(short, json[i+1:][:kept]...)
			if kept < end {
				short = append(short, clip.Mark...)
			}
			short = append(short, '"')
			i += end + 1
		}
	}
	return clip.Shorten(string(short), limit)
}

// scanString takes what follows an opening quote. It returns how many bytes of whole characters
// fit in limit, and where the string ends.
func scanString(text []byte, limit int) (kept, end int) {
	for end < len(text) && text[end] != '"' {
		_, size := utf8.DecodeRune(text[end:])
		if text[end] == '\\' {
			size = 2
		}
		end = min(end+size, len(text))
		if end <= limit {
			kept = end
		}
	}
	return kept, end
}
