package inspect

import (
	"math"
	"unicode"
	"unicode/utf16"

	"github.com/codemode/codemode/interp/value"
)

func (p *printer) primitive(v value.Value) {
	switch v.Type() {
	case value.TypeString:
		p.quote(v.Str())
	case value.TypeNumber:
		if v.Float() == 0 && math.Signbit(v.Float()) {
			p.text.Byte('-')
		}
		p.text.Number(v.Float())
	case value.TypeSymbol:
		p.text.ASCII("Symbol(")
		if description := v.Symbol().Description; description.IsString() {
			p.raw(description.Str())
		}
		p.text.Byte(')')
	default:
		p.text.Append(p.r.ToString(v))
		if v.IsBigInt() {
			p.text.Byte('n')
		}
	}
}

// quote picks the first kind of quotation mark that needs no escapes.
func (p *printer) quote(s value.String) {
	var single, double, template bool
	p.r.Step(s.Len() / 4)
	for i := range s.Len() {
		switch s.At(i) {
		case '\'':
			single = true
		case '"':
			double = true
		case '`':
			template = true
		case '{':
			template = template || i > 0 && s.At(i-1) == '$'
		}
	}
	quote := byte('\'')
	if single && !double {
		quote = '"'
	} else if single && !template {
		quote = '`'
	}
	p.text.Byte(quote)
	p.escape(s, rune(quote))
	p.text.Byte(quote)
}

// raw writes text of the script's that gets no quotes.
func (p *printer) raw(s value.String) {
	if p.terminal {
		p.escape(s, 0)
		return
	}
	p.r.Step(s.Len() / value.BytesPerStep)
	p.text.Append(s)
}

// escape writes s with its control characters escaped, and also backslashes and
// quote unless that is zero.
func (p *printer) escape(s value.String, quote rune) {
	p.r.Step(s.Len() / 2)
	done := 0
	for i := 0; i < s.Len(); {
		c, size := s.CodePointAt(i)
		if c < ' ' || c == quote || c == '\\' && quote != 0 || c > '~' && p.hidden(c) {
			p.r.Step(valueSteps)
			p.text.Append(s.View(done, i))
			p.escapeCharacter(c)
			done = i + size
		}
		i += size
	}
	p.text.Append(s.View(done, s.Len()))
}

// hidden reports whether a character past the printable ASCII cannot be shown as it is.
func (p *printer) hidden(c rune) bool {
	return unicode.IsControl(c) || utf16.IsSurrogate(c) || p.terminal && unicode.Is(unicode.Bidi_Control, c)
}

var shortEscapes = [...]byte{'\b': 'b', '\t': 't', '\n': 'n', '\f': 'f', '\r': 'r', '\'': '\'', '\\': '\\'}

func (p *printer) escapeCharacter(c rune) {
	p.text.Byte('\\')
	if int(c) < len(shortEscapes) && shortEscapes[c] != 0 {
		p.text.Byte(shortEscapes[c])
		return
	}
	letter, digits, shift := byte('x'), "0123456789ABCDEF", 4
	if c > 0xFF {
		letter, digits, shift = 'u', "0123456789abcdef", 12
	}
	for p.text.Byte(letter); shift >= 0; shift -= 4 {
		p.text.Byte(digits[c>>shift&15])
	}
}

func (p *printer) key(key value.Key) {
	name := p.r.KeyValue(key)
	switch {
	case !name.IsString() || !isWord(name.Str()):
		p.value(name)
	case name.Str().Is("__proto__"):
		p.text.ASCII("['__proto__']")
	default:
		p.r.Step(1 + name.Str().Len()/4)
		p.text.Append(name.Str())
	}
}

func isWord(s value.String) bool {
	for i := range s.Len() {
		if c := s.At(i); c != '_' && c|0x20-'a' >= 26 && (i == 0 || c-'0' > 9) {
			return false
		}
	}
	return s.Len() > 0
}
