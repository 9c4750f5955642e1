package journal

import (
	"errors"
	"fmt"
	"sync"

	"github.com/fxamacker/cbor/v2"

	"github.com/codemode/codemode/boundary"
)

const (
	flushSize        = 64 << 10
	readingsInRecord = 1024
)

var errClosed = errors.New("the journal is closed")

// Writer appends to a journal. Its first failure is final: nothing is added after it, and
// Err reports it. The medium is used from a goroutine of the writer's own, so no method
// blocks, and all who ask while it is busy share its next write and sync.
//
// It is safe for concurrent use, except that ReadClock, AddReadings and Observe belong to
// one goroutine.
type Writer struct {
	readings Readings // not yet in a record
	time     int64    // of the latest reading

	mu sync.Mutex
	// size counts the bytes that are in the medium or on their way there.
	size   int64
	buffer []byte
	chain  chain
	// ended keeps the outcome of a tool that returns late from following the stop.
	ended bool
	err   error
	// next is what has been asked of the medium since it became busy.
	next *batch
	busy bool
	// noRoom says that a store has committed a stop without its changes.
	noRoom bool

	// Only the goroutine that drains the batches touches these.
	medium boundary.JournalMedium
	// torn says that the medium has part of a record beyond size.
	torn             bool
	unsynced, broken bool
}

// A batch is one turn at the medium.
type batch struct {
	data        []byte
	offset      int64
	sync, close bool
	// stop is set if the run stops with this batch.
	stop *boundary.RunStop
	done chan struct{}
}

// Create begins a journal. The start is not written until the first flush.
func Create(store boundary.Journal, start *Start) (*Writer, error) {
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
	w.addLocked(payload, err)
}

func (w *Writer) addLocked(payload []byte, err error) {
	switch {
	case w.err != nil || w.ended:
	case err != nil:
		w.err = err
	case w.size+int64(len(w.buffer)+frameHeadSize+len(payload)) > MaxBytes:
		w.err = errTooLarge
		w.request()
	default:
		w.buffer = w.chain.appendFrame(w.buffer, payload)
	}
}

// Full reports whether so much is buffered that a caller who can wait for a flush should.
func (w *Writer) Full() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.buffer) >= flushSize
}

func (w *Writer) flushIfFull() {
	if w.Full() {
		w.Flush()
	}
}

// Flush writes the buffered records, so that they outlast the process. The channel is
// closed when that has been done or has failed.
func (w *Writer) Flush() <-chan struct{} {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.request().done
}

// Sync is [Writer.Flush] for records that must outlast the machine.
func (w *Writer) Sync() <-chan struct{} {
	w.mu.Lock()
	defer w.mu.Unlock()
	b := w.request()
	b.sync = true
	return b.done
}

// Stop is the last [Writer.Sync] of a run, and adds its end unless that is nil. A store's
// medium commits the stop together with the records.
func (w *Writer) Stop(end *End, stop boundary.RunStop) <-chan struct{} {
	w.AddReadings()
	w.mu.Lock()
	defer w.mu.Unlock()
	if end != nil {
		w.addLocked(cbor.Marshal(Record{End: end}))
	}
	b := w.request()
	b.sync, w.ended = true, true
	if w.err == nil {
		b.stop = &stop
	}
	return b.done
}

// HadNoRoom reports whether a store has committed the stop without its changes.
func (w *Writer) HadNoRoom() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.noRoom
}

// Close lets go of the journal after the flushes that have been asked for, and drops whatever
// else is buffered or added later. The channel is closed when the journal is free.
func (w *Writer) Close() <-chan struct{} {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.next == nil {
		w.buffer = nil
	}
	w.err = errClosed
	b := w.request()
	b.close = true
	return b.done
}

// Err returns the failure that has stopped the writer, if any.
func (w *Writer) Err() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.err
}

// request returns the batch that will take the buffered records. The caller holds the lock.
func (w *Writer) request() *batch {
	if w.next == nil {
		w.next = &batch{done: make(chan struct{})}
	}
	if !w.busy {
		w.busy = true
		go w.drain()
	}
	return w.next
}

func (w *Writer) drain() {
	for b := w.take(); b != nil; b = w.take() {
		if !w.broken {
			w.guard(func() error { return w.write(b) })
		}
		if b.close {
			w.guard(w.medium.Close)
			w.broken = true
		}
		close(b.done)
	}
}

func (w *Writer) take() *batch {
	w.mu.Lock()
	defer w.mu.Unlock()
	b := w.next
	w.next, w.busy = nil, b != nil
	if b != nil {
		b.data, b.offset = w.buffer, w.size
		w.buffer, w.size = nil, w.size+int64(len(w.buffer))
	}
	return b
}

// guard uses the host's medium, and stops the writer if that fails or panics.
func (w *Writer) guard(use func() error) {
	var err error
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v", p)
		}
		if err != nil {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.err, w.broken = err, true
		}
	}()
	err = use()
}

func (w *Writer) write(b *batch) error {
	store, commits := w.medium.(boundary.StoreMedium)
	commits = commits && b.stop != nil
	if w.torn && (len(b.data) > 0 || commits) {
		if err := w.medium.Truncate(b.offset); err != nil {
			return err
		}
		w.torn = false
	}
	if commits {
		stored, err := store.Commit(b.data, b.offset, *b.stop)
		w.mu.Lock()
		defer w.mu.Unlock()
		w.noRoom = err == nil && !stored
		return err
	}
	if len(b.data) > 0 {
		w.unsynced = true
		if _, err := w.medium.WriteAt(b.data, b.offset); err != nil {
			return err
		}
	}
	if !b.sync || !w.unsynced {
		return nil
	}
	w.unsynced = false
	return w.medium.Sync()
}
