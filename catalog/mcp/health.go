package mcp

import (
	"context"
	"errors"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// health follows whether a child process still answers. A child is doubted only after a
// call to it was given up, since many servers answer nothing else while a call runs.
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
		if observe(l.usable, &exchange{}, l.ping).answered() {
			l.health.probe.Store(nil)
			close(p.answered)
		}
	}()
}

func (l *link) ping(ctx context.Context) error {
	if l.sdk.InitializeResult().ProtocolVersion <= lastWithHandshake {
		return l.sdk.Ping(ctx, nil)
	}
	_, err := l.sdk.ListTools(ctx, &sdk.ListToolsParams{})
	return err
}

// responds holds a call back while the server is in doubt, and retires the link if the
// ping goes unanswered. So no write is sent to a child that is about to be stopped.
func (l *link) responds(c *call) bool {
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
