package journal

import (
	"errors"
	"sync"

	"github.com/fxamacker/cbor/v2"
)

const (
	flushSize        = 64 << 10
	readingsInRecord = 1024
)

// Writer appends to a journal. Its first failure is final: nothing is written after
// it, and Err reports it. It is safe for concurrent use, except that ReadClock,
// AddReadings and Observe belong to one goroutine.
type Writer struct {
	readings Readings // not yet in a record
	time     int64    // of the latest reading

	mu     sync.Mutex
	medium Medium
	size   int64
	// torn says that the medium has part of a record beyond size.
	torn bool
	// ended keeps the outcome of a tool that returns late from following the end.
	ended  bool
	chain  chain
	buffer []byte
	err    error
}

// Create begins a journal. The start is not written until the first flush.
func Create(store Store, start *Start) (*Writer, error) {
	medium, err := store.Create()
	if err != nil {
		return nil, err
	}
	w := &Writer{medium: medium, buffer: header()}
	w.Add(Record{Start: start})
	return w, nil
}

// ReadClock notes a reading. A loop that waits on the clock takes room only as time passes.
func (w *Writer) ReadClock(milliseconds int64) {
	if last := len(w.readings) - 1; last >= 0 && milliseconds == w.time {
		w.readings[last].Count++
		return
	}
	if len(w.readings) == readingsInRecord {
		w.AddReadings()
		w.flushIfFull()
	}
	w.readings, w.time = append(w.readings, Reading{Advance: milliseconds - w.time, Count: 1}), milliseconds
}

// AddReadings buffers the readings of the clock so far.
func (w *Writer) AddReadings() {
	if len(w.readings) > 0 {
		w.Add(Record{Clock: w.readings})
		w.readings = w.readings[:0]
	}
}

// Observe adds a record that must follow the readings of the clock so far.
func (w *Writer) Observe(record Record) {
	w.AddReadings()
	w.Add(record)
	w.flushIfFull()
}

// Add buffers a record.
func (w *Writer) Add(record Record) {
	payload, err := cbor.Marshal(record)
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case w.err != nil || w.ended:
	case err != nil:
		w.err = err
	case w.size+int64(len(w.buffer)+frameHeadSize+len(payload)) > MaxBytes:
		w.flush()
		w.err = errTooLarge
	default:
		w.buffer, w.ended = w.chain.appendFrame(w.buffer, payload), record.End != nil
	}
}

func (w *Writer) flushIfFull() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.buffer) >= flushSize {
		w.flush()
	}
}

// Flush writes the buffered records, so that they outlast the process.
func (w *Writer) Flush() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.flush()
}

func (w *Writer) flush() {
	if w.err != nil || len(w.buffer) == 0 {
		return
	}
	if w.torn {
		w.torn, w.err = false, w.medium.Truncate(w.size)
		if w.err != nil {
			return
		}
	}
	_, w.err = w.medium.WriteAt(w.buffer, w.size)
	w.size += int64(len(w.buffer))
	w.buffer = w.buffer[:0]
	if cap(w.buffer) > 4*flushSize {
		w.buffer = nil
	}
}

// Sync writes the buffered records so that they outlast the machine.
func (w *Writer) Sync() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.flush()
	if w.err == nil {
		w.err = w.medium.Sync()
	}
}

// Err returns the failure that has stopped the writer, if any.
func (w *Writer) Err() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.err
}

// Close lets go of the journal, and drops whatever is buffered or added later.
func (w *Writer) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.buffer, w.err = nil, errors.New("the journal is closed")
	return w.medium.Close()
}
