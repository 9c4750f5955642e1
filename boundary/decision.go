package boundary

import "context"

// Verdict is what a [Decision] says.
type Verdict uint8

// The verdicts. Stores keep their numbers.
const (
	VerdictDeny  Verdict = iota // see [Deny]
	VerdictAllow                // see [Allow]
	VerdictAsk                  // see [Ask]
	VerdictLater                // see [Later]
)

// Decision is the answer of a [Policy] or an [Approver]. The zero value denies.
type Decision struct {
	Verdict Verdict `json:"verdict"`
	// Reason is what the script reads of a denial.
	Reason string `json:"reason,omitempty"`
}

// Allow lets a call go on. A tool that needs approval still goes to the approver.
func Allow() Decision { return Decision{Verdict: VerdictAllow} }

// Ask sends a call to the approver, and denies it if there is none.
func Ask() Decision { return Decision{Verdict: VerdictAsk} }

// Later, from an [Approver], pauses a run that has a journal, and denies the call in any other.
func Later() Decision { return Decision{Verdict: VerdictLater} }

// Deny refuses a call. The script reads the reason.
func Deny(reason string) Decision { return Decision{VerdictDeny, reason} }

// Policy decides on each call whose input is valid. It must not block.
type Policy func(ctx context.Context, call Call) Decision

// And returns a policy that gives the stricter of two decisions. Either policy may be nil.
func (p Policy) And(other Policy) Policy {
	if p == nil {
		return other
	}
	if other == nil {
		return p
	}
	return func(ctx context.Context, call Call) Decision {
		first := p(ctx, call)
		if first.Verdict == VerdictDeny {
			return first
		}
		if second := other(ctx, call); second.Verdict != VerdictAllow {
			return second
		}
		return first
	}
}

// Approver puts a call to a person, and answers [Allow], [Deny] or [Later]. The run stands
// still meanwhile and its clock is stopped, so a run asks one question at a time. It should
// return when ctx is done.
type Approver func(ctx context.Context, call Call) Decision
