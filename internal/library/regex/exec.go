package regex

import "unicode/utf8"

// attempt runs p from start. If it fails, it leaves the groups as later attempts need them.
//
// It is one function because a call for each instruction would double the time of a match.
// A case continues the loop when its instruction succeeds, and breaks to backtrack.
func attempt[U unit](m *Matcher, p *Program, s []U, start int) bool {
	code, registers := p.code, m.registers
	m.stack = m.stack[:0]
	pos, pc := start, int32(0)
	for {
		m.work(1)
		in := &code[pc]
		pc++
		switch in.op {
		case opMatch:
			registers[0], registers[1] = start, pos
			return true

		case opUnit:
			if pos < len(s) && int32(s[pos]) == in.x {
				pos++
				continue
			}
		case opLiteral:
			same := commonPrefix(s[pos:], p.literals[in.x:in.y])
			m.unpaid += same / unitsPerStep
			if same == int(in.y-in.x) {
				pos += same
				continue
			}
		case opSet:
			if pos == len(s) {
				break
			}
			if c := s[pos]; c < utf8.RuneSelf {
				if in.set.ascii[c] {
					pos++
					continue
				}
			} else if end, count := scan(m, in.set, s, pos, 1, in.flags.Has(Unicode)); count == 1 {
				pos = end
				continue
			}
		case opSetBack:
			if pos == 0 {
				break
			}
			m.unpaid += in.set.cost
			if c, width := charBefore(s, pos, in.flags.Has(Unicode)); in.set.has(c) {
				pos -= width
				continue
			}

		case opPossessiveRun, opGreedyRun:
			window := s[pos : pos+min(int(in.max), len(s)-pos)]
			count := asciiPrefix(in.set, window)
			m.unpaid += count / unitsPerStep
			shortest, end := pos+min(int(in.min), count), pos+count
			if count < len(window) && window[count] >= utf8.RuneSelf {
				shortest, count = scan(m, in.set, s, pos, int(in.min), in.flags.Has(Unicode))
				end, _ = scan(m, in.set, s, shortest, int(in.max-in.min), in.flags.Has(Unicode))
			}
			if count < int(in.min) {
				break
			}
			pos = end
			if in.op == opPossessiveRun {
				continue
			}
			pos = giveBack(m, in, pc-1, s, end, shortest)
			if pos >= 0 {
				continue
			}
		case opLazyRun:
			if end, count := scan(m, in.set, s, pos, int(in.min), in.flags.Has(Unicode)); count == int(in.min) {
				pos = takeMore(m, in, pc-1, s, end, int(in.max-in.min), false)
				if pos >= 0 {
					continue
				}
			}

		case opJump:
			pc = in.x
			continue
		case opSplit:
			next := lookAt(s, pos)
			if in.xFilter.has(next) {
				if in.yFilter.has(next) {
					m.push(pc-1, pos, int(in.y))
				}
				pc = in.x
				continue
			}
			if in.yFilter.has(next) {
				pc = in.y
				continue
			}

		case opSave:
			m.assign(in.register, pos)
			continue
		case opSaveFinal:
			registers[in.register] = pos
			continue
		case opClear:
			m.clear(in.x, in.y)
			continue
		case opProgress:
			if registers[in.register] != pos {
				continue
			}
		case opCountStart:
			m.assign(in.register, 0)
			continue
		case opCountTest:
			pc = m.turnOrLeave(in, pc-1, pos)
			continue
		case opCountTurn:
			if count := registers[in.register]; count < int(in.min) || registers[in.register+1] != pos {
				m.assign(in.register, count+1)
				pc = in.x
				continue
			}

		case opInputStart:
			if pos == 0 {
				continue
			}
		case opInputEnd:
			if pos == len(s) {
				continue
			}
		case opLineStart:
			if isLineStart(s, pos) {
				continue
			}
		case opLineEnd:
			if pos == len(s) || isLineTerminator(rune(s[pos])) {
				continue
			}
		case opWordBoundary, opNotWordBoundary:
			if (isWordAt(s, pos-1, in.flags) != isWordAt(s, pos, in.flags)) == (in.op == opWordBoundary) {
				continue
			}

		case opLookStart:
			registers[in.register], registers[in.register+1] = len(m.stack), pos
			continue
		case opLookAccept:
			m.dropChoices(registers[in.register])
			pos = registers[in.register+1]
			continue
		case opLookReject:
			m.unwind(registers[in.register])

		case opReference, opReferenceBack:
			pos = matchReference(m, in, s, pos)
			if pos >= 0 {
				continue
			}
		}
		if len(m.stack) == 0 {
			return false
		}
		pc, pos = backtrack(m, code, s)
		if pos < 0 {
			return false
		}
	}
}

// backtrack undoes work up to the latest choice that has an option left, and says where to
// go on. The position is negative if there is no such choice.
func backtrack[U unit](m *Matcher, code []instruction, s []U) (pc int32, pos int) {
	for len(m.stack) > 0 {
		e := m.stack[len(m.stack)-1]
		m.stack = m.stack[:len(m.stack)-1]
		m.work(1)
		if e.pc < 0 {
			m.registers[^e.pc] = int(e.pos)
			continue
		}
		switch in := &code[e.pc]; in.op {
		case opGreedyRun:
			pos = giveBack(m, in, e.pc, s, int(e.pos)-1, int(e.extra))
		case opLazyRun:
			pos = takeMore(m, in, e.pc, s, int(e.pos), int(e.extra), true)
		default:
			return e.extra, int(e.pos)
		}
		if pos >= 0 {
			return e.pc + 1, pos
		}
	}
	return 0, -1
}

// asciiPrefix counts the ASCII members of the set that s starts with.
func asciiPrefix[U unit](set *charSet, s []U) int {
	for i, c := range s {
		if c >= utf8.RuneSelf || !set.ascii[c] {
			return i
		}
	}
	return len(s)
}

// scan passes over at most limit characters of set.
func scan[U unit](m *Matcher, set *charSet, s []U, pos, limit int, codePoints bool) (end, count int) {
	for count < limit && pos < len(s) {
		if s[pos] < utf8.RuneSelf {
			ascii := asciiPrefix(set, s[pos:pos+min(limit-count, len(s)-pos)])
			m.work(1 + ascii/unitsPerStep)
			if ascii == 0 {
				break
			}
			pos, count = pos+ascii, count+ascii
			continue
		}
		m.work(set.cost)
		c, width := charAfter(s, pos, codePoints)
		if !contains(set.wide, c) {
			break
		}
		pos, count = pos+width, count+1
	}
	return pos, count
}

// giveBack finds the last end of a greedy run, from end down to shortest, at which the rest
// of the pattern may match, or gives -1. One entry stands for all the shorter ends.
func giveBack[U unit](m *Matcher, in *instruction, pc int32, s []U, end, shortest int) int {
	pos := end
	for ; pos >= shortest; pos-- {
		if next := lookAt(s, pos); in.xFilter.has(next) && !(next == beyondASCII && in.flags.Has(Unicode) && splitsPair(s, pos)) {
			break
		}
	}
	m.unpaid += 1 + (end-pos)/unitsPerStep
	if pos < shortest {
		return -1
	}
	if pos > shortest {
		m.push(pc, pos, shortest)
	}
	return pos
}

// takeMore finds the first end of a lazy run, at most allowance characters on from pos, at
// which the rest of the pattern may match, or gives -1. With tried, pos itself has failed.
func takeMore[U unit](m *Matcher, in *instruction, pc int32, s []U, pos, allowance int, tried bool) int {
	for ; tried || !in.xFilter.has(lookAt(s, pos)); allowance-- {
		if allowance == 0 || pos == len(s) {
			return -1
		}
		c, width, cost := rune(s[pos]), 1, 1
		if c >= utf8.RuneSelf {
			c, width = charAfter(s, pos, in.flags.Has(Unicode))
			cost += in.set.cost
		}
		m.work(cost)
		if !in.set.has(c) {
			return -1
		}
		pos, tried = pos+width, false
	}
	m.push(pc, pos, allowance)
	return pos
}

// clear unsets the registers from lo up to hi.
func (m *Matcher) clear(lo, hi int32) {
	m.unpaid += int(hi - lo)
	for register := lo; register < hi; register++ {
		if m.registers[register] != unset {
			m.assign(register, unset)
		}
	}
}

// turnOrLeave says where a counted loop goes next, and leaves the other way as a choice.
func (m *Matcher) turnOrLeave(in *instruction, pc int32, pos int) int32 {
	switch count := m.registers[in.register]; {
	case count < int(in.min):
		return in.x
	case count >= int(in.max):
		return in.y
	case in.lazy:
		m.push(pc, pos, int(in.x))
		return in.y
	}
	m.push(pc, pos, int(in.y))
	return in.x
}

// matchReference matches the text of a group again, and gives the new position or -1.
func matchReference[U unit](m *Matcher, in *instruction, s []U, pos int) int {
	from, to := m.registers[2*in.x], m.registers[2*in.x+1]
	if from == unset || to == unset {
		return pos
	}
	start, next := pos, pos+to-from
	if in.op == opReferenceBack {
		start = pos - (to - from)
		next = start
	}
	if next < 0 || next > len(s) || in.flags.Has(Unicode) && splitsPair(s, next) {
		return -1
	}
	return choose(sameText(m, s[from:to], s[start:start+to-from], in.flags), next, -1)
}

// sameText compares texts of one length. Case folding never changes a character's width.
func sameText[U unit](m *Matcher, a, b []U, flags Flags) bool {
	const foldSteps = 12
	if !flags.Has(IgnoreCase) {
		same := commonPrefix(a, b)
		m.work(1 + same/unitsPerStep)
		return same == len(a)
	}
	f := foldingFor(flags)
	for pos := 0; pos < len(a); {
		x, width := charAfter(a, pos, flags.Has(Unicode))
		y, _ := charAfter(b, pos, flags.Has(Unicode))
		m.work(choose(x == y, 1, foldSteps))
		if !f.equal(x, y) {
			return false
		}
		pos += width
	}
	return true
}
