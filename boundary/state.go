package boundary

import (
	"fmt"
	"maps"
	"sync"

	"github.com/fxamacker/cbor/v2"
)

// The caps of what scripts store, as CBOR. A key counts toward the total.
const (
	maxStoredValue = 256 << 10
	maxStoredTotal = 1 << 20

	storeEntrySize = 80 // the memory of an entry, beyond its bytes
)

// State is what the scripts of one conversation leave for the next: the values of
// store and the text of lastOutput. The zero value is empty. It is safe for
// concurrent use; a run sees the state as it was when the run began.
type State struct {
	mu sync.Mutex
	contents
}

// contents is never changed in place, so that runs and forks can share it.
type contents struct {
	Values     storedValues `cbor:"values"`
	LastOutput string       `cbor:"lastOutput,omitempty"`
}

// storedValues holds CBOR. Among a run's changes, a nil value is a deletion.
type storedValues map[string]cbor.RawMessage

func entrySize(key string, data []byte) int {
	if data == nil {
		return 0
	}
	return len(key) + len(data)
}

func (values storedValues) size() (total int) {
	for key, data := range values {
		total += entrySize(key, data)
	}
	return total
}

func (s *State) snapshot() contents {
	if s == nil {
		return contents{}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.contents
}

// Fork returns a copy that goes its own way. It takes constant time.
func (s *State) Fork() *State { return &State{contents: s.snapshot()} }

// Size returns the memory of the stored values and of the text of lastOutput.
func (s *State) Size() (stored, output int) {
	c := s.snapshot()
	return c.Values.size() + len(c.Values)*storeEntrySize, len(c.LastOutput)
}

// ForgetOutput lets go of the text of lastOutput.
func (s *State) ForgetOutput() { s.setLastOutput("") }

// MarshalBinary saves the state, as CBOR.
func (s *State) MarshalBinary() ([]byte, error) { return cbor.Marshal(s.snapshot()) }

// UnmarshalBinary replaces the state with one that [State.MarshalBinary] saved.
func (s *State) UnmarshalBinary(data []byte) error {
	decoder, err := cbor.DecOptions{MaxNestedLevels: 2 * maxDataDepth, MaxArrayElements: maxStoredTotal, MaxMapPairs: maxStoredTotal,
		ExtraReturnErrors: cbor.ExtraDecErrorUnknownField}.DecMode()
	var saved contents
	if err == nil {
		err = decoder.Unmarshal(data, &saved)
	}
	if err != nil {
		return fmt.Errorf("reading a saved state: %w", err)
	}
	if size := saved.Values.size(); size > maxStoredTotal {
		return fmt.Errorf("the saved state holds %d bytes of values; the limit is %d", size, maxStoredTotal)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.contents = saved
	return nil
}

// commit applies all of a run's changes, or none if another run has used up the room.
func (s *State) commit(changes storedValues) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	values := storedValues{}
	maps.Copy(values, s.Values)
	maps.Copy(values, changes)
	maps.DeleteFunc(values, func(_ string, data cbor.RawMessage) bool { return data == nil })
	if values.size() > maxStoredTotal {
		return false
	}
	s.Values = values
	return true
}

func (s *State) setLastOutput(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.LastOutput = text
}

// draft is a run's view of a State.
type draft struct {
	contents
	changes storedValues
	size    int // of the values with the changes applied, once there are changes
}

// store sets a key, or deletes it if data is nil. Original is its value when the run began.
func (d *draft) store(key string, data, original []byte) error {
	if len(data) > maxStoredValue {
		return fmt.Errorf("the value takes %d bytes, and one stored value may take %d", len(data), maxStoredValue)
	}
	old, changed := d.changes[key]
	if !changed {
		old = original
	}
	size := d.size - entrySize(key, old) + entrySize(key, data)
	if size > maxStoredTotal {
		return fmt.Errorf("the stored values would take %d bytes, and may take %d in all; store(key, undefined) deletes one", size, maxStoredTotal)
	}
	d.size, d.changes[key] = size, data
	if data == nil && original == nil {
		delete(d.changes, key)
	}
	return nil
}
