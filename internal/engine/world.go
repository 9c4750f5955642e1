package engine

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	mathrand "math/rand/v2"
	"time"

	"github.com/codemode/codemode/boundary"
)

// world is the clock, the zone and the random numbers of a machine.
type world struct {
	environment *boundary.Environment
	generator   *mathrand.ChaCha8 // its output is fixed by a specification, and journals rely on that
}

func (w *world) now() int64 {
	if w.environment.Now != nil {
		return w.environment.Now().UnixMilli()
	}
	return time.Now().UnixMilli()
}

func (w *world) zone() *time.Location { return cmp.Or(w.environment.Zone, time.UTC) }

func (w *world) seed() (seed [32]byte) {
	if w.environment.Seed != nil {
		binary.LittleEndian.PutUint64(seed[:], w.environment.Seed())
	} else {
		rand.Read(seed[:])
	}
	return seed
}

func (w *world) reseed(seed [32]byte) { w.generator = mathrand.NewChaCha8(seed) }

func (w *world) random() uint64 {
	if w.generator == nil {
		w.reseed(w.seed())
	}
	return w.generator.Uint64()
}
