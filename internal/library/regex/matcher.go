package regex

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"github.com/codemode/codemode/internal/base/meter"
)

// A Matcher runs programs, one at a time. It keeps its scratch memory, so that a match
// normally allocates nothing. Subjects must be shorter than 2 GiB.
type Matcher struct {
	meter     meter.Meter
	unpaid    int // steps taken since the meter was last paid
	registers []int
	stack     []entry
	decoded   []uint16
}

// An entry of the backtracking stack is a choice to come back to, or a register to restore.
type entry struct {
	pc    int32 // the instruction that offers the choice, or ^register
	pos   int32 // the position, or the register's old value
	extra int32 // a run's shortest end, a lazy run's allowance, or a branch's target
}

const (
	entryBytes   = 12
	stepBatch    = 4096
	keptScratch  = 4096 // longer scratch is let go after the match that needed it
	unitsPerStep = 4    // how many code units a tight loop passes in a step
	searchSteps  = 3
	unset        = -1
)

// NewMatcher returns a Matcher that charges meter.
func NewMatcher(meter meter.Meter) *Matcher { return &Matcher{meter: meter} }

// Size gives the bytes of scratch memory that m holds now.
func (m *Matcher) Size() int {
	return cap(m.registers)*8 + cap(m.stack)*entryBytes + cap(m.decoded)*2
}

// FindASCII finds the first match of p in the ASCII string s at or after start, or with
// sticky only at start. It gives the start and end of each group, -1 for one that took no
// part, or nil for no match. The slice is valid until m is used again.
func (m *Matcher) FindASCII(p *Program, s string, start int, sticky bool) []int {
	// The engine only reads its subject, so it can look at the string's own bytes.
	return find(m, p, unsafe.Slice(unsafe.StringData(s), len(s)), s, start, sticky)
}

// FindUTF16 is [Matcher.FindASCII] for a subject of code units.
func (m *Matcher) FindUTF16(p *Program, s []uint16, start int, sticky bool) []int {
	if p.flags.Has(Unicode) && splitsPair(s, start) {
		start--
	}
	return find(m, p, s, "", start, sticky)
}

// MatchString reports whether p matches the UTF-8 string s.
func (m *Matcher) MatchString(p *Program, s string) bool {
	sticky := p.flags.Has(Sticky)
	m.meter.Step(len(s) / unitsPerStep)
	if isASCII(s) {
		return m.FindASCII(p, s, 0, sticky) != nil
	}
	m.meter.Step(len(s))
	if len(s) > cap(m.decoded) {
		m.meter.Alloc(2 * len(s))
		m.decoded = make([]uint16, 0, len(s))
	}
	units := m.decoded
	for _, c := range s {
		units = utf16.AppendRune(units, c)
	}
	return m.FindUTF16(p, units, 0, sticky) != nil
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// find does the work of both Find methods. text is s again if that is ASCII.
func find[U unit](m *Matcher, p *Program, s []U, text string, start int, sticky bool) []int {
	if start > len(s) {
		return nil
	}
	if p.registers > len(m.registers) {
		m.meter.Alloc(8 * p.registers)
		m.registers = make([]int, p.registers)
	}
	groups := m.registers[:2*p.groups]
	for i := range groups {
		groups[i] = unset
	}
	m.unpaid = searchSteps + len(groups)/unitsPerStep
	var found bool
	if sticky || p.hints.atInputStart {
		found = attempt(m, p, s, start)
	} else {
		found = search(m, p, s, text, start)
	}
	if cap(m.stack) > keptScratch || cap(m.decoded) > keptScratch {
		m.stack, m.decoded = nil, nil
	}
	m.pay()
	if !found {
		return nil
	}
	return groups
}

// pay stands apart so that work is small enough to inline.
//
//go:noinline
func (m *Matcher) pay() {
	steps := m.unpaid
	m.unpaid = 0
	m.meter.Step(steps)
}

// work counts steps, and pays once they make a batch.
func (m *Matcher) work(steps int) {
	m.unpaid += steps
	if m.unpaid > stepBatch {
		m.pay()
	}
}

// search makes an attempt at each position from pos on that the hints allow.
func search[U unit](m *Matcher, p *Program, s []U, text string, pos int) bool {
	h := &p.hints
	codePoints := p.flags.Has(Unicode)
	for requiredAt := -1; pos <= len(s); pos++ {
		if len(h.required) > 0 && pos > requiredAt {
			requiredAt = indexRequired(m, h, s, text, pos)
			if requiredAt < 0 {
				return false
			}
			earliest := requiredAt
			for earliest > pos && h.beforeRequired.has(lookAt(s, earliest-1)) {
				earliest--
			}
			m.work((requiredAt - earliest) / unitsPerStep)
			pos = earliest
		}
		from := pos
		pos = nextCandidate(h, s, pos)
		m.work(2 + (pos-from)/unitsPerStep)
		if pos > len(s) || codePoints && splitsPair(s, pos) {
			continue
		}
		if attempt(m, p, s, pos) {
			return true
		}
		if h.leadingRun != nil {
			pos, _ = scan(m, h.leadingRun, s, pos, unbounded, codePoints)
		}
	}
	return false
}

// nextCandidate gives the first position from pos on where a match may start, or one past the end.
func nextCandidate[U unit](h *searchHints, s []U, pos int) int {
	if h.atLineStart {
		for pos <= len(s) && !isLineStart(s, pos) {
			pos++
		}
		return pos
	}
	for pos <= len(s) && !h.first.has(lookAt(s, pos)) {
		pos++
	}
	return pos
}

func isLineStart[U unit](s []U, pos int) bool {
	return pos == 0 || isLineTerminator(rune(s[pos-1]))
}

// indexRequired finds the required text at or after from, or gives -1.
func indexRequired[U unit](m *Matcher, h *searchHints, s []U, text string, from int) int {
	if text != "" {
		offset := strings.Index(text[from:], h.requiredText)
		m.work(1 + choose(offset < 0, len(text)-from, offset)/(2*unitsPerStep))
		return choose(offset < 0, -1, from+offset)
	}
	for pos := from; pos < len(s); pos++ {
		skipped := pos
		for pos < len(s) && uint16(s[pos]) != h.required[0] {
			pos++
		}
		same := commonPrefix(s[pos:], h.required)
		m.work(1 + (pos-skipped+same)/unitsPerStep)
		if same == len(h.required) {
			return pos
		}
	}
	return -1
}

// commonPrefix counts the units that a and b start with alike.
func commonPrefix[A, B unit](a []A, b []B) int {
	a = a[:min(len(a), len(b))]
	for i, c := range a {
		if uint16(c) != uint16(b[i]) {
			return i
		}
	}
	return len(a)
}

func (m *Matcher) push(pc int32, pos, extra int) {
	if len(m.stack) == cap(m.stack) {
		m.growStack()
	}
	m.stack = append(m.stack, entry{pc, int32(pos), int32(extra)})
}

func (m *Matcher) growStack() {
	size := max(2*len(m.stack), 32)
	m.meter.Alloc(size * entryBytes)
	m.work(size)
	m.stack = append(make([]entry, 0, size), m.stack...)
}

// assign sets a register so that backtracking restores it.
func (m *Matcher) assign(register int32, value int) {
	m.push(^register, m.registers[register], 0)
	m.registers[register] = value
}

// dropChoices removes the choices above height, and keeps what restores registers.
func (m *Matcher) dropChoices(height int) {
	m.work(len(m.stack) - height)
	kept := slices.DeleteFunc(m.stack[height:], func(e entry) bool { return e.pc >= 0 })
	m.stack = m.stack[:height+len(kept)]
}

// unwind returns to height, restoring registers and trying no choice.
func (m *Matcher) unwind(height int) {
	for _, e := range slices.Backward(m.stack[height:]) {
		if e.pc < 0 {
			m.registers[^e.pc] = int(e.pos)
		}
	}
	m.stack = m.stack[:height]
}
