package libm

// Each table has this many entries to the unit.
const tableBits, tableSteps = 7, 1 << 7

// powerTable holds 2 ** (i/tableSteps).
var powerTable = func() (table [tableSteps]wide) {
	var factor wide
	for _, term := range taylorTerms(wide{ln2.high / tableSteps, ln2.low / tableSteps}) {
		factor = factor.add(term)
	}
	table[0] = one
	for i := 1; i < len(table); i++ {
		table[i] = table[i-1].times(factor)
	}
	return table
}()

// taylorTerms returns xⁿ/n! for a small x, as far as double width reaches.
func taylorTerms(x wide) (terms [12]wide) {
	terms[0] = one
	for n := 1; n < len(terms); n++ {
		terms[n] = terms[n-1].times(x).over(wide{high: float64(n)})
	}
	return terms
}

// The logarithms span √½ to √2.
const firstLogEntry, lastLogEntry = 90, 182

// logEntry has the float nearest to 1/x, and minus the logarithm of that.
type logEntry struct {
	inverse float64
	log     wide
}

// logTable is for x = (firstLogEntry+i) / tableSteps. It sums 2(s + s³/3 + s⁵/5 + …).
var logTable = func() (table [lastLogEntry - firstLogEntry + 1]logEntry) {
	var reciprocals [16]wide
	for n := range reciprocals {
		reciprocals[n] = wide{high: 2}.over(wide{high: float64(2*n + 1)})
	}
	for i := range table {
		inverse := tableSteps / float64(firstLogEntry+i)
		s := exactSum(1, -inverse).over(exactSum(1, inverse))
		square, sum := s.times(s), wide{}
		for n := len(reciprocals) - 1; n >= 0; n-- {
			sum = reciprocals[n].add(sum.times(square))
		}
		table[i] = logEntry{inverse, sum.times(s)}
	}
	return table
}()

// circlePoint has the cosine and the sine of an angle.
type circlePoint struct{ x, y wide }

// circleTable is for the angles i/tableSteps, to just past π/4.
var circleTable = func() (table [104]circlePoint) {
	var turn circlePoint
	for n, term := range taylorTerms(wide{high: 1.0 / tableSteps}) {
		if n&2 != 0 {
			term = term.negated()
		}
		if n&1 == 0 {
			turn.x = turn.x.add(term)
		} else {
			turn.y = turn.y.add(term)
		}
	}
	table[0].x = one
	for i := 1; i < len(table); i++ {
		p := table[i-1]
		table[i] = circlePoint{p.x.times(turn.x).add(p.y.times(turn.y).negated()), p.y.times(turn.x).add(p.x.times(turn.y))}
	}
	return table
}()
