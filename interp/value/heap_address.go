package value

import "unsafe"

func addressOf[T any](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }

// extentOf returns where the storage of s starts, and its size in bytes.
func extentOf[T any](s []T) (address uintptr, size int) {
	first := unsafe.SliceData(s)
	return addressOf(first), cap(s) * int(unsafe.Sizeof(*first))
}

// slotStorage returns Slots with the room after it.
func (o *Object) slotStorage() []Value { return unsafe.Slice(o.slots, o.capacity) }
