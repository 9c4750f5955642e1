package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/internal/engine/output"
	"github.com/codemode/codemode/internal/wire/stored"
	"github.com/codemode/codemode/interp/value"
)

// callNotes is what a run remembers of its calls, mostly to tell the model.
type callNotes struct {
	// counted is how many count toward the limit on calls.
	counted   int
	account   output.Account
	lastCalls output.LastCalls
	repeats   unsafeRepeats
	// failedWrites holds the errors that calls that write were rejected with.
	failedWrites map[*value.ErrorObject]bool
	// strays holds the tools whose advisory schema a reply has broken.
	strays map[*catalog.Tool]bool
	// pages holds, by path, the latest answered call of each tool.
	pages map[string]page
	// savedScripts holds those that have been parsed and checked.
	savedScripts map[boundary.Script]preparedScript
}

type page struct {
	index   int
	hasNext bool
}

func (n *callNotes) addFailedWrite(err *value.ErrorObject) {
	if n.failedWrites == nil {
		n.failedWrites = map[*value.ErrorObject]bool{}
	}
	n.failedWrites[err] = true
}

// noteStray warns of the first reply of a tool that differs from its schema.
func (e *execution) noteStray(c *call, warning string) {
	if warning == "" {
		return
	}
	if e.notes.strays == nil {
		e.notes.strays = map[*catalog.Tool]bool{}
	}
	e.notes.strays[c.tool] = true
	e.warnOfTool(c, warning)
}

// notePage goes by the order of the calls, since pages that are fetched together arrive in any.
func (e *execution) notePage(c *call) {
	hasNext := c.outcome.reply.HasNextPage
	if !hasNext && e.notes.pages == nil && c == e.calls.oldest {
		return // no earlier call can still say otherwise
	}
	if e.notes.pages == nil {
		e.notes.pages = map[string]page{}
	}
	if latest, known := e.notes.pages[c.tool.Path()]; !known || latest.index < c.index {
		e.notes.pages[c.tool.Path()] = page{c.index, hasNext}
	}
}

func (e *execution) warnOfUnreadPages() {
	for _, path := range slices.Sorted(maps.Keys(e.notes.pages)) {
		if e.notes.pages[path].hasNext {
			e.warnings.Add(path + ": its latest reply links to a next page that was never fetched, so the data is incomplete. " +
				"Call it with .raw(…) to read the link in the headers.")
		}
	}
}

// noteEnd puts a call that has ended into the record, the account and what lastCalls may give.
func (e *execution) noteEnd(c *call, view *boundary.Call) {
	e.record.End(view)
	e.notes.account.Add(view, c.writes)
	if replayed := &e.result.Usage.Replayed; view.Replayed {
		replayed.ToolOutputBytes += view.OutputBytes
		replayed.Cost += view.Cost
	} else if c.history != nil {
		replayed.Cost += c.history.cost
	}
	if e.settings.State != nil {
		e.notes.lastCalls.Add(c.asStored(view), c.index, c.writes)
	}
}

func (c *call) asStored(view *boundary.Call) stored.Call {
	kept := stored.Call{Name: c.tool.Path(), Input: c.inputJSON, Status: string(view.Status), Error: []byte(view.Error)}
	if view.Status == boundary.StatusOK && view.Error == "" && c.outcome != nil {
		reply := &c.outcome.reply
		kept.Value, kept.CBOR, kept.Raw, kept.Envelope = reply.Data.Bytes, reply.Data.Format == boundary.CBOR, c.raw, reply.Envelope
	}
	return kept
}

// leavesLastCalls reports whether the next script will get this one's calls.
func (e *execution) leavesLastCalls() bool {
	return e.keepsOutput() && !e.result.OK() && !e.result.Paused() && e.result.Usage.ToolCalls > 0
}

// summarize tells the model what became of the calls, once all have ended.
func (e *execution) summarize() {
	summary := e.notes.account.Summary(e.result, e.limits.Output)
	if e.leavesLastCalls() {
		summary += "\n" + e.offerLastCalls()
	}
	e.result.Display.Summary = summary
}

func (e *execution) offerLastCalls() string {
	const offer = "In the next script, lastCalls() gives these calls as [{name, input, status, value}]"
	switch omitted := e.notes.lastCalls.Omitted(); {
	case omitted > 0:
		return fmt.Sprintf("%s. %d did not fit whole, and have omitted: true.", offer, omitted)
	case e.notes.account.AnyAnswered():
		return offer + ", so those that are ok need not be made again."
	}
	return offer + "."
}

// describeOpenCalls names the calls that a timeout has found open.
func (e *execution) describeOpenCalls() string {
	const maxNamed, maxInput = 16, 100
	var named []string
	for c := range e.calls.all {
		if c.state == callRunning && len(named) < maxNamed {
			named = append(named, c.tool.Path()+"("+clip.Shorten(string(c.inputJSON[:min(len(c.inputJSON), maxInput+1)]), maxInput)+")")
		}
	}
	switch others := e.calls.accepted - len(named); {
	case len(named) == 0:
		return ""
	case others > 0:
		named = append(named, fmt.Sprintf("and %d more", others))
	}
	return ". These calls were still open: " + strings.Join(named, ", ")
}
