package journal

import (
	"errors"
	"fmt"
	"time"

	"github.com/codemode/codemode/boundary"
)

// History is a journal that has been read and verified, and a replay's place in it.
// The zero value has nothing to replay.
type History struct {
	// Version is that of the release that began the run.
	Version int
	Start   *Start
	// End is nil if the run can go on.
	End *End
	// Elapsed is the latest time of the run that a record mentions.
	Elapsed time.Duration
	// Calls is how many calls the script is known to have made.
	Calls int
	// Cost is that of all the attempts at them that have ended.
	Cost float64
	// Answers are those that a store has for the run.
	Answers []boundary.Answer

	// Records are kept encoded until they are wanted, so that a history is not much larger than its journal.
	observed [][]byte
	calls    map[int]*callHistory
	readings Readings // what is left of the latest clock record
	time     int64
}

// Open reads a journal, and returns a writer that goes on from its last whole record.
func Open(store boundary.Journal) (*History, *Writer, error) {
	data, medium, err := store.Open()
	if err != nil {
		return nil, nil, err
	}
	h, w := &History{calls: map[int]*callHistory{}}, &Writer{medium: medium}
	if err := h.read(data, w); err != nil {
		return nil, nil, errors.Join(disclosed(err), medium.Close())
	}
	if store, ok := medium.(boundary.StoreMedium); ok {
		h.Answers = store.Answers()
	}
	return h, w, nil
}

func (h *History) read(data []byte, w *Writer) error {
	if len(data) > MaxBytes {
		return errTooLarge
	}
	frames, version, err := skipHeader(data)
	if err != nil {
		return err
	}
	h.Version = version
	for len(frames) > 0 {
		payload, err := w.chain.firstPayload(frames)
		w.torn = errors.Is(err, errTorn)
		if w.torn {
			break
		}
		if err == nil {
			err = h.add(payload, w)
		}
		if err != nil {
			return fmt.Errorf("it is damaged at byte %d: %w", len(data)-len(frames), err)
		}
		frames = frames[frameHeadSize+len(payload):]
	}
	w.size = int64(len(data) - len(frames))
	if h.Start == nil {
		return errNoRun
	}
	return nil
}

func (h *History) add(payload []byte, w *Writer) error {
	record, err := decodeRecord(payload)
	if err != nil {
		return err
	}
	if !h.allows(&record) {
		return errors.New("the record does not fit those before it")
	}
	switch {
	case record.Start != nil:
		h.Start = record.Start
	case record.End != nil:
		h.End = record.End
	case record.Attempt != nil:
		c := h.calls[record.Attempt.Index]
		c.attempts, c.wait = c.attempts+1, nil
	case record.Wait != nil:
		c := h.calls[record.Wait.Index]
		c.wait, c.waitedCost = record.Wait, c.waitedCost+record.Wait.Cost
		h.Cost += record.Wait.Cost
	case record.Outcome != nil:
		h.calls[record.Outcome.Index].outcome, h.Elapsed = payload, max(h.Elapsed, record.Outcome.At)
		h.Cost += record.Outcome.Cost
	default:
		h.observed = append(h.observed, payload)
	}
	switch {
	case record.Call != nil:
		h.Calls = max(h.Calls, record.Call.Index+1)
		if record.Call.Failure == nil {
			h.calls[record.Call.Index] = &callHistory{call: payload}
		}
	case record.Reply != nil:
		h.Elapsed = max(h.Elapsed, record.Reply.At)
	case record.Timer != nil:
		h.Elapsed = max(h.Elapsed, record.Timer.At)
	}
	for _, reading := range record.Clock {
		w.time += reading.Advance
		if reading.Count == 0 {
			return errors.New("the clock was read no times")
		}
	}
	return nil
}

// allows reports whether a record can come next.
func (h *History) allows(record *Record) bool {
	unfinished := func(index int) bool { return h.calls[index] != nil && h.calls[index].outcome == nil }
	switch {
	case h.End != nil || (h.Start == nil) != (record.Start != nil):
		return false
	case record.Call != nil:
		return h.calls[record.Call.Index] == nil
	case record.Attempt != nil:
		return unfinished(record.Attempt.Index)
	case record.Wait != nil:
		return unfinished(record.Wait.Index)
	case record.Outcome != nil:
		return unfinished(record.Outcome.Index)
	case record.Reply != nil:
		return h.calls[record.Reply.Index] != nil && !unfinished(record.Reply.Index)
	}
	return true
}

// Exhausted reports whether the replay has taken all that the script did and saw.
func (h *History) Exhausted() bool { return len(h.observed) == 0 && len(h.readings) == 0 }

// Peek returns what the script did or saw next. The history must not be exhausted.
func (h *History) Peek() Record {
	if len(h.readings) > 0 {
		return Record{Clock: h.readings}
	}
	record, _ := decodeRecord(h.observed[0]) // Open has decoded it once
	return record
}

// Advance takes the record that Peek gave, which is not one of the clock.
func (h *History) Advance() { h.observed = h.observed[1:] }

// ReadClock takes a reading of the clock, if that is what comes next.
func (h *History) ReadClock() (milliseconds int64, ok bool) {
	if len(h.readings) == 0 {
		h.readings = h.Peek().Clock
		if len(h.readings) == 0 {
			return 0, false
		}
		h.Advance()
	}
	reading := &h.readings[0]
	h.time, reading.Advance = h.time+reading.Advance, 0
	reading.Count--
	if reading.Count == 0 {
		h.readings = h.readings[1:]
	}
	return h.time, true
}
