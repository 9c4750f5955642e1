package boundary

import "context"

// Middleware wraps each call that has been approved. Calling next runs the rest of the chain
// and then the tool, and gives the tool's own error; a middleware may call it again, or not at
// all. What it returns is treated as the tool's reply or error, except that it cannot make a
// write that happened, or may have, count as failed. After an error from such a write, next
// gives that error again without calling the tool, unless the tool is idempotent.
//
// It runs on the call's own goroutine, so it may block, and must be safe for concurrent use.
// A call that a resume replays does not pass through it.
type Middleware func(ctx context.Context, call Call, next Next) (Reply, error)

// Next goes on with a call. Its context must derive from the one that the [Middleware] got.
type Next func(ctx context.Context) (Reply, error)

// Observer follows a run as it happens. Its functions may be nil. They are called on
// the goroutine that runs the script, and must not block.
type Observer struct {
	// CallStarted is called when a tool begins to run.
	CallStarted func(Call)
	// CallEnded is called once for every call, including one that never started.
	CallEnded func(Call)
	// Log gets each line from console and text, unclipped.
	Log func(line string)
	// Progress gets, whenever the script waits, the latest that each running tool has reported.
	Progress func(Call, Progress)
}

// And returns an observer that tells first o and then other.
func (o Observer) And(other Observer) Observer {
	progress := o.Progress
	if progress == nil {
		progress = other.Progress
	} else if other.Progress != nil {
		progress = func(call Call, p Progress) {
			o.Progress(call, p)
			other.Progress(call, p)
		}
	}
	return Observer{both(o.CallStarted, other.CallStarted), both(o.CallEnded, other.CallEnded), both(o.Log, other.Log), progress}
}

func both[T any](first, second func(T)) func(T) {
	if first == nil {
		return second
	}
	if second == nil {
		return first
	}
	return func(v T) {
		first(v)
		second(v)
	}
}
