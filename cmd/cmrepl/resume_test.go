package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"

	"github.com/codemode/codemode"
)

// bank is an HTTP API with one write, which it makes before it answers.
type bank struct {
	dir   string
	flags []string
	mu    sync.Mutex
	paid  []string
}

func newBank(t *testing.T, beforeAnswer func(payee string)) *bank {
	b := &bank{dir: writeFiles(t, map[string]string{
		"pay.js": `const receipts = []; for (const to of "abc") receipts.push(await bank.pay({to})); return receipts.join()`,
		"api.json": `{"openapi": "3.1.0", "info": {"title": "Bank", "version": "1"}, "paths": {"/pay/{to}": {"post": {"operationId": "pay",
			"parameters": [{"name": "to", "in": "path", "required": true, "schema": {"type": "string"}}]}}}}`})}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		payee := r.URL.Path[len("/pay/"):]
		b.mu.Lock()
		b.paid = append(b.paid, payee)
		b.mu.Unlock()
		beforeAnswer(payee)
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `"paid %s"`, payee)
	}))
	t.Cleanup(server.Close)
	b.flags = args("--openapi", "bank=api.json", "--openapi-url", "bank="+server.URL)
	return b
}

// newStuckBank never answers its payment to b, and closes writing when it has made that.
func newStuckBank(t *testing.T) (b *bank, writing chan struct{}) {
	writing = make(chan struct{})
	return newBank(t, func(payee string) {
		if payee == "b" {
			close(writing)
			<-t.Context().Done()
		}
	}), writing
}

func (b *bank) with(list ...string) []string { return slices.Concat(list, b.flags) }

// pendingID resumes with no decisions, and returns the ID of the one call that is pending.
func (b *bank) pendingID(t *testing.T, status string, flags ...string) string {
	t.Helper()
	var result struct{ Pending []codemode.PendingCall }
	stdout := invocation{args: append(b.with("resume", "run.cbor", "--json"), flags...), code: 3}.check(t, b.dir)
	if err := json.Unmarshal([]byte(stdout), &result); err != nil || len(result.Pending) != 1 || string(result.Pending[0].Status) != status {
		t.Fatalf("got %s: %v", stdout, err)
	}
	return result.Pending[0].ID
}

func (b *bank) expectPaid(t *testing.T, want ...string) {
	t.Helper()
	b.mu.Lock()
	defer b.mu.Unlock()
	if !slices.Equal(b.paid, want) {
		t.Errorf("paid %v, want %v", b.paid, want)
	}
}

func TestPauseAndResume(t *testing.T) {
	b := newBank(t, func(string) {})
	invocation{args: b.with("run", "pay.js", "--journal", "run.cbor"), code: 3, stderr: `bank.pay {"to":"a"}`}.check(t, b.dir)
	for _, want := range []invocation{
		{args: b.with("run", "pay.js", "--journal", "run.cbor"), code: 2, stderr: "never overwritten"},
		{args: args("resume"), code: 2, stderr: "one journal"},
		{args: args("resume", "pay.js"), code: 2, stderr: "not a journal"},
		{args: args("resume", "run.cbor", "--output-file", "./run.cbor"), code: 2, stderr: "names the journal"},
		{args: args("resume", "run.cbor"), code: 1, stderr: "not mounted"},
		{args: b.with("resume", "run.cbor", "--reject", "typo", "--allow", "*"), code: 2, stderr: `"typo"`},
		{args: b.with("resume", "run.cbor", "--approve", b.pendingID(t, "pending")), code: 3, stderr: `{"to":"b"}`},
		{args: b.with("resume", "run.cbor", "--allow", "bank.pay"), stdout: "paid a,paid b,paid c"},
		{args: args("resume", "run.cbor"), stdout: "paid a,paid b,paid c"},

		{args: b.with("run", "pay.js", "--journal", "other.cbor"), code: 3},
		{args: b.with("resume", "other.cbor", "--deny", "bank.pay"), code: 1, stderr: "ToolDenied"},
	} {
		want.check(t, b.dir)
	}
	b.expectPaid(t, "a", "b", "c")
}

func TestKilledDuringAWrite(t *testing.T) {
	b, writing := newStuckBank(t)
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	run := exec.CommandContext(t.Context(), program, b.with("run", "pay.js", "--journal", "run.cbor", "--allow", "*")...)
	run.Dir, run.Env = b.dir, append(os.Environ(), beProgram+"=1")
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- run.Wait() }()
	select {
	case <-writing:
	case err := <-ended:
		t.Fatalf("the run ended before its second write: %v", err)
	}
	invocation{args: b.with("resume", "run.cbor", "--allow", "*"), code: 2, stderr: "another run"}.check(t, b.dir)
	if err := run.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	<-ended

	id := b.pendingID(t, "unknown", "--allow", "*")
	b.expectPaid(t, "a", "b")
	invocation{args: b.with("resume", "run.cbor", "--allow", "*", "--assume-done", id+`="so I hear"`), stdout: "paid a,so I hear,paid c"}.check(t, b.dir)
	b.expectPaid(t, "a", "b", "c")
}
