package plain

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"

	"github.com/fxamacker/cbor/v2"

	"github.com/codemode/codemode/internal/base/meter"
	"github.com/codemode/codemode/internal/wire/cboritem"
)

// ParseCBOR reads one CBOR item as the JSON that stands for it: bytes become base64
// text, undefined and numbers that are not finite become null, and tags other than
// bignums are dropped. The meter may be nil.
func ParseCBOR(data []byte, m meter.Meter) (*Node, error) {
	r := cborReader{newBuilder(data, m), cboritem.Scanner{Data: data}}
	n, err := r.value()
	if err == nil {
		err = r.End()
	}
	if err != nil {
		return nil, fmt.Errorf("invalid CBOR at byte %d: %w", r.Pos, err)
	}
	return &n, nil
}

type cborReader struct {
	builder
	cboritem.Scanner
}

func (r *cborReader) value() (Node, error) {
	h, err := r.Next()
	if err != nil {
		return Node{}, err
	}
	switch h.Major {
	case cboritem.Unsigned:
		return NewNumber(strconv.FormatUint(h.Argument, 10)), nil
	case cboritem.Text:
		text, err := r.Content(h)
		return NewString(string(text)), err
	case cboritem.Bytes:
		content, err := r.Content(h)
		r.meter.Alloc(base64.StdEncoding.EncodedLen(len(content)))
		return Node{kind: String, bytes: true, text: base64.StdEncoding.EncodeToString(content)}, err
	case cboritem.Array:
		return r.container(Array, h)
	case cboritem.Map:
		return r.container(Object, h)
	case cboritem.Simple:
		return r.simple(h), nil
	}
	n, err := r.Integer(h)
	if err != nil {
		return Node{}, err
	}
	words := len(n.Bits())
	r.meter.Step(words * (stepsPerNode + words/8)) // writing digits is not linear
	return NewNumber(n.String()), nil
}

func (r *cborReader) container(kind Kind, h cboritem.Head) (Node, error) {
	mark, err := r.open()
	if err != nil {
		return Node{}, err
	}
	for count := uint64(0); r.More(h, count); count++ {
		var key Node
		if kind == Object {
			key, err = r.value()
			if err != nil {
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

func (r *cborReader) simple(h cboritem.Head) Node {
	switch f, isFloat := r.Float(h); {
	case isFloat && !math.IsNaN(f) && !math.IsInf(f, 0):
		text, _ := json.Marshal(f) // which spells a finite number as JavaScript does
		return NewNumber(string(text))
	case !isFloat && (h.Argument == cboritem.False || h.Argument == cboritem.True):
		return NewBool(h.Argument == cboritem.True)
	}
	return NewNull()
}

// AppendCBOR appends n as CBOR. An integer stays exact, and members keep their order.
func (n *Node) AppendCBOR(out []byte) []byte {
	switch n.kind {
	case String:
		return appendCBORText(out, n.text)
	case Array:
		out = cboritem.AppendHead(out, cboritem.Array, uint64(len(n.children)))
	case Object:
		out = cboritem.AppendHead(out, cboritem.Map, uint64(len(n.children)))
	case Number:
		if integer, ok := new(big.Int).SetString(n.text, 10); ok {
			item, _ := cbor.Marshal(integer) // every integer can be encoded
			return append(out, item...)
		}
		f, _ := strconv.ParseFloat(n.text, 64) // out of range, it is infinite
		return cboritem.AppendFloat(out, f)
	case Bool:
		if n.IsTrue() {
			return cboritem.AppendHead(out, cboritem.Simple, cboritem.True)
		}
		return cboritem.AppendHead(out, cboritem.Simple, cboritem.False)
	default:
		return cboritem.AppendHead(out, cboritem.Simple, cboritem.Null)
	}
	for i := range n.children {
		if n.kind == Object {
			out = appendCBORText(out, n.children[i].Key)
		}
		out = n.children[i].AppendCBOR(out)
	}
	return out
}

func appendCBORText(out []byte, text string) []byte {
	return append(cboritem.AppendHead(out, cboritem.Text, uint64(len(text))), text...)
}
