// Package clip cuts text to a number of bytes without splitting a character.
package clip

import "unicode/utf8"

// Mark stands where text was cut.
const Mark = "…"

// First returns at most n bytes from the start of text.
func First(text string, n int) string {
	if n >= len(text) {
		return text
	}
	for n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	return text[:n]
}

// Last returns at most n bytes from the end of text.
func Last(text string, n int) string {
	from := max(len(text)-n, 0)
	for from < len(text) && !utf8.RuneStart(text[from]) {
		from++
	}
	return text[from:]
}

// Shorten keeps at most n bytes from the start of text, and marks the cut.
func Shorten(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return First(text, n) + Mark
}

// ShortenStart keeps at most n bytes from the end of text, and marks the cut.
func ShortenStart(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return Mark + Last(text, n)
}
