package boundary

// Format is an encoding of plain data.
type Format uint8

// The formats that a tool or a host may speak.
const (
	JSON Format = iota // RFC 8259, with integers of any size
	CBOR               // RFC 8949, which also carries bytes
)

// String names the format.
func (f Format) String() string {
	if f == CBOR {
		return "CBOR"
	}
	return "JSON"
}

// Data is one encoded value. Without bytes it is no value at all, which a
// script sees as undefined.
type Data struct {
	Format Format
	Bytes  []byte
}
