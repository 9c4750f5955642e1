package mcp

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// quietPeriod is how long a child with nothing to do may be silent before a call doubts it.
const quietPeriod = time.Second

// health follows whether a child process still answers. A child is doubted after a call to it was
// given up, and after a quiet period. A slow call proves nothing: many servers answer nothing else meanwhile.
type health struct{ probe atomic.Pointer[probe] }

// A probe is a ping that has had no answer yet.
type probe struct {
	answered chan struct{}
	overdue  context.Context
}

// doubt pings the server, unless a ping is out already.
func (l *link) doubt() {
	if l.process == nil {
		return
	}
	overdue, cancel := context.WithTimeout(l.usable, l.session.client.options.PingTimeout)
	p := &probe{make(chan struct{}), overdue}
	if !l.health.probe.CompareAndSwap(nil, p) {
		cancel()
		return
	}
	go func() {
		defer cancel()
		if l.awaitAnswer() {
			l.health.probe.Store(nil)
			close(p.answered)
		}
	}()
}

// awaitAnswer pings, and then asks for the tools: some servers ignore pings, and the newest protocol has none.
func (l *link) awaitAnswer() bool {
	const patience = 250 * time.Millisecond
	ping := func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		return l.sdk.Ping(ctx, nil)
	}
	list := func(ctx context.Context) error {
		_, err := l.sdk.ListTools(ctx, &sdk.ListToolsParams{})
		return err
	}
	hasPings := l.sdk.InitializeResult().ProtocolVersion <= lastWithHandshake
	return hasPings && observe(l.usable, &exchange{}, ping).answered() || observe(l.usable, &exchange{}, list).answered()
}

// responds holds a call back while the server is in doubt, and retires the link if the
// ping goes unanswered. So no write is sent to a child that is about to be stopped.
func (l *link) responds(c *call) bool {
	if l.tap.isQuiet() {
		l.doubt()
	}
	p := l.health.probe.Load()
	if p == nil {
		return true
	}
	defer c.hold()()
	select {
	case <-p.answered:
	case <-p.overdue.Done():
	case <-c.ctx.Done():
		return false
	}
	if l.health.probe.Load() != p {
		return true
	}
	if l.usable.Err() == nil {
		l.session.log("restarting", errors.New("it does not answer a ping"))
		l.retire()
	}
	if !l.tap.awaitsCalls() {
		l.process.stop() // its successor may need its port or its lock
	}
	return false
}
