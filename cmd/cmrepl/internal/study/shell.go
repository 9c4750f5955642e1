package study

import "strings"

// scriptOnlyReads reports whether a shell script is plainly read-only: simple
// commands that only read, joined by pipes, &&, || or semicolons. Whatever would
// take a real shell to understand counts as a write.
func scriptOnlyReads(script string) bool {
	scanner := shellScanner{rest: script}
	commands := 0
	for scanner.rest != "" {
		words, plain := scanner.command()
		if !plain {
			return false
		}
		if len(words) > 0 {
			if !commandOnlyReads(words) {
				return false
			}
			commands++
		}
	}
	return commands > 0
}

// A shellScanner splits a script into commands and unquoted words. Its methods
// report plain as false on syntax that could write, or hide a command.
type shellScanner struct {
	rest string
}

const (
	blanks     = " \t\r"
	wordBreaks = blanks + "\n;|&<>()"
)

// accept consumes the first of the tokens that comes next.
func (s *shellScanner) accept(tokens ...string) bool {
	for _, token := range tokens {
		if rest, found := strings.CutPrefix(s.rest, token); found {
			s.rest = rest
			return true
		}
	}
	return false
}

// command scans one simple command and the separator after it.
func (s *shellScanner) command() (words []string, plain bool) {
	for {
		s.rest = strings.TrimLeft(s.rest, blanks)
		switch {
		case s.rest == "" || s.accept("&&", "||", "|&", "|", ";", "\n"):
			return words, true
		case s.accept("\\\n"):
		case s.accept("#"):
			_, s.rest, _ = strings.Cut(s.rest, "\n")
			return words, true
		case s.accept("2>&1", "1>&2", ">&2"):
		case s.accept("&>>", "&>", "2>>", "2>", "1>>", "1>", ">>", ">"):
			if target, plain := s.word(); !plain || target != "/dev/null" {
				return nil, false
			}
		case s.accept("<<<", "<"):
			if _, plain := s.word(); !plain {
				return nil, false
			}
		default:
			word, plain := s.word()
			if !plain {
				return nil, false
			}
			words = append(words, word)
		}
	}
}

// word scans one word and removes its quotes. There being none, as before "("
// or "&", is not plain.
func (s *shellScanner) word() (word string, plain bool) {
	s.rest = strings.TrimLeft(s.rest, blanks)
	var text strings.Builder
	var quote byte
	i := 0
	for ; i < len(s.rest) && (quote != 0 || strings.IndexByte(wordBreaks, s.rest[i]) < 0); i++ {
		switch c := s.rest[i]; {
		case c == quote && quote != 0:
			quote = 0
		case quote == '\'':
			text.WriteByte(c)
		case c == '`' || strings.HasPrefix(s.rest[i:], "$(") || quote == 0 && strings.HasPrefix(s.rest[i:], "$'"):
			return "", false
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case c == '\\' && i+1 < len(s.rest) && (quote == 0 || strings.IndexByte("$`\"\\\n", s.rest[i+1]) >= 0):
			i++
			if s.rest[i] != '\n' {
				text.WriteByte(s.rest[i])
			}
		default:
			text.WriteByte(c)
		}
	}
	s.rest = s.rest[i:]
	return text.String(), i > 0 && quote == 0
}
