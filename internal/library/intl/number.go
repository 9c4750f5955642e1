package intl

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// rounded is a number as it is shown.
type rounded struct {
	Decimal
	minFraction int // how many fraction digits it is padded to
	exponent    int // the power of ten that the notation took out
}

// Format writes a number.
func (f *NumberFormat) Format(d Decimal) string {
	var room [usualParts]Part
	return f.write(room[:0], d).String()
}

// FormatToParts writes a number in pieces.
func (f *NumberFormat) FormatToParts(d Decimal) Parts { return f.write(make(Parts, 0, usualParts), d) }

func (f *NumberFormat) write(room Parts, d Decimal) Parts {
	n := f.round(d)
	return f.withName(f.appendSigned(room, n, false), f.nameCategory(n))
}

func (f *NumberFormat) round(d Decimal) rounded {
	if f.style == "percent" {
		d = d.scale(2)
	}
	n := f.roundAt(d, f.exponent(d))
	// Rounding can carry into the next range: 999,999 is 1M, not 1000K.
	if carried := f.exponent(n.scale(n.exponent)); carried != n.exponent && !n.isZero() {
		return f.roundAt(d, carried)
	}
	return n
}

// exponent is the power of ten that the notation takes out of a number.
func (f *NumberFormat) exponent(d Decimal) (exponent int) {
	magnitude := d.magnitude()
	switch f.notation {
	case "scientific":
		exponent = magnitude
	case "engineering":
		exponent = magnitude - (magnitude%3+3)%3
	case "compact":
		_, exponent = f.compactPatterns().at(magnitude)
	}
	return exponent
}

func (f *NumberFormat) compactPatterns() compactPatterns {
	switch {
	case f.hasSymbol():
		return f.system.money
	case f.compactDisplay == "long":
		return f.system.long
	}
	return f.system.short
}

func (p *precision) roundAt(d Decimal, exponent int) rounded {
	d = d.scale(-exponent)
	n := rounded{exponent: exponent}
	bySignificant := p.bySignificant
	if bySignificant {
		n.Decimal = d.round(d.magnitude()-p.maxSignificant+1, p.mode)
		n.minFraction = p.minSignificant - n.magnitude() - 1
		if p.byFraction {
			finer := n.magnitude()-p.maxSignificant+1 <= -p.maxFraction
			bySignificant = finer == (p.priority == "morePrecision")
		}
	}
	if !bySignificant {
		n.Decimal, n.minFraction = d.roundToMultiple(p.increment, -p.maxFraction, p.mode), p.minFraction
	}
	if p.trailingZeros == "stripIfInteger" && (n.isZero() || n.point >= len(n.digits)) {
		n.minFraction = 0
	}
	return n
}

func (f *NumberFormat) nameCategory(n rounded) pluralCategory {
	if f.names == "" {
		return pluralOther
	}
	return f.locale.pluralRules("cardinal").category(n)
}

// withName puts the name of the unit or the currency, if there is one, around a number.
func (f *NumberFormat) withName(number Parts, category pluralCategory) Parts {
	if f.names == "" {
		return number
	}
	partType := "unit"
	if f.style == "currency" {
		partType = "currency"
	}
	return surround(number, f.names.pick(category), partType)
}

// surround puts a number in a pattern. Some have no place for it: Arabic has one word for "two days".
func surround(number Parts, pattern, partType string) Parts {
	before, after, hasNumber := strings.Cut(pattern, "{0}")
	if !hasNumber {
		number = nil
	}
	if before != "" {
		number = append(Parts{{Type: partType, Value: before}}, number...)
	}
	return number.add(partType, after)
}

// appendSigned writes a number with its sign and its symbols.
func (f *NumberFormat) appendSigned(parts Parts, n rounded, isApproximate bool) Parts {
	frame := f.frame(n, isApproximate)
	parts = f.appendBefore(parts, &frame, n)
	if !frame.hidesDigits {
		parts = f.appendBody(parts, n)
	}
	return f.appendAfter(parts, &frame, n)
}

// frame is what stands around one number's digits.
type frame struct {
	affixes
	sign          Part
	isApproximate bool
	textType      string // the part that plain text in the affixes makes
}

func (f *NumberFormat) frame(n rounded, isApproximate bool) frame {
	fr := frame{sign: f.sign(n.Decimal), isApproximate: isApproximate, textType: literal}
	pattern := f.pattern
	if f.notation == "compact" && n.exponent != 0 {
		pattern, fr.textType = new(parseNumberPattern(f.compactPattern(n))), "compact"
	}
	isSigned := fr.sign.Value != "" || isApproximate
	fr.affixes = pattern.positive
	if pattern.hasNegative && (fr.sign.Type == "minusSign" || isSigned && pattern.negative.hasSign()) {
		fr.affixes = pattern.negative
	} else if isSigned {
		fr.before = "-" + fr.before
	}
	return fr
}

func (f *NumberFormat) compactPattern(n rounded) string {
	forms, _ := f.compactPatterns().at(n.magnitude() + n.exponent)
	if pattern := forms.own(exactlyOne); pattern != "" && n.digits == "1" && n.point == 1 && !n.negative {
		return pattern
	}
	n.exponent = 0
	return cmp.Or(forms.pick(f.locale.pluralRules("cardinal").category(n)), "0")
}

func (f *NumberFormat) sign(d Decimal) Part {
	unsigned := d.isZero() || d.isNaN()
	switch display := f.signDisplay; {
	case display == "never", unsigned && (display == "exceptZero" || display == "negative"):
	case d.negative:
		return Part{Type: "minusSign", Value: f.system.minus}
	case display == "always", display == "exceptZero":
		return Part{Type: "plusSign", Value: f.system.plus}
	}
	return Part{}
}

// appendBefore and appendAfter keep a currency's letters apart from the digits: "CHF 5", but "$5".
func (f *NumberFormat) appendBefore(parts Parts, fr *frame, n rounded) Parts {
	parts = f.appendAffix(parts, fr, fr.before)
	if last, _ := utf8.DecodeLastRuneInString(f.symbol); strings.HasSuffix(fr.before, "¤") && f.needsSpace(last, n) {
		parts = parts.add(literal, "\u00a0")
	}
	return parts
}

func (f *NumberFormat) appendAfter(parts Parts, fr *frame, n rounded) Parts {
	if first, _ := utf8.DecodeRuneInString(f.symbol); strings.HasPrefix(fr.after, "¤") && f.needsSpace(first, n) {
		parts = parts.add(literal, "\u00a0")
	}
	return f.appendAffix(parts, fr, fr.after)
}

func (f *NumberFormat) needsSpace(edge rune, n rounded) bool {
	return n.special == "" && f.system.name != "hanidec" && !unicode.In(edge, unicode.S, unicode.Z)
}

func (f *NumberFormat) appendAffix(parts Parts, fr *frame, affix string) Parts {
	text, quoted := "", false
	for affix != "" {
		end := strings.IndexFunc(affix, func(r rune) bool { return r == '\'' || r == '-' || r == '%' || r == '¤' })
		if end < 0 {
			break
		}
		mark, size := utf8.DecodeRuneInString(affix[end:])
		text += affix[:end]
		affix = affix[end+size:]
		switch {
		case mark == '\'':
			quoted = !quoted
		case quoted:
			text += string(mark)
		default:
			parts, text = f.appendSymbol(parts.add(fr.textType, text), fr, mark), ""
		}
	}
	return parts.add(fr.textType, text+affix)
}

func (f *NumberFormat) appendSymbol(parts Parts, fr *frame, mark rune) Parts {
	switch {
	case mark == '¤':
		return parts.add("currency", f.symbol)
	case mark == '%' && f.style == "unit":
		return parts.add("unit", f.system.percent)
	case mark == '%':
		return parts.add("percentSign", f.system.percent)
	case fr.isApproximate:
		parts = parts.add("approximatelySign", f.system.approximately)
	}
	return parts.add(fr.sign.Type, fr.sign.Value)
}

// appendBody writes the digits, with their separators and their exponent.
func (f *NumberFormat) appendBody(parts Parts, n rounded) Parts {
	s := &f.system
	switch n.special {
	case "nan":
		return parts.add("nan", s.nan)
	case "infinity":
		return parts.add("infinity", s.infinity)
	}
	whole, fraction := n.split(f.minInteger, n.minFraction)
	if f.grouping != "" && len(whole)-3 >= f.minGrouping() {
		for len(whole) > 3 {
			size := (len(whole)-4)%f.pattern.groupSize + 1
			parts = parts.add("integer", s.localize(whole[:size])).add("group", f.group)
			whole = whole[size:]
		}
	}
	parts = parts.add("integer", s.localize(whole))
	if fraction != "" {
		parts = parts.add("decimal", f.decimal).add("fraction", s.localize(fraction))
	}
	if !f.isScientific() {
		return parts
	}
	parts = parts.add("exponentSeparator", s.exponential)
	if n.exponent < 0 {
		parts = parts.add("exponentMinusSign", s.minus)
	}
	return parts.add("exponentInteger", s.localize(strconv.Itoa(max(n.exponent, -n.exponent))))
}

func (f *NumberFormat) isScientific() bool {
	return f.notation == "scientific" || f.notation == "engineering"
}

func (f *NumberFormat) minGrouping() int {
	switch f.grouping {
	case "always":
		return 1
	case "min2":
		return max(2, f.system.minGrouping)
	}
	return f.system.minGrouping
}
