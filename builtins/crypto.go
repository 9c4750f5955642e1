package builtins

import (
	"encoding/binary"
	"fmt"

	"github.com/codemode/codemode/interp/value"
)

func init() {
	defineNamespace("crypto",
		method("randomUUID", 0, fixed(40), cryptoRandomUUID),
		toStringTag("Crypto"),
	)
}

// cryptoRandomUUID draws on the host's random source, so that a run can be replayed.
func cryptoRandomUUID(r *value.Run, _ value.Value, _ value.Args) value.Value {
	var id [16]byte
	binary.BigEndian.PutUint64(id[:], r.Host.Random())
	binary.BigEndian.PutUint64(id[8:], r.Host.Random())
	id[6] = id[6]&0x0f | 0x40 // version 4
	id[8] = id[8]&0x3f | 0x80 // the variant of RFC 9562
	return r.NewString(fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])).Value()
}
