package stored

import (
	"errors"
	"fmt"
	"sync"
	"unicode/utf8"

	"github.com/fxamacker/cbor/v2"
)

// version is that of the saved states that this package writes. One that names none is of version 1.
const version = 2

// MaxDepth bounds the nesting of data that crosses between a script and its host.
const MaxDepth = 256

type savedState struct {
	Version int `cbor:"version"`
	Contents
}

var decoding = sync.OnceValue(func() cbor.DecMode {
	// The options are constant and valid.
	mode, _ := cbor.DecOptions{MaxNestedLevels: 2 * MaxDepth, MaxArrayElements: maxTotal, MaxMapPairs: maxTotal,
		ExtraReturnErrors: cbor.ExtraDecErrorUnknownField}.DecMode()
	return mode
})

// Marshal saves the contents.
func (c Contents) Marshal() ([]byte, error) { return cbor.Marshal(savedState{version, c}) }

// Unmarshal reads saved contents of any version so far.
func Unmarshal(data []byte) (Contents, error) {
	// A newer version has fields that this one does not know, so its number is read apart.
	var fields map[string]cbor.RawMessage
	var saved savedState
	if decoding().Unmarshal(data, &fields) == nil && cbor.Unmarshal(fields["version"], &saved.Version) == nil && saved.Version > version {
		return Contents{}, fmt.Errorf("it has version %d, and a newer release is needed for any beyond %d", saved.Version, version)
	}
	if err := decoding().Unmarshal(data, &saved); err != nil {
		return Contents{}, err
	}
	return saved.Contents, checkTotal(saved.Values.Size())
}

// Check reports why a host's value could not be saved and opened again, if it could not.
func Check(key string, data []byte) error {
	switch {
	case !utf8.ValidString(key):
		return errors.New("the key is not UTF-8")
	case data == nil:
		return nil
	}
	if err := checkValueSize(data); err != nil {
		return err
	}
	return decoding().Wellformed(data)
}

// Call is a tool call of a run that failed.
type Call struct {
	Name string `cbor:"name"`
	// Input is JSON.
	Input  []byte `cbor:"input,omitempty"`
	Status string `cbor:"status"`
	// Value is JSON unless CBOR is set. Raw marks a call made with .raw.
	Value    []byte `cbor:"value,omitempty"`
	CBOR     bool   `cbor:"cbor,omitempty"`
	Raw      bool   `cbor:"raw,omitempty"`
	Envelope []byte `cbor:"envelope,omitempty"`
	Error    []byte `cbor:"error,omitempty"`
	// Omitted says that the value or the input was left out for its size.
	Omitted bool `cbor:"omitted,omitempty"`
}

// MarshalCalls returns the form in which calls are kept.
func MarshalCalls(calls []Call) []byte {
	data, _ := cbor.Marshal(calls) // texts, bytes and booleans cannot fail
	return data
}

// UnmarshalCalls is the inverse of [MarshalCalls]. No data is no calls.
func UnmarshalCalls(data []byte) (calls []Call, err error) {
	if len(data) > 0 {
		err = decoding().Unmarshal(data, &calls)
	}
	return calls, err
}
