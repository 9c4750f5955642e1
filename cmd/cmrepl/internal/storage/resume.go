package storage

import (
	"context"
	"errors"
	"time"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
)

// WhenFree repeats use for a few seconds while it fails because the run is held. Even listing
// a run can hold it for a moment.
func WhenFree(ctx context.Context, use func() error) error {
	const patience = 5 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, 250*time.Millisecond) {
		err := use()
		if !errors.Is(err, boundary.ErrInUse) {
			return err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return err
		}
	}
}

// Resume is [codemode.Runtime.Resume] once the run is free.
func Resume(ctx context.Context, rt *codemode.Runtime, journal codemode.Journal, options ...codemode.Option) (result *codemode.Result) {
	err := WhenFree(ctx, func() error {
		result = rt.Resume(ctx, journal, options...)
		return Cause(result)
	})
	if errors.Is(err, boundary.ErrInUse) {
		result.Error.Message = "The run is still going on elsewhere, or its process has only just stopped"
		result.Error.Suggestions = []string{"Do not send its script again. Resume it again in a few seconds."}
	}
	return result
}

// Cause is the store's error behind a result, if there is one.
func Cause(result *codemode.Result) error {
	if result.OK() {
		return nil
	}
	return result.Error.Cause
}
