package catalog

import (
	"context"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/base/glob"
)

// Tool is a tool in a built catalog. It implements [boundary.Tool].
type Tool struct {
	node        *node
	declaration *declaration
	effect      boundary.Effect
	rank        int // its index in the order of the tree
	pinned      bool
	removed     bool
	signatures  [styleCount]lazyText
}

// Path returns the exact dotted path, such as "crm.get-user".
func (t *Tool) Path() string { return t.node.path }

// Spelling returns the way a script writes the tool, such as "tools.crm.get_user".
func (t *Tool) Spelling() string { return t.node.spelling }

// Description returns the description as it was declared.
func (t *Tool) Description() string { return t.node.description }

// Matches reports whether a glob names the tool by its exact or its aliased path.
func (t *Tool) Matches(pattern string) bool {
	return glob.Match(pattern, t.node.path) || glob.Match(pattern, t.node.aliasPath)
}

// Effect returns what calling the tool does.
func (t *Tool) Effect() boundary.Effect { return t.effect }

// MayWrite reports whether the tool is not read-only, or is a saved script, which may call any other.
func (t *Tool) MayWrite() bool { return t.effect != ReadOnly || t.Script() != nil }

// Sequential reports whether calls to the tool must not overlap.
func (t *Tool) Sequential() bool { return t.declaration.options&Sequential != 0 }

// Idempotent reports whether repeating a call with the same input does no harm.
func (t *Tool) Idempotent() bool { return t.declaration.options&Idempotent != 0 }

// Cheap reports whether calls to the tool are free of the default call limit.
func (t *Tool) Cheap() bool { return t.declaration.options&Cheap != 0 }

// AdvisoryOutput reports whether a reply that fails [Tool.ValidateOutput] still arrives.
func (t *Tool) AdvisoryOutput() bool { return t.declaration.options&AdvisoryOutput != 0 }

// InputFormat returns the format that Call wants.
func (t *Tool) InputFormat() boundary.Format { return t.declaration.Format }

// Call runs the tool on input that has been validated.
func (t *Tool) Call(ctx context.Context, input boundary.Data) (boundary.Reply, error) {
	reply, err := t.declaration.Handler.Call(t.withEffect(ctx), input)
	reply.Script = t.declaration.script
	return reply, err
}
