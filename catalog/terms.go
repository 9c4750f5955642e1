package catalog

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// terms splits text into the words that search compares: listPullRequests and
// "list the pull request" give the same ones.
func terms(text string) []string {
	var found []string
	letters := []rune(norm.NFC.String(text))
	start := 0
	for i := 0; i <= len(letters); i++ {
		inWord := i < len(letters) && isWordRune(letters[i])
		if i > start && (!inWord || startsWord(letters, i)) {
			if word := foldCase(string(letters[start:i])); !isStopWord(word) {
				found = append(found, stem(word))
			}
			start = i
		}
		if !inWord {
			start = i + 1
		}
	}
	return found
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// startsWord reports whether a word begins at i, though no separator comes before it.
func startsWord(letters []rune, i int) bool {
	previous, r := letters[i-1], letters[i]
	if isUnspaced(previous) || isUnspaced(r) {
		return true
	}
	if !unicode.IsUpper(r) || !unicode.IsUpper(previous) {
		return unicode.IsUpper(r)
	}
	// The K of SSHKey, but not the L of URLs.
	lowerAt := func(j int) bool { return j < len(letters) && unicode.IsLower(letters[j]) }
	return lowerAt(i+1) && (letters[i+1] != 's' || lowerAt(i+2))
}

// isUnspaced reports whether r is from a script that puts no spaces between words.
func isUnspaced(r rune) bool {
	return r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func foldCase(word string) string {
	if len(word) == utf8.RuneCountInString(word) {
		return strings.ToLower(word)
	}
	return cases.Fold().String(word)
}

func isStopWord(word string) bool {
	switch word {
	case "a", "an", "the", "of", "for", "to", "in", "on", "at", "by", "from", "with", "into", "and", "or", "as",
		"is", "are", "be", "been", "has", "have", "do", "does", "can", "i", "it", "its", "s", "that", "this",
		"how", "what", "which", "who", "please", "some", "someone", "about", "details", "want", "need":
		return true
	}
	return false
}

// stem strips the endings of English plurals and verbs. The result need not be a
// word, only the same for create, creates, created and creating.
func stem(word string) string {
	const shortest = 3
	cut := func(suffix string) bool {
		base, ok := strings.CutSuffix(word, suffix)
		ok = ok && (len(base) >= shortest || suffix == "s" && len(base) == 2)
		if ok {
			word = base
		}
		return ok
	}
	if !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us") {
		cut("s")
	}
	if cut("ing") || cut("ed") {
		if last := len(word) - 1; last >= shortest && word[last] == word[last-1] && strings.Contains("bgmnprt", word[last:]) {
			word = word[:last] // starred
		}
	} else {
		cut("e")
	}
	if cut("y") {
		word += "i"
	}
	return word
}

// relatedWords are what people and APIs use for the same thing, in any domain.
var relatedWords = [...]string{
	"get fetch read retrieve show view lookup",
	"list show all enumerate browse",
	"create add new make open post",
	"update edit change modify set rename",
	"delete remove erase destroy",
	"search find query",
	"start run trigger execute dispatch invoke launch",
	"stop cancel abort",
	"my me authenticated current",
}

// relatedTerms returns the terms that may stand for term.
func relatedTerms(term string) []string {
	var related []string
	for _, words := range relatedWords {
		if !strings.Contains(words, term) {
			continue
		}
		if group := terms(words); slices.Contains(group, term) {
			related = append(related, group...)
		}
	}
	return related
}

// impliedTerms returns the verbs that a query leaves out when it uses a noun as one:
// to "comment on an issue" is to create a comment.
func impliedTerms(query string) []string {
	words := strings.Fields(strings.ToLower(query))
	if len(words) < 3 || !slices.Contains([]string{"a", "an", "the", "on"}, words[1]) || relatedTerms(stem(words[0])) != nil {
		return nil
	}
	return terms("create add set update")
}
