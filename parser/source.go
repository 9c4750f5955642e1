package parser

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	byteOrderMark = "\uFEFF"
	fence         = "```"
	tildeFence    = "~~~"
)

// Locate returns the line and the column, in characters, of pos. Both start at 1.
func Locate(source string, pos Pos) (line, column int) {
	before := strings.TrimPrefix(source[:min(max(int(pos), 0), len(source))], byteOrderMark)
	line = 1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
	return line, 1 + utf8.RuneCountInString(before[lineStart(before):])
}

// lineStart returns the offset of the last line of text.
func lineStart(text string) int { return strings.LastIndexAny(text, "\r\n") + 1 }

// firstLine returns text up to its first line break.
func firstLine(text string) string {
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		return text[:end]
	}
	return text
}

// findCode returns the part of source inside any BOM, Markdown fence and shebang.
func findCode(source string) (Span, *Error) {
	if err := checkEncoding(source); err != nil {
		return Span{}, err
	}
	code := strings.TrimLeftFunc(strings.TrimPrefix(source, byteOrderMark), isBlank)
	end := len(source)
	if marker := openingFence(code); marker != "" {
		info := strings.TrimLeft(code, marker)
		if language := fenceLanguage(firstLine(info)); language != "" {
			return Span{}, notJavaScript(Pos(end-len(code)), language)
		}
		code = skipFenceInfo(info)
		if trimmed := strings.TrimRightFunc(code, isBlank); strings.HasSuffix(trimmed, marker) {
			inside := trimClosingFence(trimmed, marker)
			end -= len(code) - len(inside)
			code = inside
		}
		code = strings.TrimLeftFunc(code, isBlank)
	}
	if strings.HasPrefix(code, "#!") {
		code = code[len(firstLine(code)):]
	}
	return Span{Pos(end - len(code)), Pos(end)}, nil
}

func isBlank(r rune) bool { return r == ' ' || '\t' <= r && r <= '\r' }

// openingFence returns the fence that code starts with, if any. Tildes are operators
// too, so they count only if they also end the code.
func openingFence(code string) string {
	switch {
	case strings.HasPrefix(code, fence):
		return fence
	case strings.HasPrefix(code, tildeFence) && strings.HasSuffix(strings.TrimRightFunc(code, isBlank), "\n"+tildeFence):
		return tildeFence
	}
	return ""
}

// fenceLanguage tells what other language the opening fence names. Such code may well
// parse, as `ls -la` does.
func fenceLanguage(info string) string {
	switch strings.ToLower(strings.TrimSpace(info)) {
	case "python", "python3", "py":
		return python
	case "bash", "sh", "shell", "zsh", "console":
		return shell
	case "sql":
		return sql
	}
	return ""
}

// skipFenceInfo drops the name of the language that follows an opening fence.
func skipFenceInfo(code string) string {
	line := firstLine(code)
	words := strings.Fields(strings.ToLower(line))
	if len(words) == 0 {
		return code
	}
	switch words[0] {
	case "js", "javascript", "ts", "typescript":
		// Attributes such as title="a.js" may follow, but so may the code itself.
		if len(words) > 1 && (line == code || !strings.Contains(words[1], `="`)) {
			return strings.TrimLeftFunc(strings.TrimLeftFunc(code, isBlank), unicode.IsLetter)
		}
	default:
		if line == code || len(words) > 1 || strings.ContainsAny(line, "(;=[{") {
			return code
		}
	}
	return code[len(line):]
}

// trimClosingFence leaves a backtick that ends a template on the fence's line.
func trimClosingFence(code, marker string) string {
	if start := lineStart(code); strings.Trim(code[start:], marker+" \t") == "" {
		return code[:start]
	}
	return strings.TrimSuffix(code, marker)
}

func checkEncoding(source string) *Error {
	switch {
	case len(source) > MaxSourceBytes:
		return errorAt(0, "the script is larger than the limit of 1 MiB (%d bytes)", MaxSourceBytes).
			suggest("Fetch large data with a tool instead of writing it into the script.")
	case looksWide(source):
		return errorAt(0, "the script is encoded as UTF-16 or UTF-32; save it as UTF-8")
	case utf8.ValidString(source):
		return nil
	}
	offset := 0
	for {
		r, size := utf8.DecodeRuneInString(source[offset:])
		if r == utf8.RuneError && size == 1 {
			return errorAt(Pos(offset), "the script is not valid UTF-8 (byte 0x%02X); save it as UTF-8", source[offset])
		}
		offset += size
	}
}

// looksWide reports a byte order mark that is not UTF-8's, or a zero byte in the first character.
func looksWide(source string) bool {
	return strings.HasPrefix(source, "\xFF\xFE") || strings.HasPrefix(source, "\xFE\xFF") ||
		strings.Contains(source[:min(len(source), 2)], "\x00")
}
