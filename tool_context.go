package codemode

import (
	"context"

	"github.com/codemode/codemode/boundary"
)

// CallKey identifies the tool call that ctx belongs to. It stays the same when a run is
// resumed, so a tool can use it to deduplicate.
func CallKey(ctx context.Context) string { return boundary.CallKey(ctx) }

// ReportCost adds to the cost of the tool call that ctx belongs to, in a unit of the host's choosing.
func ReportCost(ctx context.Context, cost float64) { boundary.ReportCost(ctx, cost) }

// AttachImage adds an image to the reply of the tool call that ctx belongs to.
func AttachImage(ctx context.Context, image Image) { boundary.AttachImage(ctx, image) }

// ReportProgress tells the run's observers how far the call that ctx belongs to has come,
// and renews its timeout.
func ReportProgress(ctx context.Context, progress Progress) { boundary.ReportProgress(ctx, progress) }
