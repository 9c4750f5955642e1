package files

import (
	"path"
	"slices"
	"strings"

	"github.com/codemode/codemode/catalog"
)

const (
	maxPatternBytes = 4096
	maxAlternatives = 256
	anyDepth        = "**"
	// gitName is a directory, or in a worktree or a submodule, a file.
	gitName = ".git"
)

// segment is what is left of a glob to match, from one part of a path on.
type segment struct {
	pattern string
	next    *segment // nil after the file's name
}

// position is how far each alternative of a glob has got in a directory.
type position []*segment

// compileGlob returns the position at which a glob starts.
func compileGlob(glob string) (position, error) {
	if len(glob) > maxPatternBytes {
		return nil, catalog.Failf("the glob is longer than %d bytes", maxPatternBytes)
	}
	alternatives, err := expandBraces(glob)
	if err != nil {
		return nil, err
	}
	var start position
	for _, alternative := range alternatives {
		first, err := compileSegments(alternative)
		if err != nil {
			return nil, err
		}
		start = start.with(first)
	}
	return start, nil
}

func compileSegments(glob string) (*segment, error) {
	switch {
	case glob == "" || strings.HasSuffix(glob, "/"):
		return nil, catalog.Failf(`the glob %q names no file; try %q, or use list for directories`, glob, glob+"**")
	case strings.HasPrefix(glob, "!"):
		return nil, catalog.Failf("the glob %q is negated, which is not supported; filter the result instead", glob)
	case path.IsAbs(glob) || slices.Contains(strings.Split(glob, "/"), ".."):
		return nil, catalog.Failf("the glob %q reaches outside the root or the given path", glob)
	}
	var first *segment
	for _, part := range slices.Backward(strings.Split(path.Clean(glob), "/")) {
		part = strings.ReplaceAll(part, "[!", "[^")
		if _, err := path.Match(part, ""); err != nil {
			return nil, catalog.Failf(`the glob %q is malformed; put \ before a bracket that stands for itself`, glob)
		}
		if part == anyDepth && first == nil {
			first = &segment{pattern: "*"}
		}
		if part != anyDepth || first.pattern != anyDepth {
			first = &segment{part, first}
		}
	}
	return first, nil
}

// expandBraces turns *.{go,md} into *.go and *.md.
func expandBraces(glob string) ([]string, error) {
	var done []string
	for pending := []string{glob}; len(pending) > 0; pending = pending[1:] {
		if len(done)+len(pending) > maxAlternatives {
			return nil, catalog.Failf("the glob's braces make more than %d alternatives", maxAlternatives)
		}
		text := pending[0]
		cuts := firstBraces(text)
		if cuts == nil {
			done = append(done, text)
		}
		for i := 1; i < len(cuts); i++ {
			pending = append(pending, text[:cuts[0]]+text[cuts[i-1]+1:cuts[i]]+text[cuts[len(cuts)-1]+1:])
		}
	}
	return done, nil
}

// firstBraces returns the offsets of the first outermost {, its commas and its }.
func firstBraces(glob string) []int {
	var cuts []int
	depth := 0
	for i := 0; i < len(glob); i++ {
		switch c := glob[i]; {
		case c == '\\':
			i++
		case c == '{':
			depth++
			if depth == 1 {
				cuts = append(cuts, i)
			}
		case c == ',' && depth == 1:
			cuts = append(cuts, i)
		case c == '}' && depth > 0:
			depth--
			if depth == 0 {
				return append(cuts, i)
			}
		}
	}
	return nil
}

// with adds s, and what follows if s may match no directory at all.
func (p position) with(s *segment) position {
	if slices.Contains(p, s) {
		return p
	}
	p = append(p, s)
	if s.pattern == anyDepth {
		return p.with(s.next)
	}
	return p
}

func (s *segment) matches(name string) bool {
	matched, _ := path.Match(s.pattern, name)
	return matched
}

func (p position) matchesFile(name string) bool {
	return slices.ContainsFunc(p, func(s *segment) bool {
		return s.next == nil && s.matches(name) && (name != gitName || s.pattern == name)
	})
}

// enter returns the position inside a directory, which is empty if nothing there can
// match. A link to a directory is entered only by its name, so a walk cannot loop. So is
// .git, whose thousands of files nobody means by "all files".
func (p position) enter(name string, link bool) position {
	var inside position
	onlyByName := link || name == gitName
	for _, s := range p {
		switch {
		case s.next == nil || onlyByName && s.pattern != name:
		case s.pattern == anyDepth && !onlyByName:
			inside = inside.with(s)
		case s.matches(name):
			inside = inside.with(s.next)
		}
	}
	return inside
}
