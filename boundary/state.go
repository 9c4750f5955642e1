package boundary

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/codemode/codemode/internal/wire/plain"
	"github.com/codemode/codemode/internal/wire/stored"
)

// State is what the scripts of one conversation leave for the next: the values of
// store, and what lastOutput and lastCalls give. The zero value is empty. It is safe for
// concurrent use; a run sees the state as it was when the run began.
type State stored.State

// StateChanges are the values that one script stored, by key, as CBOR. Nil deletes a key.
type StateChanges map[string][]byte

func (s *State) inner() *stored.State { return (*stored.State)(s) }

// Fork returns a copy that goes its own way. It takes constant time.
func (s *State) Fork() *State {
	fork := new(State)
	fork.inner().Replace(s.inner().Snapshot())
	return fork
}

// Keys lists the keys that have a value, sorted.
func (s *State) Keys() []string { return slices.Sorted(maps.Keys(s.inner().Snapshot().Values)) }

// Get stores the value of a key in target, as [json.Unmarshal] does, and reports whether there is one.
func (s *State) Get(key string, target any) (found bool, err error) {
	data := s.inner().Snapshot().Values[key]
	if data == nil {
		return false, nil
	}
	tree, err := plain.ParseCBOR(data, nil)
	if err == nil {
		err = json.Unmarshal(tree.AppendJSON(nil), target)
	}
	if err != nil {
		return true, fmt.Errorf("reading the stored value %q: %w", key, err)
	}
	return true, nil
}

// Set stores a value, as [json.Marshal] writes it, for scripts to load. Nil deletes the key.
func (s *State) Set(key string, value any) error {
	var data []byte
	if value != nil {
		text, err := json.Marshal(value)
		if err != nil {
			return fmt.Errorf("storing %q: %w", key, err)
		}
		tree, err := plain.ParseJSON(text, nil)
		if err != nil {
			return fmt.Errorf("storing %q: %w", key, err)
		}
		data = tree.AppendCBOR(nil)
	}
	return s.Apply(StateChanges{key: data})
}

// Apply makes all of the changes, or none if they are not CBOR or do not fit. A host that
// crashed before it saved a state gets them again in the [Result] of a resume.
func (s *State) Apply(changes StateChanges) error {
	values := stored.Values{}
	for key, data := range changes {
		if err := stored.Check(key, data); err != nil {
			return fmt.Errorf("storing %q: %w", key, err)
		}
		values[key] = bytes.Clone(data)
	}
	return s.inner().Commit(values)
}

// Size returns the memory of the stored values, and of what lastOutput and lastCalls give.
func (s *State) Size() (values, output int) { return s.inner().Snapshot().Size() }

// ForgetOutput lets go of what lastOutput and lastCalls give.
func (s *State) ForgetOutput() {
	s.inner().SetLastOutput("")
	s.inner().SetLastCalls(nil)
}

// MarshalBinary saves the state, as CBOR.
func (s *State) MarshalBinary() ([]byte, error) { return s.inner().Snapshot().Marshal() }

// UnmarshalBinary replaces the state with one that [State.MarshalBinary] saved.
func (s *State) UnmarshalBinary(data []byte) error {
	contents, err := stored.Unmarshal(data)
	if err != nil {
		return fmt.Errorf("reading a saved state: %w", err)
	}
	s.inner().Replace(contents)
	return nil
}
