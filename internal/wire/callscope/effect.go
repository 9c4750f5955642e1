package callscope

import "context"

type readOnlyKey struct{}

// WithReadOnly tells a tool that the host has overridden the effect that it declared.
func WithReadOnly(ctx context.Context, readOnly bool) context.Context {
	return context.WithValue(ctx, readOnlyKey{}, readOnly)
}

// ReadOnly reports whether the call that ctx belongs to is taken to be a read.
func ReadOnly(ctx context.Context, declared bool) bool {
	if overridden, ok := ctx.Value(readOnlyKey{}).(bool); ok {
		return overridden
	}
	return declared
}
