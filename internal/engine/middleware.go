package engine

import (
	"context"
	"strings"

	"github.com/codemode/codemode/boundary"
)

// Middleware may try a tool again, and may put an error of its own in place of what the tool
// said. Neither may make a write twice by accident, or hide that it happened.

// tries is what the tool itself has said of a write.
type tries struct {
	tookEffect bool
	// unsafeToRepeat is the error of a try that happened, or may have.
	unsafeToRepeat error
}

// invoke runs the middleware in order, and the tool at the end of it.
func (a *attempt) invoke(ctx context.Context) (boundary.Reply, error) {
	if len(a.pool.middleware) == 0 {
		return a.call.tool.Call(ctx, a.call.input)
	}
	return a.invokeChain(ctx, a.pool.middleware)
}

func (a *attempt) invokeChain(ctx context.Context, chain []boundary.Middleware) (boundary.Reply, error) {
	switch {
	case len(chain) > 0:
		return chain[0](ctx, a.call.view(), func(ctx context.Context) (boundary.Reply, error) { return a.invokeChain(ctx, chain[1:]) })
	case a.call.writes:
		return a.tryWrite(ctx)
	}
	return a.call.tool.Call(ctx, a.call.input)
}

func (a *attempt) tryWrite(ctx context.Context) (boundary.Reply, error) {
	if err := a.triesSoFar().unsafeToRepeat; err != nil && !a.call.tool.Idempotent() {
		return boundary.Reply{}, err
	}
	// A middleware may recover from the tool's panic.
	toolErr := errToolCrashed
	defer func() { a.noteTry(toolErr) }()
	reply, toolErr := a.call.tool.Call(ctx, a.call.input)
	return reply, toolErr
}

func (a *attempt) noteTry(err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if err == nil {
		a.tries.tookEffect = true
		return
	}
	switch kindOf(err) {
	case boundary.InvalidToolOutput:
		a.tries = tries{tookEffect: true, unsafeToRepeat: err}
	case boundary.OutcomeUnknown:
		a.tries.unsafeToRepeat = err
	}
}

func (a *attempt) triesSoFar() tries {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.tries
}

// reconcile makes the failure of a call agree with what its tool has said.
func (a *attempt) reconcile(f *failure) *failure {
	switch tries, status := a.triesSoFar(), a.call.statusAfter(f); {
	case tries.tookEffect && status != boundary.StatusOK:
		return a.call.unusableReply(strings.TrimSuffix(f.message, inDoubtSuffix))
	case tries.unsafeToRepeat != nil && status == boundary.StatusFailed:
		return a.call.inDoubt(f.message)
	}
	return f
}
