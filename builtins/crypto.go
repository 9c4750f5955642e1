package builtins

import (
	"encoding/binary"
	"fmt"

	"github.com/codemode/codemode/interp/value"
)

var cryptoLibrary library

func init() { cryptoLibrary.declare(defineCrypto, "crypto", "CryptoKey") }

func defineCrypto() {
	cryptoLibrary.defineNamespace("crypto",
		method("getRandomValues", 1, scales(3), cryptoGetRandomValues),
		method("randomUUID", 0, fixed(40), cryptoRandomUUID),
		constant("subtle", newSubtleCrypto()),
		toStringTag("Crypto"),
	)
}

// fillRandomly draws on the host's random source, so that a run can be replayed.
func fillRandomly(r *value.Run, data []byte) {
	r.Step(len(data) / 4)
	for len(data) > 0 {
		var word [8]byte
		binary.BigEndian.PutUint64(word[:], r.Host.Random())
		data = data[copy(data, word[:]):]
	}
}

func cryptoRandomUUID(r *value.Run, _ value.Value, _ value.Args) value.Value {
	var id [16]byte
	fillRandomly(r, id[:])
	id[6] = id[6]&0x0f | 0x40 // version 4
	id[8] = id[8]&0x3f | 0x80 // the variant of RFC 9562
	return r.NewString(fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])).Value()
}

func cryptoGetRandomValues(r *value.Run, _ value.Value, args value.Args) value.Value {
	const maxBytes = 65536
	t := requiredArgument(r, args).TypedArray()
	if t == nil || t.Type == value.ElementFloat32 || t.Type == value.ElementFloat64 {
		throwDOMException(r, "TypeMismatchError", "The data argument must be an integer-type TypedArray")
	}
	if len(t.Data) > maxBytes {
		throwDOMException(r, "QuotaExceededError", "The requested length exceeds 65,536 bytes", "Fill one subarray() at a time.")
	}
	fillRandomly(r, t.Data)
	return args[0]
}
