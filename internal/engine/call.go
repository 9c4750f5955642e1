package engine

import (
	"time"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/interp/value"
)

// callState is where a call is in the pipeline. docs/architecture.md draws the transitions.
type callState uint8

const (
	// callCopying has an input that is being copied out, which may wait for promises in it.
	callCopying callState = iota
	// callReplayed was accepted before the run was resumed. It waits for the journal to say more.
	callReplayed
	// callWaiting needs an answer from the host, which the run pauses for.
	callWaiting
	// callQueued waits for a place under the concurrency cap, or for its turn at a sequential tool.
	callQueued
	// callRunning holds a place, and keeps it until the script takes the outcome, so replies cannot pile up.
	callRunning
	// callSetAside is a read that was interrupted to free its place.
	callSetAside
	// callAnswered has an outcome that the script has not been given.
	callAnswered
	// callInScript was answered with a saved script, which is running.
	callInScript
	callEnded
)

// accepted reports whether a call in this state is owed an outcome by something outside the script.
func (s callState) accepted() bool { return s != callCopying && s != callInScript && s != callEnded }

// call is a tool call on its way through the pipeline.
type call struct {
	// These are fixed before the tool starts, so its goroutine may read them.
	index       int
	tool        *catalog.Tool
	input       boundary.Data
	inputJSON   []byte
	writes, raw bool
	// isScript says that the tool is a saved script.
	isScript bool

	e       *execution
	state   callState
	promise *value.Promise
	site    value.Site
	// older and newer link the calls that have not ended.
	older, newer *call
	// retained is the memory of its input and reply that the run is charged for.
	retained int
	// attempt is set while the call is running, and outcome once anything has come of it.
	attempt *attempt
	outcome *outcome
	// history is nil unless the call was made before the run was resumed.
	history *callHistory
	// errorMessage is that of the error that the script got.
	errorMessage string
}

// callHistory is what a resumed run knows of a call besides its outcome.
type callHistory struct {
	// madeAgain says that the call has been taken up, so that its outcome is not from the journal.
	madeAgain bool
	// cost is that of its attempts that ended with no outcome.
	cost float64
	// check is the verdict on its reply that was recorded.
	check replyCheck
}

const (
	callSize  = 512
	callSteps = 400
)

// view is the call as hooks see it. Any goroutine may ask for that.
func (c *call) view() boundary.Call {
	input := c.inputJSON
	if c.input.Format == boundary.JSON {
		input = c.input.Bytes // without the nulls that validation has dropped
	}
	return boundary.Call{Index: c.index, Tool: c.tool, Input: input, Raw: c.raw, Status: boundary.StatusPending}
}

// finalView is the call as hooks see it once it has ended.
func (c *call) finalView(status boundary.Status) boundary.Call {
	view := c.view()
	view.Status, view.Error = status, c.errorMessage
	if o := c.outcome; o != nil {
		view.Duration, view.Cost = o.finished.Sub(o.started), o.reply.Cost
		if o.reply.Script == nil {
			view.OutputBytes = len(o.reply.Data.Bytes)
		}
	}
	if c.state == callRunning && c.attempt != nil && c.outcome != &c.attempt.outcome {
		view.Duration = time.Since(c.attempt.started)
	}
	if c.history != nil {
		view.Replayed, view.Cost = !c.history.madeAgain, view.Cost+c.history.cost
	}
	return view
}

// mustRun reports whether a call is made even if nothing waits for it. A saved script may write.
func (c *call) mustRun() bool { return c.writes || c.isScript }

func (c *call) retain(bytes int) {
	c.e.retain(bytes)
	c.retained += bytes
}

// moveTo changes the state of a call.
func (c *call) moveTo(state callState) {
	c.e.calls.count(c, -1)
	c.state = state
	c.e.calls.count(c, 1)
}

// openCalls holds the calls that have not ended, oldest first.
type openCalls struct {
	oldest, newest *call
	inState        [callEnded + 1]int
	// accepted counts those in an accepted state, and mustRun those of them that the run has to wait for.
	accepted, mustRun int
}

func (l *openCalls) count(c *call, change int) {
	l.inState[c.state] += change
	if c.state.accepted() {
		l.accepted += change
		if c.mustRun() {
			l.mustRun += change
		}
	}
}

func (l *openCalls) add(c *call) {
	l.count(c, 1)
	c.older = l.newest
	if c.older != nil {
		c.older.newer = c
	} else {
		l.oldest = c
	}
	l.newest = c
}

func (l *openCalls) remove(c *call) {
	if c.older != nil {
		c.older.newer = c.newer
	} else {
		l.oldest = c.newer
	}
	if c.newer != nil {
		c.newer.older = c.older
	} else {
		l.newest = c.older
	}
	c.older, c.newer = nil, nil
}

// all yields each call, which the loop may remove.
func (l *openCalls) all(yield func(*call) bool) {
	for c := l.oldest; c != nil; {
		next := c.newer
		if !yield(c) {
			return
		}
		c = next
	}
}

// any reports whether some call passes a test.
func (l *openCalls) any(test func(*call) bool) bool {
	for c := range l.all {
		if test(c) {
			return true
		}
	}
	return false
}
