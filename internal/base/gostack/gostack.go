// Package gostack grows the stack of a new goroutine at one stroke. Go would double it
// several times, and at each adjust all the frames that it has by then. It is not API.
package gostack

// Grow makes the caller's stack 16 KiB, which most scripts and tool calls need and few exceed.
//
//go:noinline
func Grow() {
	var room [10 << 10]byte
	keep(room[:])
}

// keep stops the compiler from dropping the room.
//
//go:noinline
func keep([]byte) {}
