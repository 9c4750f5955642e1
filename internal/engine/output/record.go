package output

import (
	"bytes"
	"time"

	"github.com/codemode/codemode/boundary"
)

// The caps of the call record, which a host may well store or show to a model.
const (
	maxRecords          = 256
	maxRecordInput      = 8000
	maxAllRecordedInput = 32_000
)

// Record keeps the record of a run's calls in its result.
type Record struct {
	Result     *boundary.Result
	inputBytes int
}

// Begin makes room for the next call, and returns its index.
func (r *Record) Begin(path string) int {
	result := r.Result
	if len(result.ToolCalls) < maxRecords {
		result.ToolCalls = append(result.ToolCalls, boundary.CallRecord{Name: path, Status: boundary.StatusPending})
	} else {
		result.OmittedCalls++
	}
	result.Usage.ToolCalls++
	return result.Usage.ToolCalls - 1
}

// Input notes the input of a call. Calls come here in their own order, whatever
// the order of the replies.
func (r *Record) Input(index int, input []byte) {
	if index >= len(r.Result.ToolCalls) {
		return
	}
	record := &r.Result.ToolCalls[index]
	if size := len(input); size > min(maxRecordInput, maxAllRecordedInput-r.inputBytes) {
		record.OmittedInputBytes = size
	} else {
		record.Input = bytes.Clone(input)
		r.inputBytes += size
	}
}

// End notes how a call ended.
func (r *Record) End(c *boundary.Call) {
	r.Result.Usage.ToolOutputBytes += c.OutputBytes
	r.Result.Usage.Cost += c.Cost
	if c.Index < len(r.Result.ToolCalls) {
		record := &r.Result.ToolCalls[c.Index]
		record.Status, record.OutputBytes, record.Cost = c.Status, c.OutputBytes, c.Cost
		record.DurationMS = float64(c.Duration.Round(time.Microsecond)) / float64(time.Millisecond)
	}
}
