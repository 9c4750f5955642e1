package boundary

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
)

// The caps of the call record, which a host may well store or show to a model.
const (
	maxRecords          = 256
	maxRecordInput      = 8000
	maxAllRecordedInput = 32_000
)

// CallRecord is an entry of [Result.ToolCalls].
type CallRecord struct {
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"`
	// OmittedInputBytes is the size of an input that was left out for its size.
	OmittedInputBytes int     `json:"omittedInputBytes,omitempty"`
	Status            Status  `json:"status"`
	DurationMS        float64 `json:"durationMs"`
	OutputBytes       int     `json:"outputBytes"`
	Cost              float64 `json:"cost,omitempty"`
}

// recorder keeps the record of a run's calls in its result.
type recorder struct {
	*Result
	inputBytes int
}

// begin makes room for the next call, and returns its index.
func (r *recorder) begin(tool Tool) int {
	if len(r.ToolCalls) < maxRecords {
		r.ToolCalls = append(r.ToolCalls, CallRecord{Name: tool.Path(), Status: StatusPending})
	} else {
		r.OmittedCalls++
	}
	r.Usage.ToolCalls++
	return r.Usage.ToolCalls - 1
}

// input notes the input of a call. Calls come here in their own order, whatever
// the order of the replies.
func (r *recorder) input(c *Call) {
	if c.Index >= len(r.ToolCalls) {
		return
	}
	if size := len(c.Input); size > min(maxRecordInput, maxAllRecordedInput-r.inputBytes) {
		r.ToolCalls[c.Index].OmittedInputBytes = size
	} else {
		r.ToolCalls[c.Index].Input = bytes.Clone(c.Input)
		r.inputBytes += size
	}
}

func (r *recorder) close(c *Call) {
	r.Usage.ToolOutputBytes += c.OutputBytes
	r.Usage.Cost += c.Cost
	if c.Index < len(r.ToolCalls) {
		record := &r.ToolCalls[c.Index]
		record.Status, record.OutputBytes, record.Cost = c.Status, c.OutputBytes, c.Cost
		record.DurationMS = float64(c.Duration.Round(time.Microsecond)) / float64(time.Millisecond)
	}
}

// summarize counts calls by tool and status: "crm.update 2 ok, crm.update 1 failed".
func summarize(records []CallRecord, omitted int) string {
	type tally struct {
		name   string
		status Status
		count  int
	}
	var tallies []tally
	for _, record := range records {
		i := slices.IndexFunc(tallies, func(t tally) bool { return t.name == record.Name && t.status == record.Status })
		if i < 0 {
			i, tallies = len(tallies), append(tallies, tally{record.Name, record.Status, 0})
		}
		tallies[i].count++
	}
	var parts []string
	for _, t := range tallies {
		parts = append(parts, fmt.Sprintf("%s %d %s", t.name, t.count, t.status))
	}
	if omitted > 0 {
		parts = append(parts, fmt.Sprintf("and %d later calls", omitted))
	}
	return strings.Join(parts, ", ")
}
