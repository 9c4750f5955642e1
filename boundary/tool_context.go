package boundary

import (
	"context"
	"math"
	"strconv"
	"sync"
)

type (
	callKeyKey struct{}
	receiptKey struct{}
)

// WithCallKey returns a context in which [CallKey] gives key, for calling a tool outside a run.
func WithCallKey(ctx context.Context, key string) context.Context {
	return context.WithValue(ctx, callKeyKey{}, key)
}

// callKey is spelled out only for the few tools that ask for it.
type callKey struct {
	run   string
	index int
}

func (k callKey) String() string { return k.run + "-" + strconv.Itoa(k.index) }

type keyedContext struct {
	context.Context
	key callKey
}

func (c *keyedContext) Value(key any) any {
	if key == (callKeyKey{}) {
		return c.key.String()
	}
	return c.Context.Value(key)
}

// CallKey identifies the tool call that ctx belongs to. It stays the same when
// a run is resumed, so a tool can use it to deduplicate.
func CallKey(ctx context.Context) string {
	key, _ := ctx.Value(callKeyKey{}).(string)
	return key
}

// receipt is a context that gathers what a tool reports, from any goroutine.
type receipt struct {
	context.Context
	mu    sync.Mutex
	reply Reply
}

func (r *receipt) Value(key any) any {
	if key == (receiptKey{}) {
		return r
	}
	return r.Context.Value(key)
}

func amendReply(ctx context.Context, amend func(*Reply)) {
	if r, ok := ctx.Value(receiptKey{}).(*receipt); ok {
		r.mu.Lock()
		defer r.mu.Unlock()
		amend(&r.reply)
	}
}

// ReportCost adds to the cost of the tool call that ctx belongs to, in a unit of
// the host's choosing. A cost that is not finite is ignored.
func ReportCost(ctx context.Context, cost float64) {
	if !math.IsNaN(cost) && !math.IsInf(cost, 0) {
		amendReply(ctx, func(r *Reply) { r.Cost += cost })
	}
}

// AttachImage adds an image to the reply of the tool call that ctx belongs to.
func AttachImage(ctx context.Context, image Image) {
	amendReply(ctx, func(r *Reply) { r.Images = append(r.Images, image) })
}

// Handler is the body of a tool that works on encoded data.
type Handler func(ctx context.Context, input Data) (Data, error)

// Call runs the handler, and gathers its cost and images into the reply.
func (h Handler) Call(ctx context.Context, input Data) (Reply, error) {
	r := &receipt{Context: ctx}
	data, err := h(r, input)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.reply.Data = data
	return r.reply, err
}
