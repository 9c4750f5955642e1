package files

import (
	"cmp"
	"context"
	"math"
	"strings"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/internal/library/regex"
)

// maxMatchBytes bounds the lines in one reply, which context can multiply.
const maxMatchBytes = 32 << 20

type grepInput struct {
	Pattern    string `json:"pattern" jsonschema:"The source of a JavaScript regular expression, tried on each line."`
	Path       string `json:"path,omitempty" jsonschema:"A file or a directory; the root by default."`
	Glob       string `json:"glob,omitempty" jsonschema:"Only files like this. Without a slash, as in \"*.go\", at any depth."`
	IgnoreCase bool   `json:"ignoreCase,omitempty"`
	Context    int    `json:"context,omitempty" jsonschema:"How many lines to give before and after each match."`
	Limit      *int   `json:"limit,omitempty" jsonschema:"The most matches to give; all by default."`
}

type grepOutput struct {
	Matches []match `json:"matches"`
}

type match struct {
	Path   string   `json:"path"`
	Line   int      `json:"line"`
	Text   string   `json:"text"`
	Before []string `json:"before,omitzero"`
	After  []string `json:"after,omitzero"`
}

func (d *Dir) grep(ctx context.Context, in grepInput) (out grepOutput, err error) {
	if err := cmp.Or(notNegative("context", &in.Context), notNegative("limit", in.Limit)); err != nil {
		return out, err
	}
	defer recoverStop(&err)
	s, err := newSearch(ctx, in)
	if err != nil {
		return out, err
	}
	paths, named, err := d.filesToSearch(ctx, in)
	if err != nil {
		return out, err
	}
	for i := 0; i < len(paths) && len(s.matches) < s.limit; i++ {
		text, binary, err := d.load(paths[i])
		switch {
		case binary && named:
			err = notText(paths[i])
		case binary:
			err = nil
		case err == nil:
			err = s.scan(paths[i], text)
		}
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return out, err
		}
	}
	return grepOutput{s.matches}, nil
}

// filesToSearch also reports whether the script named the one file itself.
func (d *Dir) filesToSearch(ctx context.Context, in grepInput) (paths []string, named bool, err error) {
	path, info, err := d.locate(in.Path)
	if err != nil {
		return nil, false, err
	}
	if !info.IsDir() {
		return []string{path}, true, mustBeRegular(path, info)
	}
	glob := cmp.Or(in.Glob, anyDepth)
	if !strings.Contains(glob, "/") && !strings.HasPrefix(glob, "!") {
		glob = anyDepth + "/" + glob
	}
	paths, err = d.find(ctx, path, glob)
	return paths, false, err
}

type search struct {
	allowance      *allowance
	program        *regex.Program
	matcher        *regex.Matcher
	context, limit int
	matches        []match
	bytes          int
}

func newSearch(ctx context.Context, in grepInput) (*search, error) {
	s := &search{allowance: newAllowance(ctx), context: in.Context, limit: math.MaxInt}
	if in.Limit != nil {
		s.limit = *in.Limit
	}
	var flags string
	if in.IgnoreCase {
		flags = "i"
	}
	var err error
	s.program, err = regex.CompileUnflagged(in.Pattern, flags, s.allowance)
	if err != nil {
		return nil, catalog.Failf("the pattern is not a JavaScript regular expression: %v", err)
	}
	s.matcher = regex.NewMatcher(s.allowance)
	return s, nil
}

func (s *search) scan(path, text string) error {
	s.allowance.grant(len(text))
	number, start := 0, 0
	for line := range strings.Lines(text) {
		number++
		if s.matcher.MatchString(s.program, strings.TrimSuffix(line, "\n")) {
			m := match{Path: path, Line: number, Text: s.keep(line)}
			if s.context > 0 {
				m.Before = s.keepAll(lastLines(text[:start], s.context))
				after := text[start+len(line):]
				m.After = s.keepAll(after[:lineStart(after, s.context)])
			}
			s.matches = append(s.matches, m)
			switch {
			case len(s.matches) > maxResults:
				return tooMany("matches", "narrow the search or pass a limit")
			case s.bytes > maxMatchBytes:
				return catalog.Failf("the matching lines come to more than 32 MiB; narrow the search or pass a limit")
			case len(s.matches) == s.limit:
				return nil
			}
		}
		start += len(line)
	}
	return nil
}

// keep copies a line, so that the match does not hold on to its whole file.
func (s *search) keep(line string) string {
	const headerBytes = 16
	s.bytes += headerBytes + len(line)
	return strings.Clone(strings.TrimSuffix(line, "\n"))
}

func (s *search) keepAll(text string) []string {
	lines := []string{}
	for line := range strings.Lines(text) {
		lines = append(lines, s.keep(line))
		if s.bytes > maxMatchBytes {
			break
		}
	}
	return lines
}

// lastLines returns the last count lines of text, which is empty or ends a line.
func lastLines(text string, count int) string {
	start := len(text)
	for ; count > 0 && start > 0; count-- {
		start = strings.LastIndexByte(text[:start-1], '\n') + 1
	}
	return text[start:]
}
