package openapi

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// A route is a method and a path template.
type route struct {
	name, method string
	segments     []string
	query        string // which some documents write into the path
}

func newRoute(e entry) *route {
	// A fragment is never sent. Documents use one to tell two operations on a path apart.
	path, _, _ := strings.Cut(e.path, "#")
	path, query, _ := strings.Cut(path, "?")
	return &route{e.name, e.method, strings.Split(encodeLiteral(path), "/"), query}
}

// encodeLiteral encodes what a template may contain and a URL may not, and leaves
// its variables alone.
func encodeLiteral(template string) string {
	var out strings.Builder
	for template != "" {
		literal, name, rest, found := cutVariable(template)
		out.WriteString(percentEncode(literal, "%!$&'()*+,/:;=@"))
		template = rest
		if found {
			out.WriteString("{" + name + "}")
		}
	}
	return out.String()
}

// cutVariable splits a template around its first {name}.
func cutVariable(template string) (before, name, after string, found bool) {
	before, rest, _ := strings.Cut(template, "{")
	name, after, found = strings.Cut(rest, "}")
	if !found {
		return template, "", "", false
	}
	return before, name, after, true
}

func expandTemplate(template string, lookup func(name string) (string, error)) (string, error) {
	var out strings.Builder
	for template != "" {
		literal, name, rest, found := cutVariable(template)
		out.WriteString(literal)
		template = rest
		if found {
			value, err := lookup(name)
			if err != nil {
				return "", err
			}
			out.WriteString(value)
		}
	}
	return out.String(), nil
}

func (r *route) variables() (names []string) {
	for _, segment := range r.segments {
		for _, name, rest, found := cutVariable(segment); found; _, name, rest, found = cutVariable(rest) {
			names = append(names, name)
		}
	}
	return names
}

func isTemplated(segment string) bool { return strings.Contains(segment, "{") }

// fill returns the encoded path for the encoded values of the variables, unless they
// would lead to another route.
func (r *route) fill(values map[string]string, others []*route) (string, error) {
	filled := slices.Clone(r.segments)
	for i, segment := range r.segments {
		if !isTemplated(segment) {
			continue
		}
		filled[i], _ = expandTemplate(segment, func(name string) (string, error) { return values[name], nil })
		if movesInPath(filled[i]) && !r.mayEndEmpty(filled, i, others) {
			return "", fmt.Errorf(`the path parameter %s cannot be empty, "." or "..", or have such a part between slashes`, segment)
		}
	}
	for _, other := range others {
		if other.takesOver(r, filled) {
			return "", fmt.Errorf("these path parameters spell the path of another operation, %s", other.name)
		}
	}
	return strings.Join(filled, "/"), nil
}

// mayEndEmpty reports whether the segment at i is a last one that a read can leave empty, as
// for the root in /contents/{path}, because what is left is the path of no other operation.
// A write never can: DELETE /users/ may exist without being described.
func (r *route) mayEndEmpty(filled []string, i int, others []*route) bool {
	if filled[i] != "" || i != len(filled)-1 || i < 2 || r.method != http.MethodGet && r.method != http.MethodHead {
		return false
	}
	return !slices.ContainsFunc(others, func(other *route) bool {
		segments := other.segments
		if segments[len(segments)-1] == "" {
			segments = segments[:len(segments)-1]
		}
		return slices.EqualFunc(segments, filled[:i], func(template, segment string) bool {
			return isTemplated(template) || decode(template) == decode(segment)
		})
	})
}

// decode cannot fail on what percentEncode wrote.
func decode(segment string) string {
	decoded, _ := url.PathUnescape(segment)
	return decoded
}

// movesInPath reports whether a segment vanishes or climbs when a path is cleaned.
// Some servers decode first, or take a backslash for a slash, or drop ";…".
func movesInPath(segment string) bool {
	parts := strings.FieldsFunc(decode(segment), func(c rune) bool { return c == '/' || c == '\\' })
	return len(parts) == 0 || slices.ContainsFunc(parts, func(part string) bool {
		part, _, _ = strings.Cut(part, ";")
		return part == "." || part == ".."
	})
}

// takesOver reports whether a server would choose r for a path that was filled in from
// meant, as it chooses /users/me before /users/{id}.
func (r *route) takesOver(meant *route, filled []string) (moreConcrete bool) {
	if r.method != meant.method || len(r.segments) != len(filled) {
		return false
	}
	for i, segment := range r.segments {
		switch templated := isTemplated(meant.segments[i]); {
		case isTemplated(segment) && templated:
		case decode(segment) != decode(filled[i]):
			return false
		case templated:
			moreConcrete = true
		}
	}
	return moreConcrete
}
