//go:build !unix

package terminal

import (
	"context"
	"os"
)

// awaitInput need not wait, as Ctrl-C ends a read of a Windows console.
func awaitInput(ctx context.Context, _ *os.File) error { return ctx.Err() }

// DiscardTypeahead does nothing where input cannot be polled.
func DiscardTypeahead(*os.File) {}

// Suspend does nothing where there is no job control.
func Suspend() {}
