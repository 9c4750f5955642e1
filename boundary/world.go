package boundary

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	mathrand "math/rand/v2"
	"strconv"
	"time"

	"github.com/codemode/codemode/internal/wire/journal"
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

// world is the clock, the zone and the random numbers of a machine.
//
// All that may differ between two runs of a script reaches it through this file: these,
// what the host answers (see consult) and which reply or timer comes next. Besides that
// there are only the verdicts on calls (see admit), the limits and cancellation.
type world struct {
	*Environment
	generator *mathrand.ChaCha8 // its output is fixed by a specification, and journals rely on that
}

func (w *world) now() int64 {
	if w.Now != nil {
		return w.Now().UnixMilli()
	}
	return time.Now().UnixMilli()
}

func (w *world) zone() *time.Location { return cmp.Or(w.Zone, time.UTC) }

func (w *world) seed() (seed [32]byte) {
	if w.Seed != nil {
		binary.LittleEndian.PutUint64(seed[:], w.Seed())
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

// callKey names a call among those of all runs.
func (e *execution) callKey(c *call) callKey {
	if e.key == "" {
		e.key = rand.Text()
	}
	return callKey{e.key, c.Index}
}

// consult gives the host's answer on some topic, which depends on nothing but the subject.
func (e *execution) consult(topic, subject string, ask func() ([]byte, error)) ([]byte, error) {
	if e.journal != nil {
		return e.journal.consult(journal.Question{Topic: topic, Subject: subject}, ask)
	}
	return ask()
}

// consultNumber is consult for an answer that is a number.
func (e *execution) consultNumber(topic, subject string, ask func() int) int {
	digits, _ := e.consult(topic, subject, func() ([]byte, error) { return strconv.AppendInt(nil, int64(ask()), 10), nil })
	n, _ := strconv.Atoi(string(digits))
	return n
}

// timerTime is the time that timers go by.
func (e *execution) timerTime() time.Time {
	if d := e.journal; d != nil && !d.live {
		return d.epoch.Add(d.elapsed)
	}
	return time.Now()
}

// An event is a call whose tool has returned, or a timer that is due.
type event struct {
	call  *call
	timer *timer
}

// nextEvent gives the next event from the journal or the world, unless it is time to pause.
func (e *execution) nextEvent() event {
	if d := e.journal; d != nil {
		if d.replaying() {
			return d.replayEvent()
		}
		d.catchUp()
		if len(d.deferred) > 0 {
			e.finishCalls()
			e.r.Abort(d.pause(d.deferred))
		}
	}
	e.reclaimPlaces()
	return e.awaitEvent()
}

func (e *execution) awaitEvent() event {
	for {
		e.collectReplies()
		e.poll()
		wake, t := e.deadline, e.timers.earliest()
		if c := e.replied.first(); c != nil && (t == nil || c.finished.Before(t.due)) {
			return event{call: e.replied.pop()}
		}
		if t != nil && !time.Now().Before(t.due) {
			return event{timer: t}
		}
		if t != nil && t.due.Before(wake) {
			wake = t.due
		}
		e.sleep(wake, e.ctx.Done())
	}
}
