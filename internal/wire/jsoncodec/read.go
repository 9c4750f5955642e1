// Package jsoncodec reads and writes JSON on script values, for JSON.parse,
// JSON.stringify and the host boundary alike. It is not API.
//
// Both directions pay the run's budget as they go. Wherever JSON is read, an integer
// beyond 2^53 becomes a BigInt, and a BigInt is written as its digits.
package jsoncodec

import (
	"github.com/codemode/codemode/interp/value"
)

// Parse reads text as JSON.parse does. An error is a *SyntaxError; nesting that
// would overflow the stack throws.
func Parse(r *value.Run, text value.String) (value.Value, error) { return parse(r, text, false) }

// ParseSources is Parse, but each primitive is a string of the text that spells it.
func ParseSources(r *value.Run, text value.String) (value.Value, error) { return parse(r, text, true) }

func parse(r *value.Run, text value.String, sources bool) (value.Value, error) {
	if text.IsASCII() {
		return read(&reader[byte]{r: r, text: text.Bytes(), bytes: text.Bytes(), wide: text, sources: sources})
	}
	return read(&reader[uint16]{r: r, text: text.Units(), wide: text, sources: sources})
}

// Read reads UTF-8 text from the host. An error is ErrTooDeep, for more than
// maxDepth levels of arrays and objects, or a *SyntaxError.
func Read(r *value.Run, text []byte, maxDepth int) (value.Value, error) {
	return read(&reader[byte]{r: r, text: text, bytes: text, maxDepth: maxDepth})
}

// reader is a recursive descent over bytes or UTF-16 units. After an error its
// position is the end of the text, so every loop ends without further checks.
type reader[C byte | uint16] struct {
	*memory
	r    *value.Run
	text []C
	pos  int
	// These are the text again, in the forms that make strings. The host's text has only bytes.
	bytes   []byte
	wide    value.String
	sources bool

	depth, maxDepth int // zero is no limit
	err             error
}

const (
	textPerStep = 5
	valueSteps  = 2
)

func read[C byte | uint16](p *reader[C]) (value.Value, error) {
	p.r.Step(4 + len(p.text)/textPerStep)
	p.memory = value.StateOf[memory](p.r)
	p.r.NoteData()
	defer p.finish()
	v := p.value(&p.root)
	p.peek()
	if p.pos < len(p.text) {
		p.fail(textAfterValue)
	}
	if p.err != nil {
		return value.Undefined, p.err
	}
	return v, nil
}

// peek skips white space and returns the next character, or zero at the end.
func (p *reader[C]) peek() C {
	for ; p.pos < len(p.text); p.pos++ {
		if c := p.text[p.pos]; c > ' ' || spaces>>c&1 == 0 {
			return c
		}
	}
	return 0
}

const spaces uint64 = 1<<' ' | 1<<'\t' | 1<<'\n' | 1<<'\r'

// value reads any value. If it is or holds an object, first has the likely first keys.
func (p *reader[C]) value(first *guesses) value.Value {
	p.r.Step(valueSteps)
	c := p.peek()
	if p.sources && c != '{' && c != '[' {
		return p.source()
	}
	switch c {
	case '"':
		return p.string().Value()
	case '{', '[':
		return p.container(c, first)
	case 't':
		return p.word("true", value.True)
	case 'f':
		return p.word("false", value.False)
	case 'n':
		return p.word("null", value.Null)
	case '-', '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
		return p.number()
	}
	p.failUnexpected()
	return value.Null
}

// source reads a primitive, and gives its text.
func (p *reader[C]) source() value.Value {
	start := p.pos
	p.sources = false
	p.value(nil)
	p.sources = true
	return p.r.Substring(p.wide, start, p.pos).Value()
}

func (p *reader[C]) word(word string, v value.Value) value.Value {
	for i := range len(word) {
		if p.pos == len(p.text) || p.text[p.pos] != C(word[i]) {
			p.failUnexpected()
			break
		}
		p.pos++
	}
	return v
}

func (p *reader[C]) container(open C, first *guesses) (v value.Value) {
	p.depth++
	if p.depth-1 == p.maxDepth && p.maxDepth > 0 {
		p.stop(ErrTooDeep)
		return value.Null
	}
	p.r.Nest()
	p.pos++
	if open == '{' {
		v = p.object(first).Value()
	} else {
		v = p.array(first).Value()
	}
	v.Object().MarkData()
	p.r.Unnest()
	p.depth--
	return v
}

// closes reads the bracket that ends an empty container, if it is next.
func (p *reader[C]) closes(bracket C) bool {
	if p.peek() != bracket {
		return false
	}
	p.pos++
	return true
}

// more reads what follows an item, and reports whether another item is due.
func (p *reader[C]) more(bracket C) bool {
	switch c := p.peek(); {
	case c == ',' || c == bracket:
		p.pos++
		return c == ','
	case bracket == ']':
		p.fail("Expected ',' or ']' after array element in JSON")
	default:
		p.fail("Expected ',' or '}' after property value in JSON")
	}
	return false
}

func (p *reader[C]) array(first *guesses) *value.Array {
	base := len(p.stack)
	for more := !p.closes(']'); more; more = p.more(']') {
		p.push(p.r, p.value(first))
	}
	a := p.r.NewArray(len(p.stack) - base)
	a.Elements = a.Elements[:len(p.stack)-base]
	p.popInto(a.Elements)
	return a
}

func (p *reader[C]) object(next *guesses) *value.Object {
	shape, inner := value.ObjectShape, next
	for more := !p.closes('}'); more; more = p.more('}') {
		m := p.guess(next)
		if m == nil {
			key := p.key(shape.Len() == 0)
			extended := p.r.Extend(shape, key)
			if extended == nil {
				return p.table(p.build(shape), key, inner)
			}
			m = p.learn(p.r, next, extended, inner)
		}
		shape, next, inner = m.shape, &m.next, &m.inner
		p.push(p.r, p.memberValue(inner))
	}
	return p.build(shape)
}

// build makes an object of the values at the top of the stack.
func (p *reader[C]) build(shape *value.Shape) *value.Object {
	o := p.r.NewShaped(shape, 0)
	p.popInto(o.Slots())
	return o
}

// table reads the rest of an object that no shape fits, from the value of key on.
func (p *reader[C]) table(o *value.Object, key value.Key, inner *guesses) *value.Object {
	mark := p.r.Hold(o.Value())
	keyMark := p.r.Hold(key.Raw())
	for {
		p.r.Put(o, key, p.memberValue(inner), value.Plain)
		if !p.more('}') {
			p.r.Release(mark)
			return o
		}
		key = p.key(false)
		p.r.Rehold(keyMark, key.Raw())
	}
}

// guess reads the next key if it is one of those that came here before.
func (p *reader[C]) guess(known *guesses) *member {
	p.peek()
	rest := p.text[p.pos:]
	for _, m := range known {
		if m == nil {
			break
		}
		if n := len(m.name); n+1 < len(rest) && rest[0] == '"' && rest[n+1] == '"' && hasPrefix(rest[1:], m.name) {
			p.pos += n + 2
			return m
		}
	}
	return nil
}

func hasPrefix[C byte | uint16](text []C, prefix string) bool {
	for i, c := range text[:len(prefix)] {
		if c != C(prefix[i]) {
			return false
		}
	}
	return true
}

func (p *reader[C]) key(first bool) value.Key {
	var name value.String
	p.r.Step(valueSteps)
	switch {
	case p.peek() == '"':
		name = p.string()
	case first:
		p.fail("Expected property name or '}' in JSON")
	default:
		p.fail("Expected double-quoted property name in JSON")
	}
	return p.r.StringKey(name)
}

func (p *reader[C]) memberValue(inner *guesses) value.Value {
	if p.peek() != ':' {
		p.fail("Expected ':' after property name in JSON")
		return value.Null
	}
	p.pos++
	return p.value(inner)
}
