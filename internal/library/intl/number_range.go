package intl

import (
	"slices"
	"strings"
	"unicode/utf8"
)

func checkRange(start, end Decimal) error {
	if start.isNaN() || end.isNaN() {
		return rangeError("The ends of a range must be numbers, and one is NaN")
	}
	return nil
}

// FormatRange writes a range of numbers. Each part's note is its source.
func (f *NumberFormat) FormatRange(start, end Decimal) (Parts, error) {
	if err := checkRange(start, end); err != nil {
		return nil, err
	}
	a, b := f.round(start), f.round(end)
	if a.equals(b.Decimal) && a.exponent == b.exponent {
		return f.withName(f.appendSigned(nil, a, true), f.nameCategory(a)).note(sharedInRange), nil
	}
	parts := f.withName(f.between(a, b), f.locale.rangeCategory(f.nameCategory(a), f.nameCategory(b)))
	for i := range parts {
		if parts[i].Note == "" {
			parts[i].Note = sharedInRange
		}
	}
	return parts, nil
}

// between writes two numbers with a dash. They share their affixes if those are the
// same and longer than one character: "3–5 €", but "$3 – $5".
func (f *NumberFormat) between(a, b rounded) Parts {
	frameA, frameB := f.frame(a, false), f.frame(b, false)
	before, after := f.appendAffix(nil, &frameA, frameA.before), f.appendAffix(nil, &frameA, frameA.after)
	length := utf8.RuneCountInString(before.String() + after.String())
	isShared := frameA == frameB && length > 1

	_, dash, _ := around(f.system.rangePattern)
	if !isShared && length > 0 || f.isScientific() && a.special == "" {
		dash = " " + strings.Trim(dash, " ") + " "
	}
	middle := Parts{}.add(literal, dash)
	if isShared {
		return slices.Concat(f.appendBefore(nil, &frameA, a), f.appendBody(nil, a).note(startOfRange), middle,
			f.appendBody(nil, b).note(endOfRange), f.appendAfter(nil, &frameB, b))
	}
	return slices.Concat(f.appendSigned(nil, a, false).note(startOfRange), middle, f.appendSigned(nil, b, false).note(endOfRange))
}
