package host

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/cmd/cmrepl/internal/terminal"
)

// NobodyToAsk is an approver that denies, and says how to allow the call.
func NobodyToAsk(_ context.Context, call codemode.Call) codemode.Decision {
	return DenyUnasked(call, "there is nobody to approve it")
}

// DenyUnasked denies a call that could not be put to a person, and says how to allow it.
func DenyUnasked(call codemode.Call, why string) codemode.Decision {
	return codemode.Deny(fmt.Sprintf("it is not read-only, and %s. To let it run, start cmrepl with --allow %q", why, call.Tool.Path()))
}

// ShowInput gives the whole input of a call, for the person who is to approve it.
func ShowInput(call codemode.Call) string {
	// A short input reads best on one line, and indenting a long one could multiply its size.
	const shortest, longest = 72, 16 << 10
	var indented bytes.Buffer
	if size := len(call.Input); size > shortest && size < longest && json.Indent(&indented, call.Input, "", "  ") == nil {
		return terminal.Escape(indented.String())
	}
	return terminal.Escape(string(call.Input))
}
