package files

import (
	"context"

	"github.com/codemode/codemode/catalog"
)

const (
	baseSteps     = 100_000_000
	stepsPerByte  = 200 // more than any pattern needs that does not backtrack wildly
	stepsPerPoll  = 1 << 16
	maxAllocBytes = 2*maxFileBytes + 1<<20 // the longest line, as UTF-16
)

// allowance is the meter for grep's regular expression. A tool runs outside the
// script's budget, so it has this bound of its own, which grows with the text.
type allowance struct {
	ctx              context.Context
	steps, untilPoll int64
}

// stop is what an allowance panics with.
type stop struct{ err error }

func newAllowance(ctx context.Context) *allowance { return &allowance{ctx: ctx, steps: baseSteps} }

// grant sets the allowance for a file. Little is carried over, so a large tree does
// not buy time for one bad line.
func (a *allowance) grant(bytes int) { a.steps = min(a.steps, baseSteps) + int64(bytes)*stepsPerByte }

func (a *allowance) Step(n int) {
	a.steps -= int64(n)
	if a.steps < 0 {
		panic(stop{catalog.Failf("the pattern takes too long to match; avoid nested repetition such as (a+)+")})
	}
	a.untilPoll -= int64(n)
	if a.untilPoll < 0 {
		a.untilPoll = stepsPerPoll
		if err := a.ctx.Err(); err != nil {
			panic(stop{err})
		}
	}
}

func (a *allowance) Alloc(bytes int) {
	if bytes > maxAllocBytes {
		panic(stop{catalog.Failf("the pattern needs too much memory to match; make it simpler")})
	}
}

// recoverStop, deferred, turns the end of an allowance into an error.
func recoverStop(err *error) {
	switch r := recover().(type) {
	case nil:
	case stop:
		*err = r.err
	default:
		panic(r)
	}
}
