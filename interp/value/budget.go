package value

import (
	"errors"
	"math"
	"math/bits"
)

// Limits bound one run.
type Limits struct {
	Steps  int64
	Memory int
}

// The reasons for which a budget aborts a run.
var (
	ErrSteps  = errors.New("step limit exceeded")
	ErrMemory = errors.New("memory limit exceeded")
)

const (
	// Steps are handed out in portions, and the host is polled between them.
	stepPortion = 1 << 14
	// allocBytesPerStep covers clearing the memory and collecting it later.
	allocBytesPerStep = 16
	allocSteps        = 2

	// Go's stack may grow as large as the memory limit, within these sizes. The
	// largest allows over 10,000 calls of an ordinary function.
	smallestStack, largestStack = 1 << 20, 64 << 20
	// firstStackCheck is the share of that, inverted, from which the stack matters beside the heap.
	firstStackCheck = 4
	// nestStack is the estimate for one level of a recursive built-in.
	nestStack = 1024

	// maxSize is beyond any real size, and leaves room for a few sums.
	maxSize = math.MaxInt / 8
)

type budget struct {
	fuel     int64 // what is left of the steps granted
	headroom int   // what may be charged before the next heap walk
	granted  int64
	ceiling  int // the account at which headroom runs out
	peak     int
	retained int
	limits   Limits

	maxStack int // bounds the estimate of Go stack
	// stackCheck is the size past which the stack is next weighed together with the heap.
	stackCheck int
	// stackTrap is stackCheck, or zero while the next call has to act on the survey.
	stackTrap    int
	survey       *pageSurvey
	smallStrings smallStrings
	// copyAllowance is what Substring may still copy.
	copyAllowance int
	collector     collectorWatch
}

// setLimits starts an account that stands at so many bytes.
func (b *budget) setLimits(limits Limits, account int) {
	limits.Memory = min(limits.Memory, maxSize)
	b.limits, b.headroom = limits, max(limits.Memory-account, 0)
	b.ceiling = account + b.headroom

	// Go doubles a stack that is full, so the estimate stays just below a power of two.
	stack := 1 << (bits.Len(uint(min(max(limits.Memory, smallestStack), largestStack))) - 1)
	b.maxStack = stack - stack/16
	b.setTrap(nil, b.maxStack/firstStackCheck)
	b.collector.scattering, b.collector.surveyed, b.collector.mostExcused = false, 0, 0
}

func (b *budget) account() int { return b.ceiling - b.headroom }

// Step pays for work, before it is done. A step is at most about 10 ns.
func (r *Run) Step(n int) {
	r.fuel -= int64(n)
	if r.fuel < 0 {
		r.refuel()
	}
}

//go:noinline
func (r *Run) refuel() {
	spent := r.granted - r.fuel
	if spent > r.limits.Steps || spent < 0 {
		r.granted, r.fuel = r.limits.Steps, 0
		r.Abort(ErrSteps)
	}
	r.fuel = min(stepPortion, r.limits.Steps-spent)
	r.granted = spent + r.fuel
	r.collector.poll(r.account(), r.limits.Memory)
	if err := r.Host.Poll(); err != nil {
		r.Abort(err)
	}
}

// Alloc pays, in memory and in steps, for bytes that are about to be allocated.
func (r *Run) Alloc(bytes int) {
	r.headroom -= bytes
	r.fuel -= int64(allocSteps + uint(bytes)/allocBytesPerStep)
	if int64(r.headroom)|r.fuel < 0 {
		r.settle(bytes)
	}
}

// settle learns the live size once the charges have passed the limit.
func (r *Run) settle(bytes int) {
	walks := r.headroom < 0 || bytes < 0
	if walks {
		r.headroom += bytes
		r.notePeak()
		live, work := r.compactHeap(bytes)
		err := ErrMemory
		if bytes >= 0 && bytes <= r.limits.Memory-live {
			r.setTrap(r.survey, r.maxStack/firstStackCheck)
			err = r.checkPages(bytes)
		}
		if err != nil {
			r.fuel += int64(uint(bytes) / allocBytesPerStep) // the allocation does not happen
			r.ceiling, r.headroom = live, 0
			r.Abort(err)
		}
		// Some slack above the limit keeps a script near it from walking at every turn.
		live += bytes
		r.headroom = max(r.limits.Memory-live, r.limits.Memory/8)
		r.ceiling = live + r.headroom
		r.fuel -= int64(work)
	}
	r.Step(0)
	if walks || bytes >= largeAllocation {
		r.collector.makeRoom(bytes, r.account()-bytes+r.stack, r.limits.Memory)
	}
}

func (r *Run) notePeak() { r.peak = max(r.peak, min(r.account(), r.limits.Memory)) }

// Retain charges for memory that the heap walk cannot see, and counts it as live
// until Retain is called with its negation.
func (r *Run) Retain(bytes int) {
	if bytes > 0 {
		r.Alloc(bytes)
	}
	r.retained += bytes
}

// StepsUsed returns the steps paid since the run began or was renewed.
func (r *Run) StepsUsed() int64 { return r.granted - r.fuel }

// PeakMemory returns the most that the memory account has stood at: the live
// size at a heap walk plus all that was charged until the next one.
func (r *Run) PeakMemory() int {
	r.notePeak()
	return r.peak
}

// LiveMemory walks the heap and returns its size, free of charge.
func (r *Run) LiveMemory() int {
	w := r.measureHeap()
	w.dropUnreached()
	return w.bytes
}

// Limits returns the limits in force.
func (r *Run) Limits() Limits { return r.limits }

// Renew starts a new count of steps under new limits, for a session's next input.
func (r *Run) Renew(limits Limits) {
	r.granted, r.fuel, r.peak = 0, 0, 0
	r.setLimits(limits, r.account())
}

// Nest guards one level of recursion in Go code that no call frame accounts for.
// It throws the RangeError of a stack overflow. Pair it with Unnest; an
// exception needs none.
func (r *Run) Nest() {
	r.stack += nestStack
	if r.stack > r.maxStack {
		r.overflow()
	}
}

// Unnest undoes Nest.
func (r *Run) Unnest() { r.stack -= nestStack }

// checkCall is the slow part of a call: its steps have run out, the stack is deep, or a survey is waiting.
func (r *Run) checkCall() {
	r.Step(0)
	if r.stack > r.stackTrap {
		r.trapCall()
	}
}

func (r *Run) trapCall() {
	switch {
	case r.stack > r.maxStack:
		r.overflow()
	case r.survey == nil:
		r.checkStack()
	default:
		r.moveStorage()
	}
}

// checkStack looks whether there is room for the stack to double.
func (r *Run) checkStack() {
	r.setTrap(nil, min(2*r.stackCheck, r.maxStack))
	r.collector.makeRoom(r.stack, r.account()+r.stack, r.limits.Memory)
	if err := r.checkPages(r.stack); err != nil {
		r.Abort(err)
	}
}

func (r *Run) overflow() { r.ThrowRangeError("Maximum call stack size exceeded") }

// Product multiplies two sizes without overflow, for passing to Step or Alloc.
func Product[N int | int64](a, b N) int {
	return int(min(float64(a)*float64(b), maxSize))
}
