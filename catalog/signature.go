package catalog

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/codemode/codemode/boundary"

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
	inSearch:  {400, schema.Room{Input: 2400, Output: 800}},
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

// effectTags end the comment of a tool that is not read-only.
var effectTags = map[boundary.Effect]string{Writes: " @writes", NeedsApproval: " @needsApproval"}

func (t *Tool) documentation(s style) string {
	tags := effectTags[t.Effect()]
	if t.declaration.Envelope != "" {
		tags = " .raw(input) gives " + t.declaration.Envelope + "." + tags
	}
	switch s {
	case inError:
		return ""
	case inListing:
		return summary(t.Description()) + tags
	}
	return schema.Brief(t.Description(), styles[s].descriptionBytes) + tags
}

// summary returns the first sentence of a description, on one line.
func summary(description string) string {
	const maxBytes, mostRead = 200, 1000
	text, _ := schema.CutSentence(clip.Shorten(strings.TrimSpace(description), mostRead))
	for i, r := range text {
		if r == '\n' && !continuesSentence(text[i+1:]) {
			text = text[:i]
			break
		}
	}
	return schema.Brief(schema.OneLine(text), maxBytes)
}

// continuesSentence reports whether a line looks like the rest of a wrapped one.
func continuesSentence(line string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(line, " \t"))
	return unicode.IsLower(first)
}
