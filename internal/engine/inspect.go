package engine

import (
	"cmp"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/wire/journal"
)

// Inspect reads what a journal says of its run, without running it.
func Inspect(store boundary.Journal) (*boundary.JournalInfo, error) {
	history, writer, err := journal.Open(store)
	if err != nil {
		return nil, err
	}
	info := describeHistory(history)
	// A store learns here how a run that crashed has stopped.
	<-writer.Stop(nil, boundary.RunStop{State: info.State, Pending: info.Pending})
	<-writer.Close()
	return info, nil
}

func describeHistory(history *journal.History) *boundary.JournalInfo {
	start := history.Start
	info := &boundary.JournalInfo{Owner: start.Owner, Script: string(start.Script), State: boundary.RunFinished}
	if history.End != nil {
		return info
	}
	info.State = boundary.RunInterrupted
	for _, c := range history.Unfinished() {
		need, details := history.Need(c.Index)
		if history.Version == 1 {
			need = cmp.Or(need, boundary.NeedsDecision) // it did not record why a call had not started
		}
		if need != "" {
			info.State = boundary.RunPaused
			info.Pending = append(info.Pending, pendingCall(callKey(start.Key, c.Index), history.Attempts(c.Index), c.Tool, c.Input, need, details))
		}
	}
	return info
}
