//go:build unix

package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/internal/testkit/pgtest"
)

func resumption(run string) *mcp.CallToolParams {
	return &mcp.CallToolParams{Name: "resume", Arguments: map[string]string{"run": run}}
}

// mentions makes a call whose answer must contain each of the texts.
func (c gatewayClient) mentions(params *mcp.CallToolParams, texts ...string) string {
	c.t.Helper()
	got := c.call(c.t.Context(), params)
	for _, text := range texts {
		if !strings.Contains(got, text) {
			c.t.Errorf("%s %v\n got %.1500s\nwant %s", params.Name, params.Arguments, got, text)
		}
	}
	return got
}

var runToResume = regexp.MustCompile(`call resume with \{"run": "(\w+)"\}`)

// runIn gives the run that a text says to resume, if any.
func runIn(text string) string {
	if found := runToResume.FindStringSubmatch(text); found != nil {
		return found[1]
	}
	return ""
}

// obey gives a shell the command that a paused run's text has for the user.
func obey(t *testing.T, text string) {
	t.Helper()
	self := program(t)
	command := regexp.MustCompile(`(?m)^  cmrepl (approvals .*)$`).FindStringSubmatch(text)
	if command == nil {
		t.Fatalf("no command in %s", text)
	}
	shell := exec.Command("sh", "-c", `"$0" `+command[1], self.Path)
	shell.Env = self.Env
	if out, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", command[0], err, out)
	}
}

func (s *served) kill() {
	s.Process.Kill()
	s.Process.Wait()
}

func (s *shop) expectOrdered(t *testing.T, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, slices.Sorted(slices.Values(s.ordered()))); diff != "" {
		t.Error(diff)
	}
}

func TestAnotherGatewayFinishesAnApprovedRun(t *testing.T) {
	overEachTransport(t, func(t *testing.T, shop *shop, serve func(...string) *served) {
		store := filepath.Join(t.TempDir(), "ada's runs")
		first := serve("--store", store)
		c := first.connect(t, nil)
		c.expect(`await shop.echo({a: 1})`, `{"a":1}`)
		c.mentions(resumption(""), "no stored runs")
		paused := c.mentions(execution(`(await Promise.all([1, 2].map((n) => shop.order({n})))).join()`), "error: Paused")
		first.kill()

		c = serve("--store", store).connect(t, nil)
		if again := c.mentions(resumption(runIn(paused))); again != paused {
			t.Errorf("first %s\nthen %s", paused, again)
		}
		shop.expectOrdered(t)
		obey(t, paused)
		c.mentions(resumption(runIn(paused)), "ordered,ordered")
		c.mentions(resumption(runIn(paused)), "ordered,ordered")
		shop.expectOrdered(t, `{"n":1}`, `{"n":2}`)
		c.mentions(resumption("typo"), `no run "typo"`)
		c.mentions(resumption("\x00"), "no run")
		c.mentions(&mcp.CallToolParams{Name: "resume", Arguments: map[string]string{"id": "x"}}, "InvalidToolInput")
		if list, err := c.ListTools(t.Context(), nil); err != nil || len(list.Tools) != 2 {
			t.Errorf("tools: %+v, %v", list, err)
		}
	})
}

func TestManyCallsAreApprovedAtOnce(t *testing.T) {
	shop, store := startShop(t), t.TempDir()
	c := serveHTTP(t, shop.flags("--store", store)...).connect(t, nil)
	paused := c.mentions(execution(`(await Promise.allSettled(Array.from({length: 30}, (_, n) => shop.order({n})))).filter((r) => r.value).length`), "--approve-all")
	invocation{args: args("approvals", "--store", store, "--reject", waiting(t, "", store)[0].ID)}.check(t, "")
	obey(t, paused)
	invocation{args: args("approvals", "--store", store, "--reject-all", runIn(paused)), code: 2, stderr: "needs approval"}.check(t, "")
	if got := c.mentions(resumption(runIn(paused))); got != "29" {
		t.Errorf("got %s", got)
	}
}

func TestAStoredRunAsksTheUser(t *testing.T) {
	overEachTransport(t, func(t *testing.T, shop *shop, serve func(...string) *served) {
		audit := filepath.Join(t.TempDir(), "audit.jsonl")
		c := serve("--store", t.TempDir(), "--audit", audit, "--direct", "shop.order").connect(t, person(t, make(chan string, 10),
			&mcp.ElicitResult{Action: "accept"}, &mcp.ElicitResult{Action: "decline"}, &mcp.ElicitResult{Action: "cancel"},
			&mcp.ElicitResult{Action: "accept", Content: map[string]any{"always": true}}, &mcp.ElicitResult{Action: "accept"}))
		dismissed := c.mentions(execution(placeOrders), "error: Paused", "asks the user again")
		c.mentions(resumption(runIn(dismissed)), "ordered,ToolDenied,ordered,ordered,ordered")
		c.mentions(&mcp.CallToolParams{Name: "shop_order", Arguments: map[string]int{"n": 6}}, "ordered")
		shop.expectOrdered(t, `{"n":1}`, `{"n":3}`, `{"n":4}`, `{"n":5}`, `{"n":6}`)
		lines, _ := os.ReadFile(audit)
		if strings.Count(string(lines), `"status":"ok"`) != 5 || strings.Count(string(lines), `"status":"denied"`) != 1 {
			t.Errorf("each call must be audited once:\n%s", lines)
		}
	})
}

func TestAnOpenQuestionOutlastsItsGateway(t *testing.T) {
	overEachTransport(t, func(t *testing.T, shop *shop, serve func(...string) *served) {
		store, questions := t.TempDir(), make(chan string, 1)
		first := serve("--store", store)
		asking, giveUp := context.WithCancel(t.Context())
		defer giveUp()
		first.connect(t, person(t, questions)).start(asking, `await shop.order({n: 1})`)
		receive(t, questions, "the question")
		first.kill()
		call := onlyWaiting(t, "", store)
		c := serve("--store", store).connect(t, person(t, questions, &mcp.ElicitResult{Action: "accept"}))
		c.mentions(resumption(""), call.Run+"  paused", "await shop.order({n: 1})")
		c.mentions(resumption(call.Run), "ordered")
		shop.expectOrdered(t, `{"n":1}`)
	})
}

func TestAnOperatorsRejectionStands(t *testing.T) {
	shop, store := startShop(t), t.TempDir()
	c := serveHTTP(t, shop.flags("--store", store)...).connect(t, &mcp.ClientOptions{
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			invocation{args: args("approvals", "--store", store, "--reject", waiting(t, "", store)[0].ID)}.check(t, "")
			return &mcp.ElicitResult{Action: "accept"}, nil
		}})
	c.expect(`await shop.order()`, "error: ToolDenied")
	shop.expectOrdered(t)
}

func TestQuestionsWithoutASessionComeInRounds(t *testing.T) {
	shop := startShop(t)
	s := serveHTTP(t, shop.flags("--store", t.TempDir())...)
	s.version = sessionless
	c := s.connect(t, person(t, make(chan string, 12), slices.Repeat([]*mcp.ElicitResult{{Action: "accept"}}, 12)...))
	paused := c.mentions(execution(`for (let n = 0; n < 12; n++) await shop.order({n}); "all"`), "error: Paused", "shop.order 8 ok")
	c.mentions(resumption(runIn(paused)), "all")
}

func TestAClientFindsARunThatWasCutOff(t *testing.T) {
	t.Parallel()
	shop := startShop(t)
	s := serveHTTP(t, shop.flags("--store", t.TempDir(), "--allow", "shop.order", "--drain-timeout", "10ms")...)
	c := s.connect(t, nil)
	ctx, cutOff := context.WithCancel(t.Context())
	c.start(ctx, `await shop.order({n: 1}); await shop.hold(); await shop.order({n: 2})`)
	receive(t, shop.holding, "the call")
	run := regexp.MustCompile(`(?m)^\w{12}`).FindString(c.mentions(resumption(""), "  running"))
	c.mentions(resumption(run), "still going on", `call resume with {"run": "`+run)
	cutOff()
	receive(t, shop.cancelled, "the cancellation")

	answer := make(chan string, 1)
	go func() { answer <- c.call(t.Context(), resumption(run)) }()
	receive(t, shop.holding, "the call again")
	s.Process.Signal(syscall.SIGTERM)
	if got := receive(t, answer, "the answer"); runIn(got) != run {
		t.Errorf("a gateway that stops says %s", got)
	}
	close(shop.release)
	serveHTTP(t, s.Args[4:]...).connect(t, nil).mentions(resumption(run), "ordered")
	shop.expectOrdered(t, `{"n":1}`, `{"n":2}`)
}

func TestAStoreKeepsOnlyTheStateOfAKnownClient(t *testing.T) {
	shop, store := startShop(t), t.TempDir()
	flags := shop.flags("--store", store, "--allow", "shop.order", "--max-output", "400")
	stdio := func() gatewayClient {
		return (&served{Cmd: program(t, append(args("serve"), flags...)...)}).connect(t, nil)
	}
	c := stdio()
	c.expect(`store("read", 1); "x".repeat(999)`, "[The output is clipped")
	c.expect(`store("write", 2); await shop.order()`, "ordered")
	c.expect(`lastOutput().length`, "999")

	s := serveHTTP(t, flags...)
	c = s.connect(t, nil)
	c.expect(`store("write", [load("read") ?? 0]); await shop.order()`, "ordered")
	c.expect(`load("write")`, "[0]")
	s.connect(t, nil).expect(`typeof load("write")`, "undefined")
	stdio().expect(`[load("read"), load("write"), typeof lastOutput()]`, `[1,2,"undefined"]`)
}

func TestAGatewayWhoseDatabaseIsDown(t *testing.T) {
	t.Parallel()
	database, shop := pgtest.Start(t), startShop(t)
	audit := filepath.Join(t.TempDir(), "audit.jsonl")
	s := serveClients(t, `ada`, shop.flags("--store", strings.Replace(database.URL, "@", ":hunter2@", 1), "--audit", audit, "--max-output", "2000")...)
	c := s.as("ada").connect(t, nil)
	paused := c.mentions(execution(`await shop.order({n: 1})`), "--store '"+database.URL+"' --approve")
	obey(t, paused)

	database.Crash()
	resumed, written := make(chan string, 1), c.start(t.Context(), `await shop.order({n: 2})`)
	go func() { resumed <- c.call(t.Context(), resumption(runIn(paused))) }()
	c.expect(`await shop.echo({a: 1})`, `{"a":1}`)
	c.mentions(execution(`"x".repeat(9999)`), "Do not use lastOutput()")
	s.expectMetrics(t, "cmrepl_store_up 0")
	for answer, advice := range map[<-chan string]string{written: "safe to send it again", resumed: "Do not send its script again"} {
		if got := receive(t, answer, "the answer"); !strings.Contains(got, "the database cannot be reached") || !strings.Contains(got, advice) {
			t.Errorf("got %s", got)
		}
	}
	shop.expectOrdered(t)

	database.Resume()
	c.mentions(resumption(runIn(paused)), "ordered")
	shop.expectOrdered(t, `{"n":1}`)
	if lines, _ := os.ReadFile(audit); strings.Contains(string(lines)+s.banner, "hunter2") {
		t.Errorf("the password is in a log:\n%s%s", s.banner, lines)
	}
}
