// Package journal is the file format of durable runs, which docs/durable.md specifies,
// and the places where a journal is kept.
package journal

import (
	"time"

	"github.com/codemode/codemode/boundary"
)

// Record is one entry of a journal. Exactly one field is set.
type Record struct {
	Start *Start `cbor:"start,omitempty"`

	// These are what the script did and saw, and a replay takes them in order.
	Clock  Readings `cbor:"clock,omitempty"`
	Answer *Answer  `cbor:"answer,omitempty"`
	Call   *Call    `cbor:"call,omitempty"`
	Reply  *Reply   `cbor:"reply,omitempty"`
	Timer  *Timer   `cbor:"timer,omitempty"`

	// These are what became of a call, whenever that happened.
	Attempt *Attempt `cbor:"attempt,omitempty"`
	Wait    *Wait    `cbor:"wait,omitempty"`
	Outcome *Outcome `cbor:"outcome,omitempty"`

	End *End `cbor:"end,omitempty"`
}

// Start is all that is settled before a script runs.
type Start struct {
	Script []byte   `cbor:"script"`
	Key    string   `cbor:"key"`
	Seed   [32]byte `cbor:"seed"`
	Zone   Zone     `cbor:"zone"`
	Timers bool     `cbor:"timers,omitempty"`
	Limits Limits   `cbor:"limits"`
	Tools  []Member `cbor:"tools,omitempty"`
	Owner  string   `cbor:"owner,omitempty"`
	// Input is JSON.
	Input []byte `cbor:"input,omitempty"`
}

// Limits are those that the run began with. Calls is zero if the host set no limit on them.
type Limits struct {
	Steps       int64         `cbor:"steps"`
	Memory      int           `cbor:"memory"`
	Timeout     time.Duration `cbor:"timeout"`
	Calls       int           `cbor:"calls"`
	Concurrency int           `cbor:"concurrency"`
	Output      int           `cbor:"output"`
	CallTimeout time.Duration `cbor:"callTimeout,omitempty"`
	Cost        float64       `cbor:"cost,omitempty"`
}

// Member is a tool, or a namespace if it has no effect.
type Member struct {
	Name    string   `cbor:"name"`
	Effect  uint8    `cbor:"effect,omitempty"`
	Cheap   bool     `cbor:"cheap,omitempty"`
	Script  bool     `cbor:"script,omitempty"`
	Members []Member `cbor:"members,omitempty"`
}

// Question is something that a script asked of its host.
type Question struct {
	Topic   string
	Subject string
}

// Answer is the host's answer to the first asking of a [Question].
type Answer struct {
	Topic   string `cbor:"topic"`
	Subject []byte `cbor:"subject,omitempty"`
	Data    []byte `cbor:"data,omitempty"`
	Error   []byte `cbor:"error,omitempty"`
}

// Call is a tool call whose input the script has given.
type Call struct {
	Index  int    `cbor:"index"`
	Tool   string `cbor:"tool"`
	Input  []byte `cbor:"input"`
	Writes bool   `cbor:"writes,omitempty"`
	Raw    bool   `cbor:"raw,omitempty"`
	// Warnings are those on its input.
	Warnings []string `cbor:"warnings,omitempty"`
	// Failure is set if the call was refused on the spot.
	Failure *Failure `cbor:"failure,omitempty"`
}

// Failure is the error that a call gives a script.
type Failure struct {
	Kind       string         `cbor:"kind"`
	Message    []byte         `cbor:"message,omitempty"`
	Status     int            `cbor:"status,omitempty"`
	RetryAfter *time.Duration `cbor:"retryAfter,omitempty"`
	Data       []byte         `cbor:"data,omitempty"`
}

// Attempt says that a call that writes is about to start.
type Attempt struct {
	Index int `cbor:"index"`
}

// Wait says that a call cannot go on without an answer from the host.
type Wait struct {
	Index int           `cbor:"index"`
	For   boundary.Need `cbor:"for"`
	// Cost is that of the attempt that has just ended, if one has.
	Cost float64 `cbor:"cost,omitempty"`
	// Details is the JSON that a reply was deferred with.
	Details []byte `cbor:"details,omitempty"`
}

// Outcome is how a call ended, which the script may not have been told yet.
type Outcome struct {
	Index    int           `cbor:"index"`
	At       time.Duration `cbor:"at"`
	Duration time.Duration `cbor:"duration,omitempty"`
	Data     []byte        `cbor:"data,omitempty"`
	CBOR     bool          `cbor:"cbor,omitempty"`
	Cost     float64       `cbor:"cost,omitempty"`
	Images   [][]byte      `cbor:"images,omitempty"`
	Failure  *Failure      `cbor:"failure,omitempty"`
	Envelope []byte        `cbor:"envelope,omitempty"`
	Warnings []string      `cbor:"warnings,omitempty"`
	NextPage bool          `cbor:"nextPage,omitempty"`
	// File is set if Data is the source of a saved script.
	File string `cbor:"file,omitempty"`
	// Assumed says that this is what the host, and not the tool, says happened.
	Assumed bool `cbor:"assumed,omitempty"`
}

// Reply says that the script was given a call's outcome.
type Reply struct {
	Index int           `cbor:"index"`
	At    time.Duration `cbor:"at"`
	// Failure replaces an outcome that broke the tool's schema.
	Failure *Failure `cbor:"failure,omitempty"`
	// Warning says how an outcome strays from a schema that is only advisory.
	Warning string `cbor:"warning,omitempty"`
}

// Timer says that a timer fired.
type Timer struct {
	ID int           `cbor:"id"`
	At time.Duration `cbor:"at"`
}

// End closes the journal of a run that cannot go on.
type End struct {
	// Stop is set if the end was not the script's doing. If it was, Thrown is the kind of
	// what the script failed with, and Digest the SHA-256 of what it returned, as JSON.
	Stop   *Progress `cbor:"stop,omitempty"`
	Thrown string    `cbor:"thrown,omitempty"`
	Digest []byte    `cbor:"digest,omitempty"`
	// Report is the result's error, warnings and summary, as JSON.
	Report []byte     `cbor:"report"`
	Left   []Leftover `cbor:"left,omitempty"`
}

// Progress is how far a script has come, in terms that do not depend on the interpreter.
type Progress struct {
	Calls   int `cbor:"calls"`
	Outputs int `cbor:"outputs"`
}

// Leftover is a call that was still open when the script ended.
type Leftover struct {
	Index    int           `cbor:"index"`
	Status   string        `cbor:"status"`
	Duration time.Duration `cbor:"duration,omitempty"`
	Cost     float64       `cbor:"cost,omitempty"`
}

// Readings are readings of the clock, in milliseconds.
type Readings []Reading

// Reading is a time that was read Count times in a row. Advance is its distance from
// the reading before it in the journal, or from zero.
type Reading struct {
	_       struct{} `cbor:",toarray"`
	Advance int64
	Count   uint64
}

// kinds counts the fields that are set.
func (r *Record) kinds() (n int) {
	for _, set := range [...]bool{r.Start != nil, len(r.Clock) > 0, r.Answer != nil, r.Call != nil,
		r.Reply != nil, r.Timer != nil, r.Attempt != nil, r.Wait != nil, r.Outcome != nil, r.End != nil} {
		if set {
			n++
		}
	}
	return n
}
