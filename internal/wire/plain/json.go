package plain

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/codemode/codemode/internal/base/meter"
)

// ParseJSON reads one JSON value, after a byte order mark if there is one. The
// meter may be nil.
func ParseJSON(data []byte, m meter.Meter) (*Node, error) {
	r := jsonReader{newBuilder(data, m)}
	r.source = strings.TrimPrefix(r.source, "\uFEFF")
	n, err := r.value()
	if err != nil {
		return nil, err
	}
	r.peek()
	if r.pos < len(r.source) {
		return nil, r.expected("the end")
	}
	return &n, nil
}

type jsonReader struct{ builder }

func (r *jsonReader) expected(what string) error {
	before := r.source[:r.pos]
	line := 1 + strings.Count(before, "\n")
	column := 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	return fmt.Errorf("invalid JSON at line %d, column %d: expected %s", line, column, what)
}

// peek skips white space and returns the next byte, or 0 at the end.
func (r *jsonReader) peek() byte {
	for i := r.pos; i < len(r.source); i++ {
		if c := r.source[i]; c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			r.pos = i
			return c
		}
	}
	r.pos = len(r.source)
	return 0
}

func (r *jsonReader) value() (Node, error) {
	switch c := r.peek(); {
	case c == '"':
		s, err := r.string()
		return NewString(s), err
	case c == '{':
		return r.container(Object, '}')
	case c == '[':
		return r.container(Array, ']')
	case c == '-' || '0' <= c && c <= '9':
		return r.number()
	case r.accept("true"):
		return NewBool(true), nil
	case r.accept("false"):
		return NewBool(false), nil
	case r.accept("null"):
		return NewNull(), nil
	}
	return Node{}, r.expected("a value")
}

func (r *jsonReader) container(kind Kind, end byte) (Node, error) {
	mark, err := r.open()
	if err != nil {
		return Node{}, err
	}
	r.pos++
	for first := true; r.peek() != end; first = false {
		if !first && !r.accept(",") {
			return Node{}, r.expected(", or " + string(end))
		}
		var key string
		if kind == Object {
			key, err = r.key()
			if err != nil {
				return Node{}, err
			}
		}
		child, err := r.value()
		if err != nil {
			return Node{}, err
		}
		child.Key = key
		r.add(child)
	}
	r.pos++
	return r.close(kind, mark), nil
}

func (r *jsonReader) key() (string, error) {
	if r.peek() != '"' {
		return "", r.expected("a property name")
	}
	key, err := r.string()
	r.peek()
	if err == nil && !r.accept(":") {
		err = r.expected(":")
	}
	return key, err
}

func (r *jsonReader) string() (string, error) {
	escaped := false
	for i := r.pos + 1; i < len(r.source) && r.source[i] >= ' '; i++ {
		switch r.source[i] {
		case '\\':
			escaped = true
			i++
		case '"':
			s := r.source[r.pos+1 : i]
			if escaped {
				return r.unescape(i + 1)
			}
			r.pos = i + 1
			return s, nil
		}
	}
	return "", r.expected("a string that is closed and has no control characters")
}

func (r *jsonReader) unescape(end int) (string, error) {
	const stepsToStart = 30
	r.meter.Step(stepsToStart + end - r.pos)
	var s string
	if json.Unmarshal([]byte(r.source[r.pos:end]), &s) != nil {
		return "", r.expected("a string with valid escapes")
	}
	r.pos = end
	return s, nil
}

func (r *jsonReader) number() (Node, error) {
	start := r.pos
	r.accept("-")
	ok := r.accept("0") || r.digits()
	if ok && r.accept(".") {
		ok = r.digits()
	}
	if ok && (r.accept("e") || r.accept("E")) {
		if !r.accept("+") {
			r.accept("-")
		}
		ok = r.digits()
	}
	if !ok {
		return Node{}, r.expected("a digit")
	}
	return NewNumber(r.source[start:r.pos]), nil
}

func (r *jsonReader) digits() bool {
	start := r.pos
	for r.pos < len(r.source) && '0' <= r.source[r.pos] && r.source[r.pos] <= '9' {
		r.pos++
	}
	return r.pos > start
}

// AppendJSON appends n as compact JSON.
func (n *Node) AppendJSON(out []byte) []byte {
	switch n.Kind() {
	case Missing:
		return append(out, "null"...)
	case String:
		return AppendQuoted(out, n.text)
	case Array:
		return append(n.appendChildren(append(out, '[')), ']')
	case Object:
		return append(n.appendChildren(append(out, '{')), '}')
	}
	return append(out, n.text...)
}

func (n *Node) appendChildren(out []byte) []byte {
	for i := range n.children {
		if i > 0 {
			out = append(out, ',')
		}
		if n.kind == Object {
			out = append(AppendQuoted(out, n.children[i].Key), ':')
		}
		out = n.children[i].AppendJSON(out)
	}
	return out
}

// AppendQuoted appends s as a JSON string, which is also a one-line JavaScript
// string that is safe to show on a terminal.
func AppendQuoted(out []byte, s string) []byte {
	out = append(out, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case r < ' ' || 0x7f <= r && r <= 0x9f || r == '\u2028' || r == '\u2029':
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return append(out, '"')
}
