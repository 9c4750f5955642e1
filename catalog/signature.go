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
	cached.once.Do(func() { cached.text = t.writeSignature(s, nil) })
	return cached.text
}

// writeSignature leaves out of its comments the sentences in said, which may be nil.
func (t *Tool) writeSignature(s style, said schema.Said) string {
	return schema.Comment(t.documentation(s, said), "") +
		schema.Signature(t.Spelling(), t.declaration.Input, t.declaration.Output, styles[s].room, said)
}

// line is the tool in brief, for choosing among several.
func (t *Tool) line() string {
	const keyBytes, summaryBytes = 48, 100
	line := t.Spelling() + "(" + t.declaration.Input.Keys(keyBytes) + ")"
	if comment := clip.Shorten(summary(t.Description()), summaryBytes) + t.effectTag(); comment != "" {
		return line + " // " + strings.TrimSpace(comment)
	}
	return line
}

func (t *Tool) effectTag() string {
	switch t.Effect() {
	case Writes:
		return " @writes"
	case NeedsApproval:
		return " @needsApproval"
	}
	return ""
}

func (t *Tool) documentation(s style, said schema.Said) string {
	tags := t.effectTag()
	if t.declaration.Envelope != "" {
		tags = " .raw(input) gives " + t.declaration.Envelope + "." + tags
	}
	switch s {
	case inError:
		return ""
	case inListing:
		return summary(t.Description()) + tags
	}
	if said == nil {
		said = schema.Said{}
	}
	return said.Brief(t.Description(), styles[s].descriptionBytes) + tags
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
	return schema.Said{}.Brief(schema.OneLine(text), maxBytes)
}

// continuesSentence reports whether a line looks like the rest of a wrapped one.
func continuesSentence(line string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(line, " \t"))
	return unicode.IsLower(first)
}
