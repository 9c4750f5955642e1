package boundary

import (
	"encoding/json"
	"fmt"

	"github.com/codemode/codemode/internal/wire/plain"
)

// resultJSON is the JSON form of a [Result].
type resultJSON struct {
	OK    bool            `json:"ok"`
	Value json.RawMessage `json:"value"`
	// NoValue tells undefined from null.
	NoValue      bool `json:"noValue,omitempty"`
	ValueClipped bool `json:"valueClipped,omitempty"`
	// Shown is set where the model reads something other than the value's own text.
	Shown        string        `json:"shown,omitempty"`
	Logs         []string      `json:"logs"`
	Warnings     []string      `json:"warnings"`
	Truncated    bool          `json:"truncated"`
	Notice       string        `json:"notice,omitempty"`
	Error        *Diagnostic   `json:"error"`
	Summary      string        `json:"summary,omitempty"`
	Images       []Image       `json:"images,omitempty"`
	ToolCalls    []CallRecord  `json:"toolCalls"`
	OmittedCalls int           `json:"omittedToolCalls,omitempty"`
	Pending      []PendingCall `json:"pending,omitempty"`
	Usage        Usage         `json:"usage"`
}

// MarshalJSON gives the form that `cmrepl run --json` prints. It has all that [Result.Text]
// needs, and stays within the output limit: a clipped value is a string, and the unclipped
// text, what the script stored and Finished are left out.
func (r Result) MarshalJSON() ([]byte, error) {
	form := resultJSON{
		OK: r.OK(), Value: r.valueJSON(), ValueClipped: r.Display.ValueClipped,
		Logs: orEmpty(r.Logs), Warnings: orEmpty(r.Warnings), Truncated: r.Truncated, Notice: r.Display.Notice,
		Error: r.Error, Summary: r.Display.Summary, Images: r.Images,
		ToolCalls: orEmpty(r.ToolCalls), OmittedCalls: r.OmittedCalls, Pending: r.Pending, Usage: r.Usage,
	}
	switch {
	case form.ValueClipped:
		form.Value = plain.AppendQuoted(nil, r.Display.Value)
	case len(form.Value) == 0:
		form.Value, form.NoValue = nil, form.OK
	case r.Display.Value != r.ValueText():
		form.Shown = r.Display.Value
	}
	data, err := plain.Marshal(form)
	if err != nil {
		return nil, fmt.Errorf("encoding a result: %w", err)
	}
	return data, nil
}

// UnmarshalJSON reads what [Result.MarshalJSON] wrote.
func (r *Result) UnmarshalJSON(data []byte) error {
	var form resultJSON
	if err := json.Unmarshal(data, &form); err != nil {
		return fmt.Errorf("decoding a result: %w", err)
	}
	*r = Result{
		Error: form.Error, Logs: orNil(form.Logs), Warnings: orNil(form.Warnings), Truncated: form.Truncated, Images: form.Images,
		ToolCalls: orNil(form.ToolCalls), OmittedCalls: form.OmittedCalls, Pending: form.Pending, Usage: form.Usage,
		Display: Display{Notice: form.Notice, Value: form.Shown, ValueClipped: form.ValueClipped, Summary: form.Summary},
	}
	if form.ValueClipped {
		return json.Unmarshal(form.Value, &r.Display.Value)
	}
	if r.OK() && !form.NoValue && len(form.Value) > 0 {
		// An encoder may have indented the value, or escaped it for HTML.
		tree, err := plain.ParseJSON(form.Value, nil)
		if err != nil {
			return fmt.Errorf("decoding a result: %w", err)
		}
		r.Value.Bytes = tree.AppendJSON(nil)
	}
	return nil
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

func orNil[T any](list []T) []T {
	if len(list) == 0 {
		return nil
	}
	return list
}
