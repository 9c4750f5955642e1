package jsoncodec

import "github.com/codemode/codemode/interp/value"

// RoundLongIntegers has [Parse] give a Number for any integer, for the rest of the run. A
// journal of version 1 was recorded that way, and would not replay otherwise.
func RoundLongIntegers(r *value.Run) { value.StateOf[rounding](r).on = true }

type rounding struct{ on bool }

func (*rounding) Trace(*value.Walker) {}

// rounds reports whether the reader is one of [Parse], in a run that rounds.
func (p *reader[C]) rounds() bool { return p.maxDepth == 0 && value.StateOf[rounding](p.r).on }
