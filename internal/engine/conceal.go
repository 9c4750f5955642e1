package engine

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"runtime/debug"
)

func panicked(p any) error { return fmt.Errorf("panic: %v\n%s", p, debug.Stack()) }

// conceal logs a cause that may hold the host's secrets, and returns a message with
// only a reference to it.
func conceal(ctx context.Context, logger *slog.Logger, what string, cause error) string {
	reference := rand.Text()[:10]
	if logger == nil {
		logger = slog.Default()
	}
	logger.ErrorContext(ctx, "codemode: "+what, "reference", reference, "cause", cause)
	return fmt.Sprintf("%s with an internal error (reference %s)", what, reference)
}

// callHook keeps a panic in the host's code from ending the run.
func callHook(ctx context.Context, logger *slog.Logger, hook func()) {
	defer func() {
		if p := recover(); p != nil {
			conceal(ctx, logger, "A hook failed", panicked(p))
		}
	}()
	hook()
}

func (e *execution) callHook(hook func()) { callHook(e.ctx, e.settings.Logger, hook) }
