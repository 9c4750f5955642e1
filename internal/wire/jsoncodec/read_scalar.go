package jsoncodec

import (
	"math"
	"unicode/utf8"

	"github.com/codemode/codemode/interp/value"
)

// isPlain marks the ASCII characters that stand for themselves in a string.
var isPlain = func() (plain [256]bool) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		plain[c] = c != '"' && c != '\\'
	}
	return plain
}()

func plainPrefix[C byte | uint16](text []C) int {
	for i, c := range text {
		if uint(c) > 0xFF || !isPlain[byte(c)] {
			return i
		}
	}
	return len(text)
}

func (p *reader[C]) string() value.String {
	rest := p.text[p.pos+1:]
	n := plainPrefix(rest)
	if n == len(rest) || rest[n] != '"' {
		return p.mixedString()
	}
	s, text := p.r.NewASCII(n)
	if p.bytes != nil {
		copy(text, p.bytes[p.pos+1:])
	} else {
		for i, c := range rest[:len(text)] {
			text[i] = byte(c)
		}
	}
	p.pos += n + 2
	return s
}

// mixedString reads a string that has escapes or is not all ASCII.
func (p *reader[C]) mixedString() value.String {
	b, sized := p.r.NewBuilder(), false
	for p.pos++; ; {
		p.r.Step(valueSteps)
		from, to := p.pos, p.pos
		for text := p.text; to < len(text) && (text[to] >= utf8.RuneSelf || isPlain[byte(text[to])]); {
			to++
		}
		if !sized && b.Len()+to-from > longString {
			p.reserve(&b)
			sized = true
		}
		p.pos = to
		if p.bytes != nil {
			b.TextBytes(p.bytes[from:to])
		} else {
			b.Append(p.wide.View(from, to))
		}
		switch {
		case to == len(p.text):
			p.fail("Unterminated string in JSON")
		case p.text[to] == '\\':
			b.Unit(p.escape())
			continue
		case p.text[to] == '"':
			p.pos++
		default:
			p.fail("Bad control character in string literal in JSON")
		}
		return b.String()
	}
}

// longString is the length from which growing by steps would waste much memory.
const longString = 64 << 10

// reserve makes room in b for the rest of the string that is being read.
func (p *reader[C]) reserve(b *value.Builder) {
	units, wide, rest := 0, false, p.text[p.pos:]
	for i := 0; i < len(rest) && rest[i] != '"'; i++ {
		units++
		switch c := rest[i]; {
		case c == '\\' && i+5 < len(rest) && rest[i+1] == 'u':
			wide = wide || rest[i+2] != '0' || rest[i+3] != '0' || rest[i+4] > '7'
			i += 5
		case c == '\\':
			i++
		case c < utf8.RuneSelf:
		case p.bytes != nil && !utf8.RuneStart(byte(c)):
			units--
		case p.bytes != nil && c >= 0xF0: // a surrogate pair
			units++
			wide = true
		default:
			wide = true
		}
	}
	p.r.Step(units / textPerStep)
	if wide {
		b.GrowWide(units)
	} else {
		b.Grow(units)
	}
}

// current returns the character at the position, or zero at the end.
func (p *reader[C]) current() C {
	if p.pos < len(p.text) {
		return p.text[p.pos]
	}
	return 0
}

var unescaped = [...]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

func (p *reader[C]) escape() (unit uint16) {
	p.pos++
	switch c := p.current(); {
	case int(c) < len(unescaped) && unescaped[c] != 0:
		p.pos++
		return uint16(unescaped[c])
	case p.pos == len(p.text):
		p.failUnexpected()
		return 0
	case c != 'u':
		p.fail("Bad escaped character in JSON")
		return 0
	}
	for range 4 {
		p.pos++
		digit := value.DigitValue(byte(min(p.current(), utf8.RuneSelf)))
		if digit > 15 {
			p.fail("Bad Unicode escape in JSON")
			return 0
		}
		unit = unit<<4 | uint16(digit)
	}
	p.pos++
	return unit
}

// exactDigits is how many decimal digits always fit a Number.
const exactDigits = 15

func (p *reader[C]) number() value.Value {
	from, sign := p.pos, 1.0
	if p.current() == '-' {
		p.pos++
		sign = -1
	}
	start := p.pos
	mantissa, digits := p.digits(0, "No number after minus sign in JSON")
	if digits > 1 && p.text[start] == '0' {
		p.pos = start + 1
		p.fail("Unexpected number in JSON")
	}
	decimals := 0
	if p.current() == '.' {
		p.pos++
		mantissa, decimals = p.digits(mantissa, "Unterminated fractional number in JSON")
	}
	if p.current()|0x20 == 'e' {
		p.pos++
		if p.current() == '+' || p.current() == '-' {
			p.pos++
		}
		p.digits(0, "Exponent part is missing a number in JSON")
		return p.longNumber(from, false)
	}
	switch {
	case digits+decimals > exactDigits:
		return p.longNumber(from, decimals == 0)
	case decimals > 0: // both operands are exact, so the quotient is rounded once
		return value.Number(sign * float64(mantissa) / math.Pow10(decimals))
	}
	return value.Number(sign * float64(mantissa))
}

// digits reads one or more digits onto the end of n, which may overflow.
func (p *reader[C]) digits(n int64, missing string) (_ int64, count int) {
	for _, c := range p.text[p.pos:] {
		if c-'0' > 9 {
			break
		}
		n = n*10 + int64(c-'0')
		count++
	}
	p.pos += count
	if count == 0 {
		p.fail(missing)
	}
	return n, count
}

func (p *reader[C]) longNumber(from int, integer bool) value.Value {
	if p.err != nil {
		return value.Null
	}
	s := p.slice(from, p.pos)
	f, _ := p.r.ParseDecimal(s.ASCII())
	isParse := p.maxDepth == 0
	if !integer || math.Abs(f) <= value.MaxSafeInteger || isParse && p.r.Version1 {
		return value.Number(f)
	}
	if s.Len() > value.MaxBigIntBits/4 {
		p.pos = from
		p.fail("Integer too large in JSON")
		return value.Null
	}
	n, _ := p.r.ParseBigInt(s)
	return p.r.NewBigInt(n)
}

// slice copies a part of the text.
func (p *reader[C]) slice(from, to int) value.String {
	if p.bytes != nil {
		return p.r.NewStringBytes(p.bytes[from:to])
	}
	return p.r.NewStringUnits(p.wide.View(from, to).Units())
}
