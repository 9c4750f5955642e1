package value

import (
	"bytes"
	"strings"
)

// IndexOf returns where part first occurs in s from the given position on, or -1.
func (r *Run) IndexOf(s, part String, from int) int {
	if !s.IsASCII() || !part.IsASCII() {
		return r.indexOfUnits(s, part, from)
	}
	rest := s.ASCII()[from:]
	i := strings.Index(rest, part.ASCII())
	r.Step(searchSteps(len(rest), part.Len(), i))
	if i < 0 {
		return -1
	}
	return from + i
}

// searchSteps is the price of a search through so many bytes that found a part at i, or did not.
func searchSteps(text, part, i int) int {
	if i >= 0 {
		text = i + part
	}
	if part == 1 {
		text /= 8
	}
	return 1 + text/8
}

// indexOfUnits searches the bytes of s for those that part would have at its width.
func (r *Run) indexOfUnits(s, part String, from int) int {
	if part.Len() > s.Len()-from {
		return -1
	}
	var short [16]uint16
	wanted := part.bytes()
	switch {
	case s.IsASCII():
		r.Step(part.Len() / 8)
		if !allASCII(part.Units()) {
			return -1
		}
		return r.IndexOf(s, r.copyString(part), from)
	case part.IsASCII():
		units := short[:min(part.Len(), len(short))]
		if part.Len() > len(short) {
			r.Alloc(2 * part.Len())
			units = make([]uint16, part.Len())
		}
		widen(units, part.ASCII())
		wanted = bytesOf(units)
	}
	for text, at := s.bytes(), 2*from; ; at++ {
		i := bytes.Index(text[at:], wanted)
		r.Step(searchSteps(len(text)-at, len(wanted), i))
		if i < 0 {
			return -1
		}
		at += i
		if at%2 == 0 { // else it straddles units
			return at / 2
		}
	}
}
