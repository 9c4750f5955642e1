package engine

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
)

// A script that catches an error and tries again must not make a write twice. So once a
// write has given an error although it happened, or may have, the same one is refused.

type inputDigest [sha256.Size]byte

// unsafeRepeats holds the status of each such write, by its tool and its input.
type unsafeRepeats map[*catalog.Tool]map[inputDigest]boundary.Status

// forbidRepeat is told of each write that gives the script an error.
func (e *execution) forbidRepeat(c *call, status boundary.Status) {
	if c.tool.Idempotent() || status != boundary.StatusUnknown && status != boundary.StatusOK {
		return
	}
	if e.notes.repeats == nil {
		e.notes.repeats = unsafeRepeats{}
	}
	if e.notes.repeats[c.tool] == nil {
		e.notes.repeats[c.tool] = map[inputDigest]boundary.Status{}
	}
	e.notes.repeats[c.tool][e.digestInput(c)] = status
}

// refuseRepeat returns nil for a call that may be made.
func (e *execution) refuseRepeat(c *call) *failure {
	earlier := e.notes.repeats[c.tool]
	if earlier == nil {
		return nil
	}
	switch earlier[e.digestInput(c)] {
	case boundary.StatusUnknown:
		return denial(c, "the outcome of an earlier call with the same input is unknown, so this one could do it twice. Find out what happened first")
	case boundary.StatusOK:
		return denial(c, "an earlier call with the same input took effect, though its reply could not be used, so this one would do it twice")
	}
	return nil
}

// digestInput is the same for inputs that differ only in the order of their keys.
func (e *execution) digestInput(c *call) inputDigest {
	const bytesOfTreePerByte = 16
	e.r.Alloc(bytesOfTreePerByte * len(c.inputJSON))
	e.r.Step(4 * len(c.inputJSON))
	decoder := json.NewDecoder(bytes.NewReader(c.inputJSON))
	decoder.UseNumber()
	var input any
	_ = decoder.Decode(&input)       // we wrote it
	sorted, _ := json.Marshal(input) // and so can write it again
	return sha256.Sum256(sorted)
}
