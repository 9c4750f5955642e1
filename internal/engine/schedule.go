package engine

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/interp/value"
)

const (
	// treeBytesPerSourceByte estimates a script's syntax tree, which no budget counts.
	treeBytesPerSourceByte = 24
	// Before a wait the heap is surveyed if that could free minSlack, but for at most one
	// part in surveyShare of the time.
	minSlack    = 256 << 10
	surveyShare = 20
	// A reply that is in memory already cannot be held back, so it waits for room only briefly, and a
	// small one not at all. A tool that charges wholeReply or more at once has such a reply.
	smallReply, wholeReply = 16 << 10, 1 << 20
	wholeReplyWait         = 2 * time.Second
)

// schedule is a run's side of its [boundary.Scheduler]. A run without one has none.
type schedule struct {
	scheduler  boundary.Scheduler
	footprint  value.Footprint
	nextSurvey time.Time
	// own is the memory that was last reported, without the replies that are arriving. Workers read it.
	own atomic.Int64
}

func newSchedule(scheduler boundary.Scheduler) *schedule {
	if scheduler == nil {
		return nil
	}
	return &schedule{scheduler: scheduler}
}

// memoryHeld bounds all the memory of the run.
func (e *execution) memoryHeld() int {
	held := e.schedule.footprint.Bound(e.r) + treeBytesPerSourceByte*len(e.script.source)
	held += e.logs.Memory() + e.notes.lastCalls.Memory()
	for _, image := range e.result.Images {
		held += len(image.Bytes)
	}
	e.schedule.own.Store(int64(held))
	if p := e.dispatcher.pool; p != nil {
		held += int(p.incoming.Load())
	}
	return held
}

// awaitTurn returns when the run may compute, or with the reason why it must end.
func (e *execution) awaitTurn() error {
	if e.schedule == nil || e.phase == scriptEnded {
		return nil
	}
	began := time.Now()
	err := e.schedule.scheduler.Compute(e.ctx, e.memoryHeld()+value.AllocationBetweenPolls)
	e.deadline = e.deadline.Add(time.Since(began))
	if err == nil {
		return nil
	}
	if stop := pastDeadline(e.ctx, e.deadline, e.limits.Timeout); stop != nil {
		return stop
	}
	return &boundary.Diagnostic{Kind: boundary.Cancelled, Message: conceal(e.ctx, e.settings.Logger, "The host's scheduler ended the run", err)}
}

// beginWait gives up the run's turn, until takeTurn.
func (e *execution) beginWait() {
	s := e.schedule
	if s == nil {
		return
	}
	if began := time.Now(); s.footprint.Slack(e.r) > minSlack && began.After(s.nextSurvey) {
		s.footprint.Survey(e.r)
		s.nextSurvey = began.Add(surveyShare * time.Since(began))
	}
	s.scheduler.Wait(e.memoryHeld())
}

// takeTurn is awaitTurn for code that the run can be aborted from.
func (e *execution) takeTurn() {
	if err := e.awaitTurn(); err != nil {
		e.r.Abort(err)
	}
}

// endTurn is called when the run is over.
func (e *execution) endTurn() {
	if e.schedule != nil {
		e.schedule.scheduler.Wait(e.memoryHeld())
	}
}

// parseInTurn is for a look at the source before the run has begun.
func (s *Settings) parseInTurn(ctx context.Context, source string, parse func(source string)) {
	if s.Scheduler != nil {
		defer s.Scheduler.Wait(0)
		if s.Scheduler.Compute(ctx, treeBytesPerSourceByte*len(source)) != nil {
			return
		}
	}
	parse(source)
}

// awaitRoom returns when the host has room for the replies that are arriving.
func (a *attempt) awaitRoom(isWhole bool) error {
	s := a.pool.schedule
	if s == nil {
		return nil
	}
	ctx := context.Context(a)
	if isWhole {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(a, wholeReplyWait)
		defer cancel()
	}
	if s.scheduler.Hold(ctx, int(s.own.Load()+a.pool.incoming.Load())) != nil {
		a.refund()
		return &boundary.Failure{Kind: boundary.InvalidToolOutput,
			Message: "the reply was dropped, as other scripts have filled the host's memory; try again later, or ask for less at a time"}
	}
	return nil
}

// holdReply finds room for the part of a reply that its tool has not charged as it arrived.
func (a *attempt) holdReply(reply *boundary.Reply) error {
	if a.pool.schedule == nil {
		return nil
	}
	a.mu.Lock()
	rest := max(int64(replySize(reply))-a.charged, 0)
	if a.stage != attemptInTool {
		rest = 0
	}
	a.charged += rest
	a.pool.incoming.Add(rest)
	a.mu.Unlock()
	if rest < smallReply {
		return nil
	}
	err := a.awaitRoom(true)
	if err != nil {
		*reply = boundary.Reply{Cost: reply.Cost}
	}
	return err
}

// refund takes a reply that is dropped out of the count, or the script would wait for room for it.
func (a *attempt) refund() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.pool.incoming.Add(-a.charged)
	a.charged = 0
}
