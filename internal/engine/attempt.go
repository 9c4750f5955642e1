package engine

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/wire/callscope"
)

// timeoutGrace is how long a tool gets to return, and say whether it had sent anything, after its call has timed out.
const timeoutGrace = 250 * time.Millisecond

var errCallTimeout = errors.New("the call timed out")

// attempt is one try at a call, on a worker. It is the tool's context, and its [callscope.Scope].
type attempt struct {
	context.Context
	call    *call
	pool    *pool
	worker  worker
	started time.Time
	// runDeadline is as it stood when the attempt began.
	runDeadline time.Time
	// earlierCost is that of the attempts that were set aside.
	earlierCost float64

	mu    sync.Mutex
	stage attemptStage
	// watchdog is nil unless calls have a timeout.
	watchdog *time.Timer
	// charged is its part of the pool's incoming bytes.
	charged      int64
	hasOverdraft bool
	// tries is kept for a write that has middleware.
	tries tries
	// These are set once, with attemptSettled.
	outcome    outcome
	lostWorker bool
}

type attemptStage uint8

const (
	// attemptStarting waits for its worker, or for the journal.
	attemptStarting attemptStage = iota
	attemptInTool
	attemptSettled
)

func (a *attempt) run() {
	if a.pool.timeline.beforeAttempt(a.call) != nil || !a.enterTool() {
		a.settle(outcome{source: fromInterruption}, false)
		return
	}
	ctx := context.Context(a)
	if a.pool.callTimeout > 0 {
		var stop func()
		ctx, stop = a.watch()
		defer stop()
	}
	var reply boundary.Reply
	var err error
	returned := false
	defer func() {
		p := recover()
		if p != nil {
			err = fmt.Errorf("%w: %w", errToolCrashed, panicked(p))
		} else if !returned {
			err = fmt.Errorf("%w: it ended its goroutine", errToolCrashed)
		}
		a.settle(a.outcomeOf(ctx, reply, err), p == nil && !returned)
	}()
	reply, err = a.invoke(ctx)
	if err == nil {
		err = a.holdReply(&reply)
	}
	returned = true
}

func (a *attempt) enterTool() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.stage != attemptStarting {
		return false
	}
	a.stage = attemptInTool
	return true
}

// watch returns a context that ends when the call times out. A tool that ignores that is left behind.
func (a *attempt) watch() (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(a)
	a.mu.Lock()
	defer a.mu.Unlock()
	watchdog := time.AfterFunc(a.pool.callTimeout, func() {
		cancel(errCallTimeout)
		time.AfterFunc(timeoutGrace, func() {
			a.settle(outcome{failure: a.reconcile(a.call.timeoutFailure(a.pool.callTimeout, nil))}, true)
		})
	})
	a.watchdog = watchdog
	return ctx, func() {
		watchdog.Stop()
		cancel(nil)
	}
}

func (a *attempt) outcomeOf(ctx context.Context, reply boundary.Reply, err error) outcome {
	o := outcome{reply: reply}
	if err == nil {
		return o
	}
	switch deferral, _ := errors.AsType[*boundary.Deferral](err); {
	case deferral != nil:
		o.need, o.details = boundary.NeedsReply, deferral.Details
	case a.Err() != nil:
		o.source = fromInterruption
	case errors.Is(context.Cause(ctx), errCallTimeout):
		o.failure = a.call.timeoutFailure(a.pool.callTimeout, err)
	default:
		o.failure = a.call.failureFor(a, a.pool.logger, err)
	}
	if o.failure != nil {
		o.failure = a.reconcile(o.failure)
	}
	return o
}

// settle gives the attempt its outcome, unless it has one, and hands that to the script once it would outlast a crash.
func (a *attempt) settle(o outcome, lostWorker bool) {
	a.mu.Lock()
	if a.stage == attemptSettled {
		a.mu.Unlock()
		return
	}
	o.started, o.finished = a.started, time.Now()
	o.reply.Cost += a.earlierCost
	a.stage, a.outcome, a.lostWorker = attemptSettled, o, lostWorker
	var durable <-chan struct{}
	if o.source != fromInterruption {
		durable = a.pool.timeline.afterAttempt(a.call, &a.outcome)
	}
	a.mu.Unlock()
	if durable != nil {
		<-durable
	}
	a.pool.inbox.post(a.call)
}

// giveUp is called at the run's deadline. It keeps a tool that has not started from starting,
// and returns the outcome as far as that is known.
func (a *attempt) giveUp() *outcome {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch a.stage {
	case attemptStarting:
		a.stage, a.outcome = attemptSettled, outcome{source: fromInterruption}
	case attemptInTool:
		return nil
	}
	return &a.outcome
}

// Value makes the attempt the scope of its context.
func (a *attempt) Value(key any) any {
	if key == (callscope.ContextKey{}) {
		return a
	}
	return a.Context.Value(key)
}

// Key is spelled out only for the few tools that ask for it.
func (a *attempt) Key() string { return callKey(a.pool.runKey, a.call.index) }

// callKey names a call among those of all runs.
func callKey(runKey string, index int) string { return runKey + "-" + strconv.Itoa(index) }

func (a *attempt) Raw() bool { return a.call.raw }

func (a *attempt) Progress(done, total float64, message string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.stage != attemptInTool {
		return
	}
	if a.watchdog != nil && a.watchdog.Stop() {
		a.watchdog.Reset(a.pool.callTimeout)
	}
	if a.pool.wantsProgress && (done != 0 || total != 0 || message != "") {
		a.pool.inbox.report(a.call, boundary.Progress{Done: done, Total: total, Message: message})
	}
}

func (a *attempt) Charge(bytes int) error {
	p := a.pool
	a.mu.Lock()
	if a.stage != attemptInTool {
		a.mu.Unlock()
		return nil
	}
	a.charged += int64(bytes)
	tooLarge := a.charged > p.memoryLimit
	mustWait := p.incoming.Add(int64(bytes)) > p.memoryLimit/2 && !a.hasOverdraft
	a.mu.Unlock()
	switch {
	case tooLarge:
		return &boundary.Failure{Kind: boundary.InvalidToolOutput,
			Message: fmt.Sprintf("the reply is larger than the %d bytes of memory that the script has; ask for less at a time", p.memoryLimit)}
	case mustWait:
		if err := a.awaitOverdraft(); err != nil {
			return err
		}
	}
	return a.awaitRoom(bytes >= wholeReply)
}

func (a *attempt) awaitOverdraft() error {
	select {
	case a.pool.overdraft <- struct{}{}:
	case <-a.Done():
		return a.Err()
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.stage == attemptInTool {
		a.hasOverdraft = true
	} else {
		<-a.pool.overdraft // the call has timed out meanwhile
	}
	return nil
}

// discharge is called when the script has taken the reply, which is then counted as its own.
func (a *attempt) discharge() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.charged > 0 {
		a.pool.incoming.Add(-a.charged)
	}
	if a.hasOverdraft {
		<-a.pool.overdraft
	}
	a.charged, a.hasOverdraft = 0, false
}
