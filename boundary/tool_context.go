package boundary

import (
	"context"
	"encoding/json"
	"math"
	"sync"

	"github.com/codemode/codemode/internal/wire/callscope"
)

type receiptKey struct{}

// CallKey identifies the tool call that ctx belongs to. It stays the same when
// a run is resumed, so a tool can use it to deduplicate.
func CallKey(ctx context.Context) string { return callscope.Of(ctx).Key() }

// WantsEnvelope reports whether the script made the call that ctx belongs to with .raw.
func WantsEnvelope(ctx context.Context) bool { return callscope.Of(ctx).Raw() }

// Progress is a tool's report that it is still at work. Any field may be zero.
type Progress struct {
	Done, Total float64
	Message     string
}

// ReportProgress tells the run's observers how far the call that ctx belongs to has come,
// and renews its timeout. A zero report only renews it.
func ReportProgress(ctx context.Context, progress Progress) {
	callscope.Of(ctx).Progress(progress.Done, progress.Total, progress.Message)
}

// ChargeReply counts bytes that a tool has just read for its reply as the run's memory. If
// the run has no room for them it fails, and the tool should stop reading and return the error.
func ChargeReply(ctx context.Context, bytes int) error { return callscope.Of(ctx).Charge(bytes) }

// receipt is a context that gathers what a tool reports, from any goroutine.
type receipt struct {
	context.Context
	mu sync.Mutex
	// reply is nil until the tool reports something, as few do.
	reply *Reply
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
		if r.reply == nil {
			r.reply = new(Reply)
		}
		amend(r.reply)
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

// AttachEnvelope sets the [Reply].Envelope of the tool call that ctx belongs to.
func AttachEnvelope(ctx context.Context, envelope json.RawMessage) {
	amendReply(ctx, func(r *Reply) { r.Envelope = envelope })
}

// Warn adds to the [Reply].Warnings of the tool call that ctx belongs to.
func Warn(ctx context.Context, warning string) {
	amendReply(ctx, func(r *Reply) { r.Warnings = append(r.Warnings, warning) })
}

// ReportNextPage says that the reply to the tool call that ctx belongs to links to a next page.
// A script that ends after such a reply, with no later call to the tool, gets a warning.
func ReportNextPage(ctx context.Context) {
	amendReply(ctx, func(r *Reply) { r.HasNextPage = true })
}

// Handler is the body of a tool that works on encoded data.
type Handler func(ctx context.Context, input Data) (Data, error)

// Call runs the handler, and gathers its cost and images into the reply.
func (h Handler) Call(ctx context.Context, input Data) (Reply, error) {
	r := &receipt{Context: ctx}
	data, err := h(r, input)
	r.mu.Lock()
	defer r.mu.Unlock()
	var reply Reply
	if r.reply != nil {
		reply = *r.reply
	}
	reply.Data = data
	return reply, err
}
