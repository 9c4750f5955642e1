package schema

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/codemode/codemode/internal/base/clip"
)

// Said is a set of sentences that the reader has already been shown.
type Said map[string]bool

// add reports whether text is new. A line of a list or of code always is.
func (said Said) add(text string) bool {
	isNew := !said[text]
	said[text] = isSentence(text)
	return isNew
}

// Brief returns about maxBytes of a description, with each sentence once and without its
// links, which a script cannot follow.
func Brief(description string, maxBytes int) string {
	const roomForLinks = 2000
	said := Said{}
	var brief strings.Builder
	room := maxBytes
	for line := range strings.Lines(unwrap(clip.Shorten(description, maxBytes+roomForLinks))) {
		for rest := line; rest != ""; {
			var sentence string
			sentence, rest = CutSentence(rest)
			sentence = withoutLinks(OneLine(sentence))
			switch {
			case sentence == "" || !said.add(sentence):
				continue
			case len(sentence) > room && room < maxBytes/2:
				return strings.TrimSpace(brief.String())
			case len(sentence) > room:
				return brief.String() + clip.Shorten(sentence, room)
			}
			brief.WriteString(sentence + " ")
			room -= len(sentence)
		}
		brief.WriteString("\n")
	}
	return strings.TrimSpace(brief.String())
}

// unwrap joins the lines of a paragraph that has been wrapped.
func unwrap(text string) string {
	const shortestWrapped = 60
	var joined strings.Builder
	previous := ""
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		first, _ := utf8.DecodeRuneInString(line)
		opensPhrase := strings.HasPrefix(line, `"[`) || first == '(' || unicode.IsLetter(first) && len(previous) >= shortestWrapped
		continues := unicode.IsLower(first) && !isAddress(line) || opensPhrase || first == '[' && strings.Contains(line, "](")
		if previous != "" && !isSentence(previous) && continues {
			joined.WriteString(" " + line)
		} else {
			joined.WriteString("\n" + line)
		}
		previous = line
	}
	return strings.TrimSpace(joined.String())
}

// closers may follow the mark that ends a sentence.
const closers = `"')*_`

// CutSentence splits text after its first sentence.
func CutSentence(text string) (sentence, rest string) {
	for i, r := range text {
		if r == '。' {
			return text[:i+len("。")], text[i+len("。"):]
		}
		if r != '.' && r != '!' && r != '?' {
			continue
		}
		rest = strings.TrimLeft(text[i+1:], closers)
		if rest != "" && unicode.IsSpace(rune(rest[0])) && !endsInAbbreviation(text[:i]) {
			return text[:len(text)-len(rest)], rest
		}
	}
	return text, ""
}

func endsInAbbreviation(text string) bool {
	word := strings.ToLower(text[strings.LastIndexAny(text, " (")+1:])
	return word == "e.g" || word == "i.e" || word == "vs"
}

func isSentence(text string) bool {
	text = strings.TrimRight(text, closers)
	return strings.HasSuffix(text, "。") || strings.Contains(text, " ") && strings.TrimRight(text, ".!?") != text
}

// withoutLinks keeps the words of a sentence's links, and drops one that only points elsewhere.
func withoutLinks(sentence string) string {
	plain := withoutMarkdownLinks(sentence)
	words := strings.Fields(plain)
	if plain == sentence && !slices.ContainsFunc(words, isAddress) {
		return sentence
	}
	lower := strings.ToLower(strings.Join(slices.DeleteFunc(slices.Clone(words), isAddress), " "))
	opening := strings.Join(strings.FieldsFunc(lower, func(r rune) bool { return !unicode.IsLetter(r) }), " ") + " "
	switch {
	case opening == " " || slices.ContainsFunc(pointers, func(p string) bool { return strings.HasPrefix(opening, p+" ") }):
		return ""
	case slices.ContainsFunc(exampleMarks, func(mark string) bool { return strings.Contains(lower, mark) }):
		return plain
	}
	for i, word := range words {
		if isAddress(word) {
			words[i] = hostOnly(word)
		}
	}
	return strings.Join(words, " ")
}

var (
	pointers = []string{
		"see", "also see", "please see", "for more", "for details", "for information", "for further", "to learn", "learn more",
		"read more", "more info", "more information", "more details", "refer to", "docs", "documentation", "reference", "api docs", "api reference",
	}
	// exampleMarks say that an address is a value, and so must be kept.
	exampleMarks = []string{"e.g", "example", "such as", "like", "format", "default", "must"}
)

func withoutMarkdownLinks(text string) string {
	var plain strings.Builder
	for {
		before, after, _ := strings.Cut(text, "](")
		start, end := strings.LastIndexByte(before, '['), strings.IndexByte(after, ')')
		if start < 0 || end < 0 || !strings.ContainsAny(after[:end], "/#") { // the last could be a pattern, [a-z](b)
			return plain.String() + text
		}
		plain.WriteString(before[:start] + before[start+1:])
		text = after[end+1:]
	}
}

// isAddress reports whether word is a web address that is not quoted as a value.
func isAddress(word string) bool {
	word = strings.TrimLeft(word, "(<")
	return len(word) > len("https://.") && (strings.HasPrefix(word, "https://") || strings.HasPrefix(word, "http://"))
}

// hostOnly shortens an address to its host, and keeps the punctuation around it.
func hostOnly(word string) string {
	start, address, _ := strings.Cut(word, "://")
	bare := strings.TrimRight(address, ".,;:)>")
	host, _, _ := strings.Cut(bare, "/")
	return start[:strings.Index(start, "http")] + host + address[len(bare):]
}
