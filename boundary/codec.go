package boundary

import (
	"encoding/base64"
	"errors"
	"fmt"

	"github.com/codemode/codemode/internal/wire/cborcodec"
	"github.com/codemode/codemode/internal/wire/jsoncodec"
	"github.com/codemode/codemode/interp/value"
)

// encode writes what a flattener made. The bytes are charged but not held.
func encode(r *value.Run, plain value.Value, format Format) Data {
	if plain.IsUndefined() {
		return Data{Format: format}
	}
	if format == CBOR {
		return Data{CBOR, cborcodec.Write(r, plain)}
	}
	text, _ := jsoncodec.Write(r, plain, jsoncodec.Format{MapsAsObjects: true, Replace: func(_ *value.Object, _, v value.Value) value.Value {
		if b := v.Bytes(); b != nil {
			s, digits := r.NewASCII(base64.StdEncoding.EncodedLen(len(b.Data)))
			r.Step(len(b.Data) / 8)
			base64.StdEncoding.Encode(digits, b.Data)
			return s.Value()
		}
		return v
	}})
	return Data{JSON, text}
}

// decode makes a script's own copy of data from the host.
func decode(r *value.Run, data Data) (v value.Value, err error) {
	switch {
	case len(data.Bytes) == 0:
	case data.Format == CBOR:
		v, err = cborcodec.Read(r, data.Bytes, maxDataDepth)
	default:
		v, err = jsoncodec.Read(r, data.Bytes, maxDataDepth)
	}
	if errors.Is(err, jsoncodec.ErrTooDeep) || errors.Is(err, cborcodec.ErrTooDeep) {
		return v, errTooDeep
	}
	return v, err
}

var errTooDeep = fmt.Errorf("it is nested more than %d levels deep", maxDataDepth)
