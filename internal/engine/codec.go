package engine

import (
	"encoding/base64"
	"errors"
	"fmt"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/wire/cborcodec"
	"github.com/codemode/codemode/internal/wire/jsoncodec"
	"github.com/codemode/codemode/internal/wire/stored"
	"github.com/codemode/codemode/interp/value"
)

// encode writes what a flattener made. The bytes are charged but not held.
func encode(r *value.Run, plain value.Value, format boundary.Format) boundary.Data {
	if plain.IsUndefined() {
		return boundary.Data{Format: format}
	}
	if format == boundary.CBOR {
		return boundary.Data{Format: boundary.CBOR, Bytes: cborcodec.Write(r, plain)}
	}
	return boundary.Data{Bytes: writeJSON(r, plain, func(_ *value.Object, _, v value.Value) value.Value { return bytesAsBase64(r, v) })}
}

func writeJSON(r *value.Run, plain value.Value, replace func(holder *value.Object, key, v value.Value) value.Value) []byte {
	text, _ := jsoncodec.Write(r, plain, jsoncodec.Format{MapsAsObjects: true, Replace: replace})
	return text
}

func bytesAsBase64(r *value.Run, v value.Value) value.Value {
	b := v.Bytes()
	if b == nil {
		return v
	}
	s, digits := r.NewASCII(base64.StdEncoding.EncodedLen(len(b.Data)))
	r.Step(len(b.Data) / 8)
	base64.StdEncoding.Encode(digits, b.Data)
	return s.Value()
}

// decode makes a script's own copy of data from the host.
func decode(r *value.Run, data boundary.Data) (v value.Value, err error) {
	switch {
	case len(data.Bytes) == 0:
	case data.Format == boundary.CBOR:
		v, err = cborcodec.Read(r, data.Bytes, stored.MaxDepth)
	default:
		v, err = jsoncodec.Read(r, data.Bytes, stored.MaxDepth)
	}
	if errors.Is(err, jsoncodec.ErrTooDeep) || errors.Is(err, cborcodec.ErrTooDeep) {
		return v, errTooDeep
	}
	return v, err
}

var errTooDeep = fmt.Errorf("it is nested more than %d levels deep", stored.MaxDepth)
