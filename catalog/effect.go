package catalog

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/wire/callscope"
)

// WithEffect overrides the effect of the tools of m that one of the globs names, as for a
// POST that only searches or a GET that sends mail. See [Include] for globs.
func WithEffect(m Member, effect boundary.Effect, globs ...string) Member {
	return &effectOverride{m, effect, slices.Clone(globs)}
}

type effectOverride struct {
	member Member
	effect boundary.Effect
	globs  []string
}

func (o *effectOverride) mount(b *builder, at site) {
	if err := checkEffect(o.effect); err != nil {
		b.errs = append(b.errs, fmt.Errorf("catalog: WithEffect: %w", err))
	}
	(&filter{member: o.member, action: override, globs: o.globs, effect: o.effect}).mount(b, at)
}

func checkEffect(effect boundary.Effect) error {
	if effect < ReadOnly || effect > NeedsApproval {
		return errors.New("its effect must be ReadOnly, Writes or NeedsApproval")
	}
	return nil
}

// withEffect passes an override on to the tool, since an adapter may repeat a read but not a write.
func (t *Tool) withEffect(ctx context.Context) context.Context {
	if t.effect == t.declaration.Effect {
		return ctx
	}
	return callscope.WithReadOnly(ctx, t.effect == ReadOnly)
}
