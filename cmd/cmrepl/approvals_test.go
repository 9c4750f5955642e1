package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/codemode/codemode/boundary"
)

// waiting lists the calls that wait in a store.
func waiting(t *testing.T, dir, store string) (calls []waitingCall) {
	t.Helper()
	stdout := invocation{args: args("approvals", "--store", store, "--json")}.check(t, dir)
	if err := json.Unmarshal([]byte(stdout), &calls); err != nil || calls == nil {
		t.Fatalf("got %s: %v", stdout, err)
	}
	return calls
}

func onlyWaiting(t *testing.T, dir, store string) waitingCall {
	t.Helper()
	calls := waiting(t, dir, store)
	if len(calls) != 1 {
		t.Fatalf("these wait: %+v", calls)
	}
	return calls[0]
}

func TestApprovalsAnswerAStoredRun(t *testing.T) {
	b := newBank(t, func(string) {})
	paused := invocation{args: b.with("run", "pay.js", "--store", "my runs", "--json"), code: 3}.check(t, b.dir)
	call := onlyWaiting(t, b.dir, "my runs")
	if !strings.HasPrefix(paused, `{"run":"`+call.Run+`","ok":false`) || call.Name != "bank.pay" || string(call.Input) != `{"to":"a"}` {
		t.Errorf("%+v waits after %s", call, paused)
	}
	approvals := func(more ...string) []string { return append(args("approvals", "--store", "my runs"), more...) }
	resume := b.with("resume", "--store", "my runs", call.Run)
	for _, want := range []invocation{
		{args: args("approvals"), code: 2, stderr: "give --store"},
		{args: args("approvals", "--store", "my rusn"), code: 2, stderr: "my rusn"},
		{args: args("run", "-e", "1", "--store", "s", "--journal", "j"), code: 2, stderr: "not both"},
		{args: args("resume", "--store", "my runs", "typo"), code: 2, stderr: `no run "typo"`},
		{args: resume, code: 3, stderr: "my runs' " + call.Run + "` with the same tools"},
		{args: approvals("--approve", call.ID, "--approve", "typo"), code: 2, stderr: "nothing was changed"},
		{args: approvals("--retry", call.ID), code: 2, stderr: "needs --approve or --reject"},
		{args: approvals("--delete-finished", "1ns"), stdout: "Deleted 0 runs"},
		{args: approvals(), stdout: call.ID + `  bank.pay {"to":"a"}`},
		{args: approvals("--reject", call.ID), stdout: "Rejected"},
		{args: approvals(), stdout: "only needs to be resumed"},
		{args: approvals("--approve", call.ID), stdout: "Approved"},
		{args: resume, code: 3, stderr: `bank.pay {"to":"b"}`},
		{args: append(resume, "--allow", "*"), stdout: "paid a,paid b,paid c"},
		{args: args("resume", "--store", "my runs", call.Run), stdout: "paid a,paid b,paid c"},
		{args: approvals("--approve", call.ID), code: 2, stderr: "may have gone on or finished"},
		{args: approvals("--delete-finished", "1h"), stdout: "Deleted 0 runs"},
		{args: approvals("--delete-finished", "1ns"), stdout: "Deleted 1 run"},
		{args: b.with("run", "pay.js", "--store", "my runs"), code: 3},
		{args: approvals("--delete-all", "1ns"), stdout: "Deleted 1 run"},
		{args: approvals("--json"), stdout: "[]"},
	} {
		want.check(t, b.dir)
	}
	b.expectPaid(t, "a", "b", "c")
}

func TestApprovalsListTheWritesOfADeadProcess(t *testing.T) {
	b, writing := newStuckBank(t)
	run := program(t, b.with("run", "pay.js", "--store", "runs", "--allow", "*")...)
	run.Dir = b.dir
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	receive(t, writing, "the second write")
	invocation{args: args("approvals", "--store", "runs"), stdout: "1 run in progress"}.check(t, b.dir)
	run.Process.Kill()
	run.Wait()
	call := onlyWaiting(t, b.dir, "runs")
	if call.Status != boundary.StatusUnknown {
		t.Errorf("got %+v", call)
	}
	invocation{args: args("approvals", "--store", "runs", "--assume-done", call.ID+`="so I hear"`)}.check(t, b.dir)
	invocation{args: b.with("resume", "--store", "runs", call.Run, "--allow", "*"), stdout: "paid a,so I hear,paid c"}.check(t, b.dir)
	b.expectPaid(t, "a", "b", "c")
}

func TestAStoreKeepsStateBetweenRuns(t *testing.T) {
	dir := t.TempDir()
	invocation{args: args("run", "--store", "s", "--max-output", "300", "-e", `store("k", 7); "x".repeat(999)`)}.check(t, dir)
	invocation{args: args("run", "--store", "s", "-e", `[load("k"), lastOutput().length]`), stdout: "[7,999]"}.check(t, dir)
}
