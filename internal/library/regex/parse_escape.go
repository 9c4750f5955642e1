package regex

import (
	"strings"
	"unicode"
	"unicode/utf16"
)

// AtomEscape = Digits | "k<" Name ">" | SetEscape | CharEscape
func (p *parser) atomEscape() *node {
	if start := p.pos; p.peek() != '0' {
		group, ok := p.decimal()
		if ok && int(group) <= p.totalGroups {
			return p.reference(group, "")
		}
		p.pos = start
	}
	if (p.unicode || p.hasNames) && p.eat("k") {
		if !p.eat("<") {
			p.fail("Invalid named reference")
		}
		name := p.groupName()
		p.wantedNames = append(p.wantedNames, name)
		return p.reference(0, name)
	}
	if p.flags.Has(unicodeSets) && p.eat("p{RGI_Emoji}") {
		return p.node(nodeEmoji)
	}
	if set, ok := p.setEscape(); ok {
		return p.namedClass(set)
	}
	return p.char(p.charEscape(false))
}

func (p *parser) reference(group int32, name string) *node {
	p.hasReferences = true
	n := p.node(nodeReference)
	n.group, n.name = group, name
	return n
}

func (p *parser) namedClass(set namedSet) *node {
	n := p.node(nodeClass)
	n.class = p.classOf(set)
	return n
}

func (p *parser) class() *node {
	n := p.node(nodeClass)
	if p.flags.Has(unicodeSets) {
		n.class = p.setClass(len(p.open))
	} else {
		n.class = p.flatClass()
	}
	return n
}

// Class = "[" [ "^" ] { ClassAtom [ "-" ClassAtom ] } "]"
func (p *parser) flatClass() *class {
	c := &class{negated: p.eat("^")}
	for !p.eat("]") {
		lo, loIsChar := p.classAtom(c)
		if p.peek() != '-' || p.peekAt(1) == ']' {
			c.addIf(loIsChar, lo)
			continue
		}
		p.pos++
		switch hi, hiIsChar := p.classAtom(c); {
		case loIsChar && hiIsChar:
			if lo > hi {
				p.fail("Range out of order in character class")
			}
			c.spans = append(c.spans, span{lo, hi})
		case p.unicode:
			p.fail("Invalid character class")
		default: // [\w-.] has no range
			c.addIf(loIsChar, lo)
			c.addIf(true, '-')
			c.addIf(hiIsChar, hi)
		}
	}
	return c
}

func (c *class) addIf(isChar bool, char rune) {
	if isChar {
		c.spans = append(c.spans, span{char, char})
	}
}

// classAtom gives the next character, or else adds the next named set to c.
func (p *parser) classAtom(c *class) (char rune, isChar bool) {
	char = p.next()
	switch {
	case char == endOfInput:
		p.fail("Unterminated character class")
	case char != '\\':
		return char, true
	case p.eat("b"):
		return '\b', true
	case p.eat("-"):
		return '-', true
	}
	if set, ok := p.setEscape(); ok {
		c.named = append(c.named, set)
		return 0, false
	}
	return p.charEscape(true), true
}

// SetEscape = "d" | "D" | "s" | "S" | "w" | "W" | ( "p" | "P" ) "{" Property "}"
func (p *parser) setEscape() (set namedSet, ok bool) {
	letter := p.next()
	set = namedSet{negated: letter < 'a', caseClosed: true}
	switch {
	case letter == 'd' || letter == 'D':
		set.spans = digits
	case letter == 's' || letter == 'S':
		set.spans = whiteSpace
	case letter == 'w' || letter == 'W':
		set.spans = choose(p.modifiers.Has(Unicode|IgnoreCase), foldedWordChars, wordChars)
	case p.unicode && (letter == 'p' || letter == 'P'):
		set.spans, set.caseClosed = p.property(), false
	default:
		p.pos--
		return set, false
	}
	return set, true
}

func (p *parser) property() []span {
	if p.eat("{") {
		start := p.pos
		for c := p.peek(); isWordChar(c) || c == '='; c = p.peek() {
			p.pos++
		}
		name := string(p.source[start:p.pos])
		if spans, ok := propertySpans(name); ok && p.eat("}") {
			return spans
		}
		p.refuseStringProperty(name)
	}
	p.fail("Invalid property name")
	return nil
}

// charEscape reads what follows a backslash. Without the u flag, an escape that means
// nothing stands for its own letter.
func (p *parser) charEscape(inClass bool) rune {
	c := p.next()
	if i := strings.IndexRune("fnrtv", c); i >= 0 {
		return rune("\f\n\r\t\v"[i])
	}
	switch {
	case c == endOfInput:
		p.fail(`\ at end of pattern`)
	case c == 'c':
		return p.controlEscape(inClass)
	case c == '0' && !isDigit(p.peek()):
		return 0
	case isOctal(c) && !p.unicode:
		return p.octalEscape(c - '0')
	case c == 'x':
		if char, ok := p.hex(2); ok {
			return char
		}
	case c == 'u':
		if char, ok := p.unicodeEscape(p.unicode); ok {
			return char
		}
		if p.unicode {
			p.fail("Invalid Unicode escape")
		}
	}
	if p.unicode && !strings.ContainsRune(`^$\.*+?()[]{}|/`, c) || c == 'k' && p.hasNames {
		p.fail("Invalid escape")
	}
	return c
}

func (p *parser) controlEscape(inClass bool) rune {
	if c := p.peek(); isLetter(c) || inClass && !p.unicode && isWordChar(c) {
		return p.next() % 32
	}
	if p.unicode {
		p.fail("Invalid Unicode escape")
	}
	p.pos-- // the backslash stands for itself, and the c is read again
	return '\\'
}

func (p *parser) octalEscape(char rune) rune {
	for range 2 {
		if char < 0o40 && isOctal(p.peek()) {
			char = char*8 + p.next() - '0'
		}
	}
	return char
}

// unicodeEscape reads what follows \u. It moves on only if it succeeds.
func (p *parser) unicodeEscape(codePoints bool) (char rune, ok bool) {
	start := p.pos
	if codePoints && p.eat("{") {
		for digit, more := p.hex(1); more && char <= unicode.MaxRune; digit, more = p.hex(1) {
			char, ok = char*16+digit, true
		}
		if ok && char <= unicode.MaxRune && p.eat("}") {
			return char, true
		}
		p.pos = start
		return 0, false
	}
	char, ok = p.hex(4)
	if afterLead := p.pos; codePoints && isLead(char) && p.eat(`\u`) {
		if trail, _ := p.hex(4); isTrail(trail) {
			return utf16.DecodeRune(char, trail), true
		}
		p.pos = afterLead
	}
	return char, ok
}

// hex reads exactly count digits, or nothing.
func (p *parser) hex(count int) (char rune, ok bool) {
	for i := range count {
		switch c := p.peekAt(i); {
		case isDigit(c):
			char = char*16 + c - '0'
		case 'a' <= c|0x20 && c|0x20 <= 'f':
			char = char*16 + (c | 0x20) - 'a' + 10
		default:
			return 0, false
		}
	}
	p.pos += count
	return char, true
}
