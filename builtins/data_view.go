package builtins

import (
	"slices"

	"github.com/codemode/codemode/internal/library/inspect"
	"github.com/codemode/codemode/interp/value"
)

var dataViewPrototype = value.NewSharedPrototype(value.ObjectPrototype)

func defineDataView() {
	typedArrayLibrary.defineClass(class{name: "DataView", length: 1, cost: fixed(4), construct: dataViewConstruct, prototype: dataViewPrototype})
	define("DataView.prototype", dataViewPrototype,
		field("DataView", "buffer", func(r *value.Run, v *dataView) value.Value { return bufferOf(r, v.block) }),
		field("DataView", "byteLength", func(_ *value.Run, v *dataView) value.Value { return value.Int(len(v.data)) }),
		field("DataView", "byteOffset", func(_ *value.Run, v *dataView) value.Value { return value.Int(v.offset) }),
		toStringTag("DataView"),
	)
	for e := range value.ElementTypes {
		if e != value.ElementUint8Clamped {
			define("DataView.prototype", dataViewPrototype,
				method("get"+e.String(), 1, fixed(2), dataViewGetter(e)),
				method("set"+e.String(), 2, fixed(2), dataViewSetter(e)),
			)
		}
	}
}

// dataView's data is the part of block that starts at offset.
type dataView struct {
	data   []byte
	block  *value.Block
	offset int
}

func (v *dataView) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[dataView]())
	v.block.Trace(w)
}

// PlainData gives the bytes in view.
func (v *dataView) PlainData(r *value.Run) value.Value {
	return viewBytes(r, v.block, v.offset, len(v.data))
}

// Inspect shows where the view lies in its buffer.
func (v *dataView) Inspect(r *value.Run) inspect.View {
	return inspect.View{Fields: []inspect.Field{
		{Name: "byteLength", Value: value.Int(len(v.data)), Internal: true},
		{Name: "byteOffset", Value: value.Int(v.offset), Internal: true},
		{Name: "buffer", Value: bufferOf(r, v.block), Internal: true},
	}}
}

func newDataView(r *value.Run, proto *value.Object, block *value.Block, offset, length int) *value.Object {
	o, _ := value.NewOpaque(r, r.InstanceShape(proto), dataView{block.Data[offset:][:length], block, offset})
	return o
}

func dataViewConstruct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	b, ok := value.DataOf[*arrayBuffer](args.At(0))
	if !ok {
		r.Throw(r.Errorf(value.TypeErrorPrototype, "First argument to DataView constructor must be an ArrayBuffer").
			Hint("For a Uint8Array or a Buffer, write new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength).").Value())
	}
	offset, length := viewRange(r, b.block, 1, args.From(1))
	return newDataView(r, r.ProtoFor(newTarget, dataViewPrototype), b.block, offset, length)
}

// viewRange reads the arguments (byteOffset, length) of a view whose elements have that size.
func viewRange(r *value.Run, block *value.Block, size int64, args value.Args) (offset, length int) {
	start := toIndex(r, args.At(0), "start offset")
	if start%size != 0 {
		r.ThrowRangeError("Start offset of %s should be a multiple of %d", r.Callee().Code.Name.ASCII(), size)
	}
	room := int64(len(block.Data)) - start
	count := room / size
	if !args.At(1).IsUndefined() {
		count = toIndex(r, args[1], "length")
	} else if room%size != 0 {
		r.ThrowRangeError("Byte length of %s should be a multiple of %d", r.Callee().Code.Name.ASCII(), size)
	}
	if room < 0 {
		r.ThrowRangeError("Start offset %d is outside the bounds of the buffer", start)
	}
	if count*size > room {
		r.ThrowRangeError("Invalid length %d: the buffer has %d bytes from offset %d on", count, room, start)
	}
	return int(start), int(count)
}

// place returns the bytes of an element at that offset, or throws.
func (v *dataView) place(r *value.Run, offset int64, e value.ElementType) []byte {
	if offset+int64(e.Size()) > int64(len(v.data)) {
		r.ThrowRangeError("Offset is outside the bounds of the DataView")
	}
	return v.data[offset:][:e.Size()]
}

func dataViewGetter(e value.ElementType) value.Native {
	return func(r *value.Run, this value.Value, args value.Args) value.Value {
		view := receiver[*dataView](r, this, "DataView")
		return loadNumber(r, e, view.place(r, toIndex(r, args.At(0), "offset"), e), args.At(1).Truthy())
	}
}

func dataViewSetter(e value.ElementType) value.Native {
	return func(r *value.Run, this value.Value, args value.Args) value.Value {
		view := receiver[*dataView](r, this, "DataView")
		offset, number := toIndex(r, args.At(0), "offset"), e.Convert(r, args.At(1))
		storeNumber(e, view.place(r, offset, e), number, args.At(2).Truthy())
		return value.Undefined
	}
}

// loadNumber reads the one element that fills place.
func loadNumber(r *value.Run, e value.ElementType, place []byte, littleEndian bool) value.Value {
	if littleEndian {
		return e.Load(r, place, 0)
	}
	var reversed [8]byte
	for i, b := range place {
		reversed[len(place)-1-i] = b
	}
	return e.Load(r, reversed[:], 0)
}

// storeNumber fills place with one element, which is already converted.
func storeNumber(e value.ElementType, place []byte, number value.Value, littleEndian bool) {
	e.Store(place, 0, number)
	if !littleEndian {
		slices.Reverse(place)
	}
}
