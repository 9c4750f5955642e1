package main

import (
	"encoding/json"
	"strings"
	"testing"

	"go.temporal.io/sdk/temporal"

	"github.com/codemode/codemode"
)

// The cases share the servers, which are slow to start.
func TestWorkflow(t *testing.T) {
	s := startServers(t)
	t.Run("survives its worker being killed", func(t *testing.T) { testKilledWorker(t, s) })
	s.startWorker(t)
	t.Run("refuses bad answers", func(t *testing.T) { testBadAnswers(t, s) })
	t.Run("ends with a failure or a cancellation", func(t *testing.T) { testEndings(t, s) })
	t.Run("waits for the database", func(t *testing.T) { testDatabaseOutage(t, s) })
}

func (s *servers) expectPayments(t *testing.T, want string) {
	t.Helper()
	if got := s.payments(t); got != want {
		t.Errorf("the payments are %q, want %q", got, want)
	}
}

// One kill catches a run in each place where it can be: paused, in a read, just before a write
// and just after one.
func testKilledWorker(t *testing.T, s *servers) {
	const pay = `const pay = (to) => tools.payments.send({to, cents: 100});`
	doomed := s.startWorker(t, `before payments.total`, `before payments.send {"to":"unsent"`, `after payments.send {"to":"sent"`)
	paused := s.start(t, pay+`await pay("first"); return "to " + await tools.user.ask({text: "Which city?"})`)
	reading := s.start(t, pay+`await pay("second"); return typeof await tools.payments.total()`)
	unsent := s.start(t, pay+`await Promise.all([pay("last"), pay("unsent")]); return "paid"`)
	sent := s.start(t, pay+`store("number", await pay("sent")); return "paid"`)
	approve := func(r run, payee string) {
		r.signal(Answer{ID: r.pending(codemode.NeedsDecision, payee).ID, Action: "approve"})
	}
	approve(paused, "first")
	question := paused.pending(codemode.NeedsReply, "Which city?")
	approve(reading, "second")
	approve(unsent, "unsent")
	approve(sent, "sent")
	doomed.killWhenHung(t, 3)
	s.expectPayments(t, "first=100 second=100 sent=100")

	// A signal needs no worker.
	paused.signal(Answer{ID: question.ID, Action: "reply", Value: json.RawMessage(`"Lisbon"`)})
	s.startWorker(t)
	paused.expectResult("to Lisbon")
	reading.expectResult("number")

	// This approval comes while a write is in doubt, and has to wait for that write's recovery.
	unsent.pending(codemode.NeedsRecovery, "unsent")
	approve(unsent, "last")
	var numberOfSent json.RawMessage
	for _, r := range []run{unsent, sent} {
		call := r.pending(codemode.NeedsRecovery, "sent")
		var number *json.RawMessage
		s.query(t, &number, `SELECT to_json(max(id)) FROM payments WHERE reference = $1`, call.Key)
		if number == nil {
			r.signal(Answer{ID: call.ID, Action: "retry"})
		} else {
			numberOfSent = *number
			r.signal(Answer{ID: call.ID, Action: "assume-done", Value: *number})
		}
		r.expectResult("paid")
	}
	s.expectPayments(t, "first=100 last=100 second=100 sent=100 unsent=100")
	s.start(t, `"number " + load("number")`).expectResult("number " + string(numberOfSent))
}

func testBadAnswers(t *testing.T, s *servers) {
	r := s.start(t, `"to " + await tools.user.ask({text: "Which city?"})`)
	id := r.pending(codemode.NeedsReply, "city").ID
	for reason, answer := range map[string]Answer{
		"expected string":     {ID: id, Action: "reply", Value: json.RawMessage(`7`)},
		"no call with the ID": {ID: "other", Action: "approve"},
		"is not a write":      {ID: id, Action: "retry"},
		"no action":           {ID: id, Action: "ignore"},
	} {
		r.signal(answer)
		r.await(func(status Status) bool { return strings.Contains(status.Refused, reason) })
	}
	check(t, s.temporal.SignalWorkflow(t.Context(), r.workflow.GetID(), "", answerSignal, "Lisbon"))
	r.await(func(status Status) bool { return strings.Contains(status.Refused, "not an answer") })
	r.signal(Answer{ID: id, Action: "reply", Value: json.RawMessage(`"Lisbon"`)})
	r.expectResult("to Lisbon")
}

func testEndings(t *testing.T, s *servers) {
	const script = `tools.payments.send({to: "nobody", cents: 1})`
	s.start(t, `tools.payments.send(`).expectResult("ParseError")

	rejected := s.start(t, script)
	rejected.signal(Answer{ID: rejected.pending(codemode.NeedsDecision, "nobody").ID, Action: "reject", Reason: "not today"})
	rejected.expectResult("ToolDenied")

	cancelled := s.start(t, script)
	cancelled.pending(codemode.NeedsDecision, "nobody")
	check(t, s.temporal.CancelWorkflow(t.Context(), cancelled.workflow.GetID(), ""))
	if err := cancelled.workflow.Get(t.Context(), nil); !temporal.IsCanceledError(err) {
		t.Errorf("a cancelled workflow ended with %v", err)
	}
	if payments := s.payments(t); strings.Contains(payments, "nobody") {
		t.Errorf("the payments are %q", payments)
	}
}

func testDatabaseOutage(t *testing.T, s *servers) {
	r := s.start(t, `"to " + await tools.user.ask({text: "Which city?"})`)
	id := r.pending(codemode.NeedsReply, "city").ID
	s.postgres.Crash()
	r.signal(Answer{ID: id, Action: "reply", Value: json.RawMessage(`"Lisbon"`)})
	r.await(func(status Status) bool { return len(status.Pending) == 0 })
	s.postgres.Resume()
	r.expectResult("to Lisbon")
}
