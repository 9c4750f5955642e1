package plain

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/fxamacker/cbor/v2"
)

// The major types and other constants of RFC 8949.
const (
	majorUnsigned = iota
	majorNegative
	majorBytes
	majorText
	majorArray
	majorMap
	majorTag
	majorSimple

	tagBignum         = 2
	tagNegativeBignum = 3
	breakCode         = "\xff"
)

var errTruncated = errors.New("it ends early")

// ParseCBOR reads one CBOR item as the JSON that stands for it: bytes become base64
// text, undefined and numbers that are not finite become null, and tags other than
// bignums are dropped. The meter may be nil.
func ParseCBOR(data []byte, m Meter) (*Node, error) {
	r := cborReader{newBuilder(data, m)}
	n, err := r.value()
	if err == nil && r.pos < len(r.source) {
		err = errors.New("more follows the value")
	}
	if err != nil {
		return nil, fmt.Errorf("invalid CBOR at byte %d: %w", r.pos, err)
	}
	return &n, nil
}

type cborReader struct{ builder }

// head starts every item.
type head struct {
	start      int
	major      byte
	argument   uint64
	indefinite bool
}

func (r *cborReader) take(n uint64) (string, error) {
	if n > uint64(len(r.source)-r.pos) {
		return "", errTruncated
	}
	r.pos += int(n)
	return r.source[r.pos-int(n) : r.pos], nil
}

func (r *cborReader) head() (head, error) {
	first, err := r.take(1)
	if err != nil {
		return head{}, err
	}
	h := head{start: r.pos - 1, major: first[0] >> 5}
	switch info := first[0] & 31; {
	case info < 24:
		h.argument = uint64(info)
	case info < 28:
		var argument string
		argument, err = r.take(1 << (info - 24))
		for i := range len(argument) {
			h.argument = h.argument<<8 | uint64(argument[i])
		}
	case info == 31 && majorBytes <= h.major && h.major <= majorMap:
		h.indefinite = true
	default:
		err = errors.New("no item starts like this")
	}
	return h, err
}

// more reports whether h holds another item after count of them.
func (r *cborReader) more(h head, count uint64) bool {
	if h.indefinite {
		return !r.accept(breakCode)
	}
	return count < h.argument
}

func (r *cborReader) value() (Node, error) {
	h, err := r.head()
	for err == nil && h.major == majorTag && h.argument != tagBignum && h.argument != tagNegativeBignum {
		h, err = r.head()
	}
	if err != nil {
		return Node{}, err
	}
	switch h.major {
	case majorUnsigned:
		return NewNumber(strconv.FormatUint(h.argument, 10)), nil
	case majorNegative:
		n := new(big.Int).SetUint64(h.argument)
		return NewNumber(n.Not(n).String()), nil
	case majorBytes, majorText:
		s, err := r.content(h)
		if h.major == majorBytes {
			r.meter.Alloc(base64.StdEncoding.EncodedLen(len(s)))
			s = base64.StdEncoding.EncodeToString([]byte(s))
		}
		return NewString(s), err
	case majorArray:
		return r.container(Array, h)
	case majorMap:
		return r.container(Object, h)
	case majorTag:
		return r.bignum(h.argument == tagNegativeBignum)
	}
	return r.simple(h)
}

func (r *cborReader) content(h head) (string, error) {
	if !h.indefinite {
		return r.take(h.argument)
	}
	var whole strings.Builder
	for !r.accept(breakCode) {
		part, err := r.head()
		if err != nil {
			return "", err
		}
		if part.major != h.major || part.indefinite {
			return "", errors.New("a string has a part of another type")
		}
		s, err := r.take(part.argument)
		if err != nil {
			return "", err
		}
		whole.WriteString(s)
	}
	return whole.String(), nil
}

func (r *cborReader) container(kind Kind, h head) (Node, error) {
	mark, err := r.open()
	if err != nil {
		return Node{}, err
	}
	for count := uint64(0); r.more(h, count); count++ {
		var key Node
		if kind == Object {
			if key, err = r.value(); err != nil {
				return Node{}, err
			}
			if key.kind >= Array {
				return Node{}, errors.New("a map key is not a scalar")
			}
		}
		child, err := r.value()
		if err != nil {
			return Node{}, err
		}
		r.add(child.Named(key.text))
	}
	return r.close(kind, mark), nil
}

func (r *cborReader) bignum(negative bool) (Node, error) {
	h, err := r.head()
	if err != nil || h.major != majorBytes {
		return Node{}, errors.New("a bignum holds no bytes")
	}
	magnitude, err := r.content(h)
	if err != nil {
		return Node{}, err
	}
	words := len(magnitude)/8 + 1
	r.meter.Step(words * (stepsPerNode + words/8)) // writing digits is not linear
	n := new(big.Int).SetBytes([]byte(magnitude))
	if negative {
		n.Not(n)
	}
	return NewNumber(n.String()), nil
}

func (r *cborReader) simple(h head) (Node, error) {
	var value any
	if err := cbor.Unmarshal([]byte(r.source[h.start:r.pos]), &value); err != nil {
		return Node{}, err
	}
	switch value := value.(type) {
	case bool:
		return NewBool(value), nil
	case float64:
		if !math.IsNaN(value) && !math.IsInf(value, 0) {
			return NewNumber(strconv.FormatFloat(value, 'g', -1, 64)), nil
		}
	}
	return NewNull(), nil
}
