package catalog

import (
	"encoding/json"
	"fmt"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog/internal/schema"
	"github.com/codemode/codemode/internal/base/meter"
)

// Defer returns the error with which a tool leaves its reply to someone else: a person, a
// browser, or a job that takes a day. The run pauses with the call and details, as JSON,
// among its pending calls, and goes on when a resume is given the reply. That needs a journal.
func Defer(details any) error {
	encoded, err := json.Marshal(details)
	if err != nil {
		return fmt.Errorf("encoding the details of a deferred reply: %w", err)
	}
	return &boundary.Deferral{Details: encoded}
}

// ValidateDeferredReply checks a reply that did not come from the tool itself, and so is held
// to the output schema whatever the tool's options. The meter may be nil.
func (t *Tool) ValidateDeferredReply(m meter.Meter, reply boundary.Data) error {
	return t.validate(m, t.declaration.Output, reply, schema.Output)
}
