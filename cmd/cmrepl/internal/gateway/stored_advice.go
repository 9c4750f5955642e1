package gateway

import (
	"errors"
	"fmt"
	"strings"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/cmd/cmrepl/internal/storage"
)

// maxCallsInCommand keeps the command that answers a run's calls short enough to copy.
const maxCallsInCommand = 10

// advise tells the model what to do about a run that is not over.
func (r *storedRun) advise(result *codemode.Result) {
	id, cause := r.script.runID, storage.Cause(result)
	var kind boundary.Kind
	if !result.OK() {
		kind = result.Error.Kind
	}
	switch opened := r.journal.opened.Load(); {
	case errors.Is(cause, boundary.ErrInUse):
		storage.AddNote(result, "For that, "+callResume(id)+".")
	case errors.Is(cause, boundary.ErrNoRun):
		result.Error = noSuchRun(id).Error
	case kind == boundary.Paused:
		storage.AddNote(result, r.adviceOnPause(result.Pending))
	case !opened && !r.script.resumes:
		storage.AddNote(result, "The script was not started, so it is safe to send it again later.")
	case r.journal.unfinished.Load() || opened && kind == boundary.Cancelled:
		storage.AddNote(result, fmt.Sprintf("The run %s is not finished. Do not send its script again, as that would repeat its writes. "+
			"To go on from where it stopped, %s.", id, callResume(id)))
	case !opened || kind == boundary.JournalFailure:
		storage.AddNote(result, "The run is as it was. Do not send its script again. When the cause is mended, "+callResume(id)+".")
	}
}

func callResume(id string) string { return fmt.Sprintf(`call resume with {"run": %q}`, id) }

func noSuchRun(id string) *codemode.Result {
	return failure(boundary.JournalFailure, fmt.Sprintf("This client has no run %q. The id is wrong, or the run has been deleted, or it "+
		"stopped before its first write. Call resume with {} to list the latest runs.", id))
}

func (r *storedRun) adviceOnPause(pending []codemode.PendingCall) string {
	command, id := "cmrepl approvals "+r.Store.Flag, r.script.runID
	lines := []string{fmt.Sprintf("The run's id is %s. Do not send its script again. What follows is for the user to run in a terminal, not for you.", id)}
	inDoubt, unapproved := idsOf(pending, boundary.NeedsRecovery), idsOf(pending, boundary.NeedsDecision)
	switch {
	case len(inDoubt) == 1:
		lines = append(lines, "If they find that the call in doubt took effect (if it did not, --retry or --assume-failed in place of --assume-done):",
			"  "+command+" --assume-done "+inDoubt[0])
	case len(inDoubt) > 1:
		lines = append(lines, "To list the calls in doubt, and how to say for each whether it took effect:", "  "+command)
	}
	switch {
	case len(unapproved) > maxCallsInCommand:
		lines = append(lines, fmt.Sprintf("To approve all %d calls (or --reject-all in place of --approve-all):", len(unapproved)), "  "+command+" --approve-all "+id)
	case len(unapproved) > 0:
		lines = append(lines, "To approve (or --reject in place of --approve):", "  "+command+" --approve "+strings.Join(unapproved, " --approve "))
	}
	lines = append(lines, "With only --store, the command shows every call that waits, with its input.", "After that, "+callResume(id)+".")
	if _, found := r.approvals.firstToAsk(pending); found {
		lines = append(lines, "Calling it before that asks the user again.")
	}
	return strings.Join(lines, "\n")
}

func idsOf(pending []codemode.PendingCall, need boundary.Need) (ids []string) {
	for _, call := range pending {
		if call.Needs == need {
			ids = append(ids, call.ID)
		}
	}
	return ids
}
