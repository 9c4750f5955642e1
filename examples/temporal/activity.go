package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/catalog"
)

// badAnswer is the type of the error for an answer that does not fit the run.
const badAnswer = "BadAnswer"

// Answer is the signal "answer", for the pending call with this ID.
type Answer struct {
	ID     string `json:"id"`
	Action string `json:"action"`
	// Value is what the script gets from "reply" and "assume-done".
	Value json.RawMessage `json:"value,omitempty"`
	// Reason is what the script reads of "reject", "fail" and "assume-failed".
	Reason string `json:"reason,omitempty"`
}

func (a Answer) option() (codemode.Option, error) {
	switch a.Action {
	case "approve":
		return codemode.WithDecision(a.ID, codemode.Allow()), nil
	case "reject":
		return codemode.WithDecision(a.ID, codemode.Deny(a.Reason)), nil
	case "reply":
		return codemode.WithReply(a.ID, a.Value), nil
	case "fail":
		return codemode.WithReply(a.ID, catalog.Failf("%s", a.Reason)), nil
	case "retry":
		return codemode.WithRecovery(a.ID, codemode.Retry()), nil
	case "assume-done":
		return codemode.WithRecovery(a.ID, codemode.AssumeDone(a.Value)), nil
	case "assume-failed":
		return codemode.WithRecovery(a.ID, codemode.AssumeFailed(a.Reason)), nil
	}
	return nil, fmt.Errorf("there is no action %q", a.Action)
}

// Step is the input of [Activities.Advance].
type Step struct {
	Request
	Run     string   `json:"run"`
	Answers []Answer `json:"answers,omitempty"`
}

// Activities are a worker's. They keep nothing of a run from one call to the next.
type Activities struct {
	runtime *codemode.Runtime
	store   codemode.Store
}

// Advance takes a run as far as it can go. It is safe to repeat: the journal gives back the calls
// that have been made, and an answer that has been used is harmless.
func (a *Activities) Advance(ctx context.Context, step Step) (Status, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go heartbeat(ctx)

	state, err := a.store.State(ctx, step.Owner)
	if err != nil {
		return Status{}, err
	}
	options := []codemode.Option{codemode.WithState(state)}
	for _, answer := range step.Answers {
		option, err := answer.option()
		if err != nil {
			return Status{}, temporal.NewNonRetryableApplicationError(err.Error(), badAnswer, nil)
		}
		options = append(options, option)
	}

	journal := a.store.Journal(step.Owner, step.Run)
	result := a.runtime.Resume(ctx, journal, options...)
	if errors.Is(result.Error, codemode.ErrNoRun) && len(step.Answers) == 0 {
		result = a.runtime.Run(ctx, step.Script, append(options, codemode.WithJournal(journal))...)
	}
	switch {
	case result.Finished || result.Paused():
		return Status{Text: result.Text(), OK: result.OK(), Pending: result.Pending}, nil
	case errors.Is(result.Error, codemode.ErrBadAnswer):
		return Status{}, temporal.NewNonRetryableApplicationError(result.Error.Message, badAnswer, nil)
	}
	return Status{}, fmt.Errorf("the run has to be resumed: %s", result.Text())
}

// heartbeat tells Temporal that this worker is alive, and is how it learns of a cancellation.
func heartbeat(ctx context.Context) {
	for {
		select {
		case <-time.After(silence / 5):
			activity.RecordHeartbeat(ctx)
		case <-ctx.Done():
			return
		}
	}
}
