package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.opentelemetry.io/otel/attribute"

	"github.com/codemode/codemode"
)

const (
	askingScript = `
		const name = await tools.crm.whoami();
		const city = await tools.user.ask({text: "Which city?"});
		store("city", city);
		return [name, city, await tools.crm.whoami()].join(" / ")`
	greedyScript = `for (;;) await tools.crm.whoami()`
)

func TestEachUserReachesTheMCPServerAsThemselves(t *testing.T) {
	f := newFixture(t)
	var requests sync.WaitGroup
	for _, name := range []string{"a", "b"} {
		requests.Go(func() {
			got := f.run(name, `return Promise.all([1, 2, 3].map(() => tools.crm.whoami()))`)
			got.expect(t, http.StatusOK, fmt.Sprintf("[%q,%[1]q,%[1]q]", name))
		})
	}
	requests.Wait()
	f.run("revoked", `tools.crm.whoami()`).expect(t, http.StatusOK, "refused access")
	f.run("nobody", `tools.crm.whoami()`).expect(t, http.StatusUnauthorized, "bearer token")
	if calls := f.crmCalls.Load(); calls != 6 {
		t.Errorf("the server ran %d calls, want 6", calls)
	}
}

func TestAnotherProcessTakesTheAnswer(t *testing.T) {
	f := newFixture(t)
	paused, other := f.run("a", askingScript), f.startProcess(t)

	var waiting []codemode.StoredRun
	_, listing := other.send("a", http.MethodGet, "/runs", "")
	check(t, json.Unmarshal(listing, &waiting))
	if len(waiting) != 1 || string(waiting[0].Pending[0].Input) != `{"text":"Which city?"}` {
		t.Fatalf("the other process lists %s", listing)
	}
	other.answer("a", paused, `7`).expect(t, http.StatusBadRequest, "expected string")
	other.answer("a", paused, `"Lisbon"`).expect(t, http.StatusOK, "a / Lisbon / a")

	f.answer("a", paused, `"Lisbon"`).expect(t, http.StatusOK, "a / Lisbon / a")
	f.run("a", `load("city")`).expect(t, http.StatusOK, "Lisbon")
	if calls := f.crmCalls.Load(); calls != 2 {
		t.Errorf("the server ran %d calls, want 2", calls)
	}
}

func TestAUserSeesNothingOfAnother(t *testing.T) {
	f := newFixture(t)
	const greet = `{"code": "tools.scripts.greet(input)", "input": {"greeting": "Hello"}}`
	f.post("a", "/runs", greet).expect(t, http.StatusOK, "Hello, a")
	f.post("b", "/runs", greet).expect(t, http.StatusOK, "UnknownTool")
	for name, offered := range map[string]bool{"a": true, "b": false} {
		if _, tool := f.send(name, http.MethodGet, "/tool", ""); strings.Contains(string(tool), "greet") != offered {
			t.Errorf("%s is offered %s", name, tool)
		}
	}

	paused := f.run("a", askingScript)
	if _, listing := f.send("b", http.MethodGet, "/runs", ""); strings.Contains(string(listing), paused.Run) {
		t.Errorf("b is shown %s", listing)
	}
	f.answer("b", paused, `"Oslo"`).expect(t, http.StatusNotFound, "no such run")
	f.answer("a", paused, `"Lisbon"`).expect(t, http.StatusOK, "Lisbon")
	f.run("b", `load("city") ?? "nothing"`).expect(t, http.StatusOK, "nothing")
}

func TestTheQuotaHoldsOverRunsThatOverlap(t *testing.T) {
	f := newFixture(t)
	var requests sync.WaitGroup
	for range 4 {
		requests.Go(func() { f.run("a", greedyScript) })
	}
	requests.Wait()
	if calls := f.crmCalls.Load(); calls != 15 {
		t.Errorf("a quota of 15 paid for %d calls", calls)
	}
	f.run("a", greedyScript).expect(t, http.StatusTooManyRequests, "quota is spent")
	f.run("b", greedyScript).expect(t, http.StatusOK, "CostLimitExceeded")
}

func TestARunIsBilledOnceHoweverOftenItIsResumed(t *testing.T) {
	f := newFixture(t)
	f.run("a", `tools.crm.whoami(`).expect(t, http.StatusOK, "ParseError")
	paused := f.run("a", askingScript)
	for range 3 {
		f.answer("a", paused, `"Lisbon"`).expect(t, http.StatusOK, "Lisbon")
	}
	for range 3 {
		f.run("a", greedyScript)
	}
	if calls := f.crmCalls.Load(); calls != 15 {
		t.Errorf("a quota of 15 paid for %d calls", calls)
	}
}

func TestRunsAndCallsAreTraced(t *testing.T) {
	f := newFixture(t)
	f.answer("a", f.run("a", askingScript), `"Lisbon"`)
	f.run("revoked", `tools.crm.whoami()`)

	var got []string
	spans := f.spans.Ended()
	for _, run := range spans {
		if run.Parent().IsValid() {
			continue
		}
		attributes := attribute.NewSet(run.Attributes()...)
		user, _ := attributes.Value("user.name")
		cost, _ := attributes.Value("run.cost")
		got = append(got, fmt.Sprintf("%s by %s for %v: %v", run.Name(), user.AsString(), cost.AsFloat64(), run.Status().Code))
		for _, call := range spans {
			if call.Parent().Equal(run.SpanContext()) {
				got = append(got, fmt.Sprintf("  %s: %v", call.Name(), call.Status().Code))
			}
		}
	}
	want := []string{
		"run by a for 1: Unset", "  call crm.whoami: Unset", "  call user.ask: Unset",
		"run by a for 1: Unset", "  call crm.whoami: Unset",
		"run by revoked for 1: Error", "  call crm.whoami: Error",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("spans (-want +got):\n%s", diff)
	}
}
