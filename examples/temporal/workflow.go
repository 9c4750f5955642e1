package main

import (
	"errors"
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/codemode/codemode"
)

const (
	answerSignal = "answer"
	statusQuery  = "status"
)

// Request is the input of the workflow.
type Request struct {
	// Owner is whose run it is, and whose state the script loads and stores.
	Owner  string `json:"owner"`
	Script string `json:"script"`
}

// Status is the answer to the query "status", and at the end the result of the workflow.
type Status struct {
	// Text is for the model. A script that fails still completes its workflow, with OK false.
	Text string `json:"text"`
	OK   bool   `json:"ok"`
	// Pending lists the calls that wait for a signal. It is empty while the script runs.
	Pending []codemode.PendingCall `json:"pending,omitempty"`
	// Refused says why the last signal was not taken.
	Refused string `json:"refused,omitempty"`
}

// RunScript is a workflow that runs a script to its end. Temporal keeps its signals and finds it
// a worker. What the tools reply stays out of its history, in the journal.
func RunScript(ctx workflow.Context, request Request) (Status, error) {
	var status Status
	if err := workflow.SetQueryHandler(ctx, statusQuery, func() (Status, error) { return status, nil }); err != nil {
		return status, err
	}
	// This ID stays the same if the workflow is reset, which therefore repeats no call.
	step := Step{Request: request, Run: workflow.GetInfo(ctx).OriginalRunID}
	status, err := advance(ctx, step)

	signals := workflow.GetSignalChannel(ctx, answerSignal)
	for err == nil && len(status.Pending) > 0 {
		var answer Answer
		if err := workflow.Await(ctx, func() bool { return signals.Len() > 0 }); err != nil {
			return status, err // the workflow was cancelled
		}
		if !signals.ReceiveAsync(&answer) {
			status.Refused = "the signal is not an answer's JSON"
			continue
		}
		before := status
		step.Answers = append(stillOpen(step.Answers, before.Pending), answer)
		status = Status{}
		status, err = advance(ctx, step)
		if refusal, _ := errors.AsType[*temporal.ApplicationError](err); refusal != nil && refusal.Type() == badAnswer {
			step.Answers = step.Answers[:len(step.Answers)-1]
			status, err = before, nil
			status.Refused = refusal.Message()
		}
	}
	return status, err
}

// advance is tried until it succeeds, through the loss of workers and of the database.
func advance(ctx workflow.Context, step Step) (status Status, err error) {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: time.Hour, // the run has a shorter limit of its own
		HeartbeatTimeout:    silence,
		RetryPolicy:         &temporal.RetryPolicy{InitialInterval: 100 * time.Millisecond, MaximumInterval: time.Minute},
	})
	var activities *Activities
	err = workflow.ExecuteActivity(ctx, activities.Advance, step).Get(ctx, &status)
	return status, err
}

// stillOpen keeps the answers that the run could not act on, as no call starts while a write is in doubt.
func stillOpen(answers []Answer, pending []codemode.PendingCall) []Answer {
	return slices.DeleteFunc(answers, func(answer Answer) bool {
		return !slices.ContainsFunc(pending, func(call codemode.PendingCall) bool { return call.ID == answer.ID })
	})
}
