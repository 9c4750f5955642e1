package output

import (
	"cmp"
	"slices"

	"github.com/codemode/codemode/internal/wire/stored"
)

const (
	maxLastCalls = 16 << 20
	keptCallSize = 160
	largeCall    = 64 << 10
)

// LastCalls keeps a run's calls with their replies, in case it fails and the next script wants them.
// When they do not all fit, it leaves things out in the order of leaveOut.
type LastCalls struct {
	calls []keptCall
	size  int
	// stripped is how far each round of leaving things out has come.
	stripped [len(leaveOut)]int
}

type keptCall struct {
	stored.Call
	index  int
	writes bool
}

func (c *keptCall) size() int {
	return keptCallSize + len(c.Name) + len(c.Input) + len(c.Value) + len(c.Envelope) + len(c.Error)
}

func (c *keptCall) dropReply() { c.Value, c.Envelope = nil, nil }
func (c *keptCall) dropRest()  { c.Input, c.Error = nil, nil }

// leaveOut spares writes as long as it can, and lets no large call push out many small ones.
var leaveOut = [...]struct {
	writes  bool
	minSize int
	drop    func(*keptCall)
}{
	{false, largeCall, (*keptCall).dropReply}, {false, 0, (*keptCall).dropReply}, {false, 0, (*keptCall).dropRest},
	{true, largeCall, (*keptCall).dropReply}, {true, largeCall, (*keptCall).dropRest}, {true, 0, (*keptCall).dropReply}, {true, 0, (*keptCall).dropRest},
}

// Add keeps a call that has ended.
func (l *LastCalls) Add(call stored.Call, index int, writes bool) {
	c := keptCall{call, index, writes}
	// What could never fit must not push out the others.
	for _, drop := range [...]func(*keptCall){(*keptCall).dropReply, (*keptCall).dropRest} {
		if c.size() > maxLastCalls {
			drop(&c)
			c.Omitted = true
		}
	}
	l.calls, l.size = append(l.calls, c), l.size+c.size()
	for round := range leaveOut {
		l.strip(round)
		if l.size > maxLastCalls && !writes && leaveOut[round+1].writes {
			l.dropNewest()
			return
		}
	}
}

func (l *LastCalls) strip(round int) {
	for next := &l.stripped[round]; l.size > maxLastCalls && *next < len(l.calls); *next++ {
		c := &l.calls[*next]
		if before := c.size(); c.writes == leaveOut[round].writes && before >= leaveOut[round].minSize {
			leaveOut[round].drop(c)
			c.Omitted = c.Omitted || c.size() < before
			l.size -= before - c.size()
		}
	}
}

// dropNewest forgets a read for which not even a mark has room.
func (l *LastCalls) dropNewest() {
	last := len(l.calls) - 1
	l.calls, l.size = l.calls[:last], l.size-l.calls[last].size()
	for round := range l.stripped {
		l.stripped[round] = min(l.stripped[round], last)
	}
}

// Memory returns the bytes that the calls take.
func (l *LastCalls) Memory() int { return l.size }

// Omitted counts the calls that lack something.
func (l *LastCalls) Omitted() (count int) {
	for i := range l.calls {
		if l.calls[i].Omitted {
			count++
		}
	}
	return count
}

// Marshal returns the calls in the order that they were made, as a state keeps them.
func (l *LastCalls) Marshal() []byte {
	slices.SortFunc(l.calls, func(a, b keptCall) int { return cmp.Compare(a.index, b.index) })
	calls := make([]stored.Call, len(l.calls))
	for i, c := range l.calls {
		calls[i] = c.Call
	}
	return stored.MarshalCalls(calls)
}
