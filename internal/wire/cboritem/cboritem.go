// Package cboritem reads and writes the framing of CBOR (RFC 8949), for code that
// walks containers itself to keep the order of map keys. It is not API.
package cboritem

import (
	"encoding/binary"
	"errors"
	"math"
	"math/big"

	"github.com/fxamacker/cbor/v2"
)

// Major is the major type of an item.
type Major byte

// The major types.
const (
	Unsigned Major = iota
	Negative
	Bytes
	Text
	Array
	Map
	// Bignum is the only tag that a Scanner reports. It skips the others.
	Bignum
	Simple
)

const (
	tagBignum         = 2
	tagNegativeBignum = 3
	breakCode         = 0xff
	float64Code       = 0xfb
)

var errTruncated = errors.New("it ends early")

// Head starts every item.
type Head struct {
	Major Major
	// Argument is an integer's magnitude, or the length of a string or a container.
	Argument   uint64
	indefinite bool
	start      int
}

// Scanner reads items from Data.
type Scanner struct {
	Data []byte
	Pos  int
}

func (s *Scanner) take(n uint64) ([]byte, error) {
	if n > uint64(len(s.Data)-s.Pos) {
		return nil, errTruncated
	}
	s.Pos += int(n)
	return s.Data[s.Pos-int(n) : s.Pos], nil
}

// Next reads the head of the next item.
func (s *Scanner) Next() (Head, error) {
	h, err := s.head()
	for err == nil && h.Major == Bignum && h.Argument != tagBignum && h.Argument != tagNegativeBignum {
		h, err = s.head()
	}
	return h, err
}

func (s *Scanner) head() (Head, error) {
	first, err := s.take(1)
	if err != nil {
		return Head{}, err
	}
	h := Head{start: s.Pos - 1, Major: Major(first[0] >> 5)}
	switch info := first[0] & 31; {
	case info < 24:
		h.Argument = uint64(info)
	case info < 28:
		var argument []byte
		argument, err = s.take(1 << (info - 24))
		for _, b := range argument {
			h.Argument = h.Argument<<8 | uint64(b)
		}
	case info == 31 && Bytes <= h.Major && h.Major <= Map:
		h.indefinite = true
	default:
		err = errors.New("no item starts like this")
	}
	return h, err
}

// More reports whether h holds another item, or pair, after count of them.
func (s *Scanner) More(h Head, count uint64) bool {
	if !h.indefinite {
		return count < h.Argument
	}
	if s.Pos < len(s.Data) && s.Data[s.Pos] == breakCode {
		s.Pos++
		return false
	}
	return true
}

// Content reads the bytes of a byte string or a text string.
func (s *Scanner) Content(h Head) (whole []byte, err error) {
	if !h.indefinite {
		return s.take(h.Argument)
	}
	for s.More(h, 0) {
		part, err := s.head()
		if err != nil {
			return nil, err
		}
		if part.Major != h.Major || part.indefinite {
			return nil, errors.New("a string has a part of another type")
		}
		content, err := s.take(part.Argument)
		if err != nil {
			return nil, err
		}
		whole = append(whole, content...)
	}
	return whole, nil
}

// Integer reads an Unsigned, a Negative or a Bignum.
func (s *Scanner) Integer(h Head) (*big.Int, error) {
	n := new(big.Int).SetUint64(h.Argument)
	if h.Major == Bignum {
		inner, err := s.head()
		if err != nil || inner.Major != Bytes {
			return nil, errors.New("a bignum holds no bytes")
		}
		magnitude, err := s.Content(inner)
		if err != nil {
			return nil, err
		}
		n.SetBytes(magnitude)
	}
	if h.Major == Negative || h.Major == Bignum && h.Argument == tagNegativeBignum {
		n.Not(n)
	}
	return n, nil
}

// The arguments of the Simple items that are not numbers.
const (
	False = 20 + iota
	True
	Null
	Undefined
)

// Float returns the number that a Simple item is, if it is one.
func (s *Scanner) Float(h Head) (f float64, ok bool) {
	item := s.Data[h.start:s.Pos]
	if item[0] == float64Code {
		return math.Float64frombits(h.Argument), true
	}
	if len(item) <= 2 {
		return 0, false
	}
	var short float64
	err := cbor.Unmarshal(item, &short)
	return short, err == nil
}

// End reports bytes that are left over.
func (s *Scanner) End() error {
	if s.Pos < len(s.Data) {
		return errors.New("more follows the value")
	}
	return nil
}

// AppendHead appends a head in its shortest form.
func AppendHead(out []byte, major Major, argument uint64) []byte {
	switch first := byte(major << 5); {
	case argument < 24:
		return append(out, first|byte(argument))
	case argument <= math.MaxUint8:
		return append(out, first|24, byte(argument))
	case argument <= math.MaxUint16:
		return binary.BigEndian.AppendUint16(append(out, first|25), uint16(argument))
	case argument <= math.MaxUint32:
		return binary.BigEndian.AppendUint32(append(out, first|26), uint32(argument))
	default:
		return binary.BigEndian.AppendUint64(append(out, first|27), argument)
	}
}

// AppendFloat appends a 64-bit float.
func AppendFloat(out []byte, f float64) []byte {
	return binary.BigEndian.AppendUint64(append(out, float64Code), math.Float64bits(f))
}
