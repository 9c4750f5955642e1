package mcp

import (
	"context"
	"sync/atomic"
)

// A borrowedContext has the lifetime of one context, and the values of another until it gives them back.
type borrowedContext struct {
	context.Context
	lender atomic.Pointer[context.Context]
}

func withValuesOf(life, lender context.Context) *borrowedContext {
	c := &borrowedContext{Context: life}
	c.lender.Store(new(context.WithoutCancel(lender)))
	return c
}

func (c *borrowedContext) Value(key any) any {
	if lender := c.lender.Load(); lender != nil {
		if value := (*lender).Value(key); value != nil {
			return value
		}
	}
	return c.Context.Value(key)
}

// giveBack matters because the SDK keeps a handshake's context for the whole session,
// which would keep alive the run that happened to need it.
func (c *borrowedContext) giveBack() { c.lender.Store(nil) }
