package catalog

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/codemode/codemode/catalog/internal/schema"
	"github.com/codemode/codemode/internal/base/clip"
)

// style is a place where a signature is shown, each with its own room.
type style int

const (
	inListing style = iota
	inError
	inSearch
	inFull
	styleCount
)

var styles = [styleCount]struct {
	descriptionBytes int
	room             schema.Room
}{
	inListing: {0, schema.Room{Input: 400, Output: 240, OneLine: true}},
	inError:   {0, schema.Room{Input: 1200, Output: 240, OneLine: true}},
	inSearch:  {600, schema.Room{Input: 2400, Output: 800}},
	inFull:    {6000, schema.Room{Input: 20_000, Output: 8000}},
}

type lazyText struct {
	once sync.Once
	text string
}

// Signature returns the tool as TypeScript, with its description as JSDoc.
func (t *Tool) Signature() string { return t.signature(inFull) }

func (t *Tool) signature(s style) string {
	cached := &t.signatures[s]
	cached.once.Do(func() {
		cached.text = schema.Comment(t.documentation(s), "") +
			schema.Signature(t.Spelling(), t.declaration.Input, t.declaration.Output, styles[s].room)
	})
	return cached.text
}

func (t *Tool) documentation(s style) string {
	var tag string
	switch t.Effect() {
	case Writes:
		tag = " @writes"
	case NeedsApproval:
		tag = " @needsApproval"
	}
	if t.declaration.Envelope != "" {
		tag = " .raw(input) gives " + t.declaration.Envelope + "." + tag
	}
	switch s {
	case inError:
		return ""
	case inListing:
		return summary(t.Description()) + tag
	}
	return clip.Shorten(t.Description(), styles[s].descriptionBytes) + tag
}

// summary returns the first sentence of a description, on one line.
func summary(description string) string {
	const maxBytes = 200
	text := clip.Shorten(strings.TrimSpace(description), maxBytes)
	for i, r := range text {
		rest := text[i+1:]
		switch {
		case r == '\n' && !continuesSentence(rest):
			return schema.OneLine(text[:i])
		case r == '。':
			return schema.OneLine(text[:i] + "。")
		case strings.ContainsRune(".!?", r) && strings.IndexFunc(rest, unicode.IsSpace) == 0 && !endsInAbbreviation(text[:i]):
			return schema.OneLine(text[:i+1])
		}
	}
	return schema.OneLine(text)
}

// continuesSentence reports whether a line looks like the rest of a wrapped one.
func continuesSentence(line string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(line, " \t"))
	return unicode.IsLower(first)
}

func endsInAbbreviation(text string) bool {
	word := strings.ToLower(text[strings.LastIndexAny(text, " (")+1:])
	return word == "e.g" || word == "i.e" || word == "vs"
}
