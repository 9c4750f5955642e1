package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/engine/output"
	"github.com/codemode/codemode/interp/value"
)

var (
	keyStatus     = value.StaticKey("status")
	keyRetryAfter = value.StaticKey("retryAfter")
)

// deliver acts on the outcome of a call.
func (e *execution) deliver(c *call) {
	e.release(c)
	switch {
	case c.outcome.source == fromInterruption:
		e.setAside(c)
	case c.outcome.need != "":
		c.moveTo(callWaiting)
	default:
		e.answer(c)
	}
	e.startQueued()
}

// answer hands the script a reply or a failure.
func (e *execution) answer(c *call) {
	check, reply := e.timeline.checkReply(c), &c.outcome.reply
	e.addImages(reply.Images)
	e.warnOfTool(c, reply.Warnings...)
	if f := cmp.Or(c.outcome.failure, check.failure); f != nil {
		e.fail(c, f)
		return
	}
	e.noteStray(c, check.warning)
	e.notePage(c)
	if reply.Script != nil {
		e.runSavedScript(c)
	} else {
		e.fulfil(c)
	}
}

// replyCheck is the verdict on a reply that breaks its tool's schema: a failure, or a warning
// if the schema is only advisory.
type replyCheck struct {
	failure *failure
	warning string
}

// validateReply passes over an assumed reply: a host that knows only that a write happened has no other to give.
func (e *execution) validateReply(c *call) replyCheck {
	if c.outcome.failure != nil || c.outcome.source == fromHost || e.notes.strays[c.tool] {
		return replyCheck{}
	}
	switch err := c.tool.ValidateOutput(e.r, c.outcome.reply.Data); {
	case err == nil:
		return replyCheck{}
	case c.tool.AdvisoryOutput():
		difference, _, _ := strings.Cut(err.Error(), "\nSignature:")
		return replyCheck{warning: output.Brief("a reply differs from the tool's signature, and arrived as it was: " + difference)}
	default:
		return replyCheck{failure: c.unusableReply(err.Error())}
	}
}

// fulfil gives the script its own copy of a reply.
func (e *execution) fulfil(c *call) {
	reply := &c.outcome.reply
	v, err := decodeReply(e.r, reply.Data, reply.Envelope, c.raw)
	if err != nil {
		e.fail(c, c.unusableReply(fmt.Sprintf("%s gave a reply that cannot be read as %v: %v", c.tool.Path(), reply.Data.Format, err)))
		return
	}
	if m := e.machine; !slices.Contains(m.answered, c.tool) {
		m.answered = append(m.answered, c.tool)
	}
	e.r.Settle(c.promise, v, false)
	e.end(c, boundary.StatusOK)
}

// decodeReply gives the data, or for a raw call {data} with the members of the envelope.
func decodeReply(r *value.Run, data boundary.Data, envelope []byte, raw bool) (value.Value, error) {
	v, err := decode(r, data)
	if err != nil || !raw {
		return v, err
	}
	mark := r.Hold(v)
	whole := r.NewObject()
	whole.MarkData()
	r.Hold(whole.Value())
	r.Put(whole, keyData, v, value.Plain)
	members, err := decode(r, boundary.Data{Bytes: envelope})
	if members.IsObject() {
		r.EachEntry(members.Object(), value.StringKeys, func(key value.Key, member value.Value) { r.Put(whole, key, member, value.Plain) })
	}
	r.Release(mark)
	return whole.Value(), err
}

// fail rejects a call with an error that points at where the script made it.
func (e *execution) fail(c *call, f *failure) {
	r, status := e.r, c.statusAfter(f)
	err := newError(r, f.kind, output.FailureMessage(f.message))
	mark := r.Hold(err.Value())
	if len(err.Sites) == 0 && c.site.Code != nil {
		err.Sites = []value.Site{c.site}
	}
	if f.status != 0 {
		r.Put(&err.Object, keyStatus, value.Int(f.status), value.Plain)
	}
	if f.retryAfter != nil {
		r.Put(&err.Object, keyRetryAfter, value.Number(f.retryAfter.Seconds()), value.Plain)
	}
	if data, unreadable := decode(r, boundary.Data{Bytes: f.data}); unreadable == nil && !data.IsUndefined() {
		r.Put(&err.Object, keyData, data, value.Plain)
	}
	if c.writes {
		e.forbidRepeat(c, status)
	}
	if status == boundary.StatusOK {
		e.warnOfTool(c, "a call took effect, although it gave an error because its reply could not be used. Do not repeat it.")
	}
	e.reject(c, status, err.Value())
	r.Release(mark)
}

func (e *execution) reject(c *call, status boundary.Status, reason value.Value) {
	if err := reason.ErrorObject(); err != nil {
		if p, _ := e.r.GetOwn(&err.Object, value.KeyMessage); p.Value.IsString() {
			c.errorMessage = output.FailureMessage(messageText(e.r, p.Value.Str()))
		}
		if c.mustRun() {
			e.notes.addFailedWrite(err)
		}
	}
	e.r.Reject(c.promise, reason)
	e.end(c, status)
}

// end records a call and lets go of it. It pays for nothing, so it works after a limit is passed.
func (e *execution) end(c *call, status boundary.Status) {
	view := c.finalView(status)
	c.moveTo(callEnded)
	c.promise, c.site = nil, value.Site{} // a blocked tool must not pin the heap
	e.calls.remove(c)
	c.retain(-c.retained)
	e.noteEnd(c, &view)
	e.timeline.callEnded(view)
	if observe := e.settings.Observer.CallEnded; observe != nil {
		e.callHook(func() { observe(view) })
	}
}
