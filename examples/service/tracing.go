package main

import (
	"context"
	"errors"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/codemode/codemode"
)

// tracing makes a span for each start or resume of a run, with a child for each call that it makes.
type tracing struct{ tracer trace.Tracer }

func (t tracing) run(ctx context.Context, user, run string, step func(context.Context) *codemode.Result) *codemode.Result {
	ctx, span := t.tracer.Start(ctx, "run", trace.WithAttributes(attribute.String("user.name", user), attribute.String("run.id", run)))
	defer span.End()
	result := step(ctx)
	// Without Own, the spans of a resumed run would count its earlier calls twice.
	span.SetAttributes(attribute.Float64("run.cost", result.Usage.Own().Cost), attribute.Bool("run.paused", result.Paused()))
	if !result.OK() && !result.Paused() {
		span.SetStatus(codes.Error, string(result.Error.Kind))
	}
	return result
}

// call is a [codemode.Middleware].
func (t tracing) call(ctx context.Context, call codemode.Call, next codemode.Next) (codemode.Reply, error) {
	ctx, span := t.tracer.Start(ctx, "call "+call.Tool.Path())
	defer span.End()
	reply, err := next(ctx)
	if _, deferred := errors.AsType[*codemode.Deferral](err); err != nil && !deferred {
		span.SetStatus(codes.Error, err.Error())
	}
	return reply, err
}
