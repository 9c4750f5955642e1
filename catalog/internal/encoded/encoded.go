// Package encoded lets the tools of this module that are declared as Go functions reply with
// what encoding/json cannot write: bytes, and objects with their keys in order.
package encoded

import (
	"reflect"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/wire/cboritem"
)

// A Reply encodes itself.
type Reply interface {
	Encode() boundary.Data
	// Shape is the type that gives the schema.
	Shape() reflect.Type
}

// Bytes is shown in signatures as a Uint8Array.
type Bytes []byte

// Binary reaches a script as {bytes: Uint8Array}.
type Binary struct {
	Bytes Bytes `json:"bytes"`
}

// Encode implements [Reply].
func (b Binary) Encode() boundary.Data {
	const key, headRoom = "bytes", 32
	out := cboritem.AppendHead(make([]byte, 0, len(b.Bytes)+headRoom), cboritem.Map, 1)
	out = append(cboritem.AppendHead(out, cboritem.Text, uint64(len(key))), key...)
	out = append(cboritem.AppendHead(out, cboritem.Bytes, uint64(len(b.Bytes))), b.Bytes...)
	return boundary.Data{Format: boundary.CBOR, Bytes: out}
}

// Shape implements [Reply].
func (Binary) Shape() reflect.Type { return reflect.TypeFor[Binary]() }

// JSON is a reply that is already written, and has the shape of a T.
type JSON[T any] []byte

// Encode implements [Reply].
func (j JSON[T]) Encode() boundary.Data { return boundary.Data{Bytes: j} }

// Shape implements [Reply].
func (JSON[T]) Shape() reflect.Type { return reflect.TypeFor[T]() }
