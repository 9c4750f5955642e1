package catalog

import (
	"context"

	"github.com/codemode/codemode/boundary"
)

// Tool is a tool in a built catalog. It implements [boundary.Tool].
type Tool struct {
	node        *node
	declaration *declaration
	rank        int // its index in the order of the tree
	pinned      bool
	removed     bool
}

// Path returns the exact dotted path, such as "crm.get-user".
func (t *Tool) Path() string { return t.node.path }

// Spelling returns the way a script writes the tool, such as "tools.crm.get_user".
func (t *Tool) Spelling() string { return t.node.spelling }

// Description returns the description as it was declared.
func (t *Tool) Description() string { return t.node.description }

// Matches reports whether glob names the tool by its exact or its aliased path.
func (t *Tool) Matches(glob string) bool {
	return matchGlob(glob, t.node.path) || matchGlob(glob, t.node.aliasPath)
}

// Effect returns what calling the tool does.
func (t *Tool) Effect() boundary.Effect { return t.declaration.Effect }

// Sequential reports whether calls to the tool must not overlap.
func (t *Tool) Sequential() bool { return t.declaration.options&Sequential != 0 }

// InputFormat returns the format that Call wants.
func (t *Tool) InputFormat() boundary.Format { return t.declaration.Format }

// Call runs the tool on input that has been validated.
func (t *Tool) Call(ctx context.Context, input boundary.Data) (boundary.Reply, error) {
	return t.declaration.Handler.Call(ctx, input)
}
