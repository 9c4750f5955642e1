package boundary

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/interp/value"
)

// call is a tool call on its way through the pipeline: limit, copy, validate,
// policy and approval, run, validate, copy, record.
type call struct {
	Call
	e       *execution
	promise *value.Promise
	site    value.Site
	input   Data
	// retained is the memory of its input and reply that the run is charged for.
	retained int
	// older and newer link the calls that have not ended.
	older, newer *call
	writes       bool
	// accepted says that it was not refused. It may be queued for a place, or deferred until the run is resumed.
	accepted, queued, deferred bool
	// returned says that its tool has, and that the reply is being read.
	returned bool
	ended    bool
	worker   *worker
	ctx      context.Context
	started  time.Time
	// earlierCost is that of attempts that were shelved.
	earlierCost float64

	// The worker sets these before it posts the call.
	reply    Reply
	failure  *callFailure
	finished time.Time
	// interrupted says that the call failed after its context was cancelled, which is no outcome.
	interrupted bool

	// In a resumed run, the tool may be unmounted, the outcome assumed by the host, or the reply known to be invalid.
	unmounted, assumed bool
	invalid            *callFailure
}

// callFailure is the error that a call gives the script.
type callFailure struct {
	kind    Kind
	message string
}

func (f *callFailure) status() Status {
	if f.kind == ToolDenied {
		return StatusDenied
	}
	return StatusFailed
}

const (
	callSize  = 512
	callSteps = 400
	// maxFailureMessage bounds what a tool, a validator or a hook may say to a script.
	maxFailureMessage = 16 << 10
)

// callTool is the body of a tool's function.
func (e *execution) callTool(tool Tool, input value.Value) value.Value {
	r := e.r
	if e.ended || e.main != nil && e.main.State == value.Rejected {
		return r.NewPromise().Value() // the run is over, so no new call starts
	}
	if e.journal != nil {
		e.journal.checkStop()
	}
	if limit := max(e.limits.Calls, 0); e.Usage.ToolCalls >= limit {
		r.Abort(&Diagnostic{Kind: ToolCallLimitExceeded, Message: fmt.Sprintf("The script tried to make more than %d tool calls", limit),
			Suggestions: []string{"Ask for more in each call, or split the work over several scripts."}})
	}
	r.Step(callSteps)
	r.Alloc(callSize)
	promise := r.NewPromise()
	c := &call{e: e, promise: promise, site: r.Site()}
	c.Call = Call{Index: e.recorder.begin(tool), Tool: tool, Status: StatusPending}
	if e.journal != nil {
		e.journal.bind(c)
	}
	c.writes = c.Tool.Effect() != ReadOnly
	e.open.add(c)
	e.export(input, destination{name: "input", call: c}, c)
	return promise.Value()
}

// receive takes the call from its copied input to the queue.
func (c *call) receive(r *value.Run, input value.Value, failed bool) {
	e := c.e
	if !failed {
		var thrown value.Value
		thrown, failed = r.Try(func() { c.encodeInput(r, input) })
		if failed {
			input = thrown
		}
	}
	if failed {
		if err := input.ErrorObject(); err != nil {
			p, _ := r.GetOwn(&err.Object, value.KeyMessage)
			if p.Value.IsString() {
				c.Error = strings.Clone(clip.Shorten(r.UTF8(p.Value.Str()), maxFailureMessage))
			}
		}
		e.reject(c, StatusFailed, input)
		return
	}
	e.admit(c)
}

// admit refuses a call, queues it or defers it.
func (e *execution) admit(c *call) {
	d := e.journal
	if d != nil && d.replaying() {
		d.replayCall(c)
		return
	}
	if d != nil {
		d.catchUp()
	}
	refused := e.vet(c)
	if d != nil {
		d.recordCall(c, refused)
	}
	if refused != nil {
		e.fail(c, refused)
	} else {
		e.accept(c)
		if c.deferred {
			d.deferred = append(d.deferred, c)
		} else {
			e.enqueue(c)
			e.startQueued()
		}
	}
}

func (c *call) encodeInput(r *value.Run, input value.Value) {
	if input.IsUndefined() {
		input = r.NewShaped(value.ObjectShape, 0).Value()
	}
	c.input = encode(r, input, JSON)
	c.Input = c.input.Bytes
	c.retain(len(c.Input))
	if format := c.Tool.InputFormat(); format != JSON {
		c.input = encode(r, input, format)
		c.retain(len(c.input.Bytes))
	}
	c.e.recorder.input(&c.Call)
}

func (c *call) wantsInteger(position []string) bool {
	subject := c.Tool.Path() + "\x00" + strings.Join(position, "\x00")
	c.e.r.Alloc(len(subject))
	return c.e.consultNumber("integer", subject, func() int {
		if c.unmounted {
			c.e.journal.stopFor(c)
		}
		if c.Tool.WantsInteger(c.e.r, position) {
			return 1
		}
		return 0
	}) == 1
}

func (c *call) retain(bytes int) {
	c.e.retain(bytes)
	c.retained += bytes
}

// deliver hands the script the outcome of a call whose tool has returned.
func (e *execution) deliver(c *call) {
	c.returned = true
	e.release(c)
	c.noteReply()
	if v, failure := c.readReply(); failure != nil {
		e.fail(c, failure)
	} else {
		e.r.Settle(c.promise, v, false)
		e.end(c, StatusOK)
	}
	e.startQueued()
}

func (c *call) noteReply() {
	c.Duration, c.OutputBytes, c.Cost = c.finished.Sub(c.started), len(c.reply.Data.Bytes), c.reply.Cost
}

func (c *call) readReply() (value.Value, *callFailure) {
	var invalid *callFailure
	if c.e.journal != nil {
		invalid = c.e.journal.checkReply(c)
	} else {
		invalid = c.validateReply()
	}
	c.e.addImages(c.reply.Images)
	if failure := cmp.Or(c.failure, invalid); failure != nil {
		return value.Undefined, failure
	}
	v, err := decode(c.e.r, c.reply.Data)
	if err != nil {
		return v, &callFailure{InvalidToolOutput, fmt.Sprintf("%s gave a reply that cannot be read as %v: %v", c.Tool.Path(), c.reply.Data.Format, err)}
	}
	return v, nil
}

// validateReply passes over an assumed reply: a host that knows only that a write happened has no other to give.
func (c *call) validateReply() *callFailure {
	if c.failure != nil || c.assumed {
		return nil
	}
	if err := c.Tool.ValidateOutput(c.e.r, c.reply.Data); err != nil {
		return &callFailure{InvalidToolOutput, err.Error()}
	}
	return nil
}

// fail rejects a call with an error that points at where the script made it.
func (e *execution) fail(c *call, failure *callFailure) {
	c.Error = clipEnds(failure.message, maxFailureMessage, " ")
	err := newError(e.r, failure.kind, c.Error)
	if len(err.Sites) == 0 && c.site.Code != nil {
		err.Sites = []value.Site{c.site}
	}
	e.reject(c, failure.status(), err.Value())
}

func (e *execution) reject(c *call, status Status, reason value.Value) {
	if err := reason.ErrorObject(); err != nil && c.writes {
		if e.failedWrites == nil {
			e.failedWrites = map[*value.ErrorObject]bool{}
		}
		e.failedWrites[err] = true
	}
	e.r.Reject(c.promise, reason)
	e.end(c, status)
}

// end records a call and lets go of it. It pays for nothing, so it works after a limit is passed.
func (e *execution) end(c *call, status Status) {
	c.Status, c.promise, c.site = status, nil, value.Site{} // a blocked tool must not pin the heap
	c.ended = true
	e.open.remove(c)
	if c.accepted {
		e.inFlight--
		if c.writes {
			e.writes--
		}
	}
	c.retain(-c.retained)
	e.recorder.close(&c.Call)
	if e.journal != nil && e.ended {
		e.journal.noteLeftover(c)
	}
	if e.Observer.CallEnded != nil {
		e.callHook(func() { e.Observer.CallEnded(c.Call) })
	}
}

// callList holds the calls that have not ended, oldest first.
type callList struct{ oldest, newest *call }

func (l *callList) add(c *call) {
	c.older = l.newest
	if c.older != nil {
		c.older.newer = c
	} else {
		l.oldest = c
	}
	l.newest = c
}

func (l *callList) remove(c *call) {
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
func (l *callList) all(yield func(*call) bool) {
	for c := l.oldest; c != nil; {
		next := c.newer
		if !yield(c) {
			return
		}
		c = next
	}
}
