package intl

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Format writes a number.
func (f *NumberFormat) Format(d Decimal) Parts {
	if f.style == "percent" {
		d = d.scale(2)
	}
	exponent := f.exponent(d)
	shown, minFraction := f.round(d.scale(-exponent))
	// Rounding can carry into the next range: 999,999 is 1M, not 1000K.
	if carried := f.exponent(shown.scale(exponent)); carried != exponent && !shown.isZero() {
		exponent = carried
		shown, minFraction = f.round(d.scale(-exponent))
	}

	parts := make(Parts, 0, 8)
	sign := f.sign(shown)
	hasSymbol := f.style == "currency" && f.currencyDisplay != "name"
	if hasSymbol && sign.Value == "-" && f.currencySign == "accounting" && (f.notation != "compact" || exponent == 0) {
		sign = literal("(")
	}
	if sign.Value != "" {
		parts = append(parts, sign)
	}
	if hasSymbol {
		parts = f.appendSymbol(parts, shown)
	}
	if shown.special.Type != "" {
		parts = append(parts, shown.special)
	} else {
		parts = f.appendExponent(f.appendDigits(parts, shown, minFraction), exponent)
	}
	if sign.Value == "(" {
		return append(parts, literal(")"))
	}
	return f.appendSuffix(parts, shown.digits == "1" && shown.point+exponent == 1 && minFraction <= 0)
}

// exponent is the power of ten that the notation takes out of a number.
func (f *NumberFormat) exponent(d Decimal) int {
	magnitude := d.magnitude()
	thousands := magnitude - (magnitude%3+3)%3
	switch f.notation {
	case "scientific":
		return magnitude
	case "engineering":
		return thousands
	case "compact":
		return min(max(thousands, 0), 3*len(compactNames))
	}
	return 0
}

// round returns the number as shown, and how many fraction digits it is padded to.
func (p *precision) round(d Decimal) (shown Decimal, minFraction int) {
	bySignificant := p.bySignificant
	if bySignificant {
		shown = d.round(d.magnitude()-p.maxSignificant+1, p.mode)
		minFraction = p.minSignificant - shown.magnitude() - 1
		if p.byFraction {
			finer := shown.magnitude()-p.maxSignificant+1 <= -p.maxFraction
			bySignificant = finer == (p.priority == "morePrecision")
		}
	}
	if !bySignificant {
		shown, minFraction = d.round(-p.maxFraction, p.mode), p.minFraction
	}
	if p.trailingZeros == "stripIfInteger" && (shown.isZero() || shown.point >= len(shown.digits)) {
		minFraction = 0
	}
	return shown, minFraction
}

func (f *NumberFormat) sign(d Decimal) Part {
	unsigned := d.isZero() || d.special.Type == "nan"
	switch display := f.signDisplay; {
	case display == "never", unsigned && (display == "exceptZero" || display == "negative"):
	case d.negative:
		return Part{"minusSign", "-"}
	case display == "always", display == "exceptZero":
		return Part{"plusSign", "+"}
	}
	return Part{}
}

func (f *NumberFormat) appendSymbol(parts Parts, d Decimal) Parts {
	symbol := f.currency.code
	switch f.currencyDisplay {
	case "symbol":
		symbol = f.currency.symbol
	case "narrowSymbol":
		symbol = f.currency.narrowSymbol
	}
	parts = append(parts, Part{"currency", symbol})
	if last, _ := utf8.DecodeLastRuneInString(symbol); !unicode.IsSymbol(last) && d.special.Type == "" {
		parts = append(parts, literal("\u00a0"))
	}
	return parts
}

func (f *NumberFormat) appendDigits(parts Parts, d Decimal, minFraction int) Parts {
	whole, fraction := d.split(f.minInteger, minFraction)
	if f.grouping != "" && (f.grouping != "min2" || len(whole) > 4) {
		for len(whole) > 3 {
			size := (len(whole)-1)%3 + 1
			parts = append(parts, Part{"integer", whole[:size]}, Part{"group", ","})
			whole = whole[size:]
		}
	}
	parts = append(parts, Part{"integer", whole})
	if fraction != "" {
		parts = append(parts, Part{"decimal", "."}, Part{"fraction", fraction})
	}
	return parts
}

var compactNames = [...]struct{ short, long string }{{"K", "thousand"}, {"M", "million"}, {"B", "billion"}, {"T", "trillion"}}

func (f *NumberFormat) appendExponent(parts Parts, exponent int) Parts {
	switch {
	case f.notation == "scientific" || f.notation == "engineering":
		parts = append(parts, Part{"exponentSeparator", "E"})
		if exponent < 0 {
			parts, exponent = append(parts, Part{"exponentMinusSign", "-"}), -exponent
		}
		return append(parts, Part{"exponentInteger", strconv.Itoa(exponent)})
	case exponent == 0:
		return parts
	case f.compactDisplay == "long" && (f.style != "currency" || f.currencyDisplay == "name"):
		return append(parts, literal(" "), Part{"compact", compactNames[exponent/3-1].long})
	}
	return append(parts, Part{"compact", compactNames[exponent/3-1].short})
}

func (f *NumberFormat) appendSuffix(parts Parts, isOne bool) Parts {
	switch {
	case f.style == "percent" && f.notation == "compact":
		return append(parts, Part{"unit", "%"})
	case f.style == "percent":
		return append(parts, Part{"percentSign", "%"})
	case f.style == "currency" && f.currencyDisplay == "name":
		return append(parts, literal(" "), Part{"currency", f.currency.name.pick(isOne)})
	case f.style == "unit":
		name, spaced := strings.CutPrefix(f.unit.pick(isOne), " ")
		if spaced {
			parts = append(parts, literal(" "))
		}
		return append(parts, Part{"unit", name})
	}
	return parts
}
