package interp

import (
	"sync"

	"github.com/codemode/codemode/internal/base/slab"
	"github.com/codemode/codemode/interp/value"
)

// arena is the memory of one script's commonest nodes. Allocating and collecting them is much
// of what a short script costs, so a host that is done with a heap gives it back.
type arena struct {
	codes        slab.Of[value.Code]
	closures     slab.Of[closureSite]
	steps        slab.Of[step]
	operands     slab.Of[operand]
	keys         slab.Of[value.Key]
	members      slab.Of[memberSite]
	methodCalls  slab.Of[methodCall]
	lendingCalls slab.Of[lendingCall]
	arrays       slab.Of[arraySite]
	objects      slab.Of[objectSite]
}

var arenas = sync.Pool{New: func() any { return new(arena) }}

// maxReusedSource keeps a large script's memory out of the pool.
const maxReusedSource = 16 << 10

// newArena gives a used one only to a script that will give it back, as it may be larger than what that is charged.
func newArena(scope Scope) *arena {
	if scope.Bindings != nil || scope.File != "" {
		return new(arena)
	}
	return arenas.Get().(*arena)
}

// Release lets a later script reuse the memory of this one's nodes. Nothing may use its heap afterward.
func (x *Execution) Release() {
	u, a := x.unit, x.unit.arena
	u.arena = nil
	if len(u.source.Text) > maxReusedSource {
		return
	}
	for _, part := range [...]interface{ Reset() }{&a.codes, &a.closures, &a.steps, &a.operands, &a.keys, &a.members,
		&a.methodCalls, &a.lendingCalls, &a.arrays, &a.objects} {
		part.Reset()
	}
	arenas.Put(a)
}
