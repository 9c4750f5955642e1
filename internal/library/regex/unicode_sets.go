package regex

import (
	_ "embed"
	"errors"
	"slices"
	"strings"
)

// What the flag v adds: nested classes, their intersection and difference, and \p{RGI_Emoji}.

// ErrStringSets is the error for valid JavaScript that is not supported.
var ErrStringSets = errors.New(`sets of strings are not supported, but for \p{RGI_Emoji} outside a class: write alternatives, as in (?:\p{RGI_Emoji}|abc|[a-z])`)

// emojiPattern is written by emoji_gen.cjs.
//
//go:embed emoji.txt
var emojiPattern string

var stringProperties = []string{
	"Basic_Emoji", "Emoji_Keycap_Sequence", "RGI_Emoji", "RGI_Emoji_Flag_Sequence",
	"RGI_Emoji_Tag_Sequence", "RGI_Emoji_ZWJ_Sequence", "RGI_Modifier_Sequence",
}

// setOperator joins the operands of a class.
type setOperator string

const (
	union        setOperator = ""
	intersection setOperator = "&&"
	difference   setOperator = "--"
)

// SetClass = "[" [ "^" ] ( { Operand | Range } | Operand { "&&" Operand } | Operand { "--" Operand } ) "]"
func (p *parser) setClass(depth int) *class {
	if depth > maxNesting {
		p.fail("Regular expression too deeply nested")
	}
	c := &class{negated: p.eat("^")}
	for !p.eat("]") {
		if c.operator != union && (!p.eat(string(c.operator)) || c.operator == intersection && p.peek() == '&') {
			p.fail(choose(p.peek() == endOfInput, "Unterminated character class", "Invalid set operation in character class"))
		}
		operand, isRange := p.setOperand(depth)
		c.operands = append(c.operands, operand)
		if next := p.setOperator(); len(c.operands) == 1 {
			c.operator = next
		} else if next != union && next != c.operator {
			p.fail("Invalid set operation in character class")
		}
		if isRange && c.operator != union {
			p.fail("Invalid set operation in character class")
		}
	}
	return c
}

// setOperator gives the operator that comes next, without reading it.
func (p *parser) setOperator() setOperator {
	if c := p.peek(); c == p.peekAt(1) && (c == '&' || c == '-') {
		return choose(c == '&', intersection, difference)
	}
	return union
}

// Operand = SetClass | "\" SetEscape | Character [ "-" Character ]
func (p *parser) setOperand(depth int) (operand *class, isRange bool) {
	if p.eat("[") {
		return p.setClass(depth + 1), false
	}
	if p.eat(`\q{`) {
		panic(ErrStringSets)
	}
	if p.eat(`\`) {
		if set, ok := p.setEscape(); ok {
			return p.classOf(set), false
		}
		p.pos--
	}
	lo := p.setCharacter()
	if p.setOperator() != union || !p.eat("-") {
		return &class{spans: []span{{lo, lo}}}, false
	}
	hi := p.setCharacter()
	if lo > hi {
		p.fail("Range out of order in character class")
	}
	return &class{spans: []span{{lo, hi}}}, true
}

func (p *parser) setCharacter() rune {
	switch c := p.next(); {
	case c == endOfInput:
		p.fail("Unterminated character class")
	case strings.ContainsRune("()[]{}/-|", c):
		p.fail("Invalid character in character class")
	case c == p.peek() && strings.ContainsRune("&!#$%*+,.:;<=>?@^`~", c):
		p.fail("Invalid set operation in character class")
	case c != '\\':
		return c
	case p.eat("b"):
		return '\b'
	case strings.ContainsRune("&-!#%,:;<=>@`~", p.peek()):
		return p.next()
	}
	return p.charEscape(true)
}

// classOf gives the class of one escape. With the flag v, \P{…} adds the other cases
// before it takes the complement, as [^…] does.
func (p *parser) classOf(set namedSet) *class {
	c := &class{named: []namedSet{set}}
	if p.flags.Has(unicodeSets) {
		c.negated, c.named[0].negated = set.negated, false
	}
	return c
}

// combine gives the characters of a class that has operands, normalized.
func (c *compiler) combine(class *class, flags Flags) []span {
	// An intersection is what lies outside all the complements, so one union serves each operator.
	var spans []span
	for i, operand := range class.operands {
		part := c.classSpans(operand, flags)
		c.payForSpans(len(part) + 1)
		if class.operator == intersection || class.operator == difference && i == 0 {
			spans = appendComplement(spans, part)
		} else {
			spans = append(spans, part...)
		}
		spans = c.mergeIfLong(spans)
	}
	spans = c.normalize(spans)
	if class.operator != union {
		return appendComplement(nil, spans)
	}
	return spans
}

// expandEmoji replaces \p{RGI_Emoji} with the pattern that it stands for.
func (c *compiler) expandEmoji(n *node) {
	payForPattern(c.meter, emojiPattern)
	emoji, _ := parse(emojiPattern, choose(n.flags.Has(IgnoreCase), "iu", "u")) // a test matches with it
	*n = *emoji.root
}

func (p *parser) refuseStringProperty(name string) {
	if p.flags.Has(unicodeSets) && slices.Contains(stringProperties, name) {
		panic(ErrStringSets)
	}
}
