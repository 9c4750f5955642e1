// Package stored is what one conversation's scripts leave for the next, and the format in
// which a host saves it. Hosts meet it as boundary.State.
package stored

import (
	"fmt"
	"maps"
	"sync"

	"github.com/fxamacker/cbor/v2"
)

const (
	// The caps of what scripts store, as CBOR. A key counts toward the total.
	maxValue = 256 << 10
	maxTotal = 1 << 20

	// EntrySize is the memory of an entry, beyond its bytes.
	EntrySize = 80
)

// State holds [Contents]. It is safe for concurrent use.
type State struct {
	mu       sync.Mutex
	contents Contents
}

// Contents is never changed in place, so that runs and forks can share it.
type Contents struct {
	Values     Values `cbor:"values"`
	LastOutput string `cbor:"lastOutput,omitempty"`
	// LastCalls is the calls of the latest run that failed, in the form of [MarshalCalls].
	LastCalls []byte `cbor:"lastCalls,omitempty"`
}

// Size returns the memory of the values, and of the rest.
func (c Contents) Size() (values, output int) {
	return c.Values.Size() + len(c.Values)*EntrySize, len(c.LastOutput) + len(c.LastCalls)
}

// Values holds CBOR. Among a run's changes, a nil value is a deletion.
type Values map[string]cbor.RawMessage

// Size returns what the values count toward the cap.
func (values Values) Size() (total int) {
	for key, data := range values {
		total += sizeOf(key, data)
	}
	return total
}

func sizeOf(key string, data []byte) int {
	if data == nil {
		return 0
	}
	return len(key) + len(data)
}

// Snapshot returns the contents as they are now. A nil state is empty.
func (s *State) Snapshot() Contents {
	if s == nil {
		return Contents{}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.contents
}

// Replace sets the contents.
func (s *State) Replace(contents Contents) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.contents = contents
}

// Commit applies all of the changes, or none if there is no room.
func (s *State) Commit(changes Values) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	values := Values{}
	maps.Copy(values, s.contents.Values)
	maps.Copy(values, changes)
	maps.DeleteFunc(values, func(_ string, data cbor.RawMessage) bool { return data == nil })
	if err := checkTotal(values.Size()); err != nil {
		return err
	}
	s.contents.Values = values
	return nil
}

// SetLastOutput replaces what lastOutput gives.
func (s *State) SetLastOutput(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.contents.LastOutput = text
}

// SetLastCalls replaces what lastCalls gives.
func (s *State) SetLastCalls(calls []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.contents.LastCalls = calls
}

func checkValueSize(data []byte) error {
	if len(data) > maxValue {
		return fmt.Errorf("the value takes %d bytes, and one stored value may take %d", len(data), maxValue)
	}
	return nil
}

func checkTotal(size int) error {
	if size > maxTotal {
		return fmt.Errorf("the stored values would take %d bytes, and may take %d in all", size, maxTotal)
	}
	return nil
}

// Draft is a run's view of a [State].
type Draft struct {
	// Before is the state when the run began.
	Before  Contents
	Changes Values
	// Size is that of the values with the changes applied, once there are changes.
	Size int
}

// Store sets a key, or deletes it if data is nil. Original is its value when the run began.
func (d *Draft) Store(key string, data, original []byte) error {
	if err := checkValueSize(data); err != nil {
		return err
	}
	old, changed := d.Changes[key]
	if !changed {
		old = original
	}
	size := d.Size - sizeOf(key, old) + sizeOf(key, data)
	if err := checkTotal(size); err != nil {
		return fmt.Errorf("%w; store(key, undefined) deletes one", err)
	}
	d.Size, d.Changes[key] = size, data
	if data == nil && original == nil {
		delete(d.Changes, key)
	}
	return nil
}
