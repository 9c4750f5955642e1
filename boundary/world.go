package boundary

import (
	"crypto/rand"
	"encoding/binary"
	mathrand "math/rand/v2"
	"strconv"
	"time"
)

// Environment is what a script can learn of the world, tools aside.
type Environment struct {
	// Now is the clock behind Date. The default is [time.Now]. Timers and the time
	// limit always go by real time.
	Now func() time.Time
	// Zone is the local time zone. The default is UTC.
	Zone *time.Location
	// Seed gives the seed of Math.random and crypto.randomUUID, once for each run or
	// session that uses them. The default is a random one.
	Seed func() uint64
}

// world is the way by which all that may differ between two runs of a script reaches
// it: the clock, the zone, random numbers, what the helpers answer, and which reply or
// timer comes next. Besides that there are only the host's decisions on calls (see
// decide), the time limit and cancellation.
type world struct {
	*Environment
	generator *mathrand.ChaCha8 // its output is fixed by a specification
}

func (w *world) now() float64 {
	if w.Now != nil {
		return float64(w.Now().UnixMilli())
	}
	return float64(time.Now().UnixMilli())
}

func (w *world) zone() *time.Location {
	if w.Zone != nil {
		return w.Zone
	}
	return time.UTC
}

func (w *world) random() uint64 {
	if w.generator == nil {
		var seed [32]byte
		if w.Seed != nil {
			binary.LittleEndian.PutUint64(seed[:], w.Seed())
		} else {
			rand.Read(seed[:])
		}
		w.generator = mathrand.NewChaCha8(seed)
	}
	return w.generator.Uint64()
}

// callKey names a call among those of all runs.
func (w *world) callKey(e *execution, c *call) string {
	if e.key == "" {
		e.key = rand.Text() + "-"
	}
	return e.key + strconv.Itoa(c.Index)
}

// consult gives the answer of search, describe, load or lastOutput.
func (w *world) consult(ask func() (Data, error)) (Data, error) { return ask() }

// An event is a call whose tool has returned, or a timer that is due.
type event struct {
	call  *call
	timer *timer
}

// next waits for the next event. An error ends the run.
func (w *world) next(e *execution) (event, error) {
	for {
		if err := e.interruption(); err != nil {
			return event{}, err
		}
		e.collectReplies()
		wake, t := e.deadline, e.timers.earliest()
		if c := e.replied.first(); c != nil && (t == nil || c.finished.Before(t.due)) {
			return event{call: e.replied.pop()}, nil
		}
		if t != nil && !time.Now().Before(t.due) {
			return event{timer: t}, nil
		}
		if t != nil && t.due.Before(wake) {
			wake = t.due
		}
		e.sleep(wake, e.ctx.Done())
	}
}
