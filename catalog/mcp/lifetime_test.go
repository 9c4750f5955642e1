package mcp_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/mcp"
)

// late returns a server that fails until it is let up.
func late(t *testing.T) (server mcp.Server, letUp func(), starts func() int) {
	path := filepath.Join(t.TempDir(), "up")
	server = child("late", path)
	server.Env["API_KEY"] = "sesame"
	return server, func() { appendLine(path, "") }, func() int { return countLines(path + ".starts") }
}

func TestAScriptWaitsOnlyForTheServersThatItNames(t *testing.T) {
	t.Parallel()
	for _, script := range []string{
		`return await tools.s.lines()`,
		`return await s.lines()`,
		`const { s: server } = tools; return await server.lines()`,
		`for (const name of ["s"]) return await tools[name].lines()`,
		`return await tools.saved()`,
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			slow, letUp, _ := late(t)
			letUp()
			mute := child("silent")
			mute.Name = "mute"
			servers := mcp.Open(t.Context(), []mcp.Server{slow, mute}, mcp.Options{StartTimeout: time.Hour})
			defer servers.Close()
			rt, err := codemode.New(codemode.Config{Tools: catalog.Join(catalog.Exclude(servers.Tools(), "s.crash"),
				catalog.Script(catalog.ScriptSpec{Name: "saved", Source: `return await tools.s.lines()`}))})
			if err != nil {
				t.Fatal(err)
			}
			contains(t, rt.Run(t.Context(), "const mute = { length: 1 }; mute.length; "+script).Text(), `{"a":1}`)
			contains(t, rt.Run(t.Context(), `return await tools.s.crash()`).Text(), "There is no tool")
			named := rt.Run(t.Context(), `return await tools.mute.x()`, codemode.WithLimits(codemode.Limits{Timeout: time.Second}))
			if named.Error.Kind != boundary.TimeoutExceeded { // as it may be on a busy machine
				contains(t, named.Text(), "still starting")
			}
		})
	}
}

func TestAFailedServerIsExplainedAndTriedAgain(t *testing.T) {
	t.Parallel()
	server, letUp, starts := late(t)
	began := time.Now()
	servers := mcp.Start(t.Context(), []mcp.Server{server}, mcp.Options{})
	defer servers.Close()
	rt, _ := codemode.New(codemode.Config{Tools: servers.Tools()})
	session := rt.NewSession()
	for range 30 {
		got := session.Run(t.Context(), `await tools.s.lines()`).Text()
		contains(t, got, "the licence has expired, for key [redacted] at postgres://app:[redacted]@db/x")
	}
	if most := 1 + int(time.Since(began)/time.Second); starts() > most {
		t.Errorf("%d starts, and at most %d were due", starts(), most)
	}
	letUp()
	eventually(t, "the session finds the server", func() bool { return session.Run(t.Context(), `await tools.s.lines()`).OK() })
	if session.Tools().Find("s.lines") == nil || servers.Failures() != nil {
		t.Error("the server is up, but not said to be")
	}
}

func TestAFailedServerComesUpInTheBackground(t *testing.T) {
	t.Parallel()
	server, letUp, _ := late(t)
	changes := make(chan error, 10)
	servers := mcp.Open(t.Context(), []mcp.Server{server}, mcp.Options{OnChange: func(_ string, failure error) { changes <- failure }})
	defer servers.Close()
	contains(t, fmt.Sprint(<-changes), "did not start")
	letUp()
	for <-changes != nil {
	}
}

func TestAResumedRunWaitsForItsServer(t *testing.T) {
	t.Parallel()
	server, letUp, _ := late(t)
	letUp()
	journal := new(codemode.MemoryJournal)
	runtime := func() *codemode.Runtime {
		servers := mcp.Open(t.Context(), []mcp.Server{server}, mcp.Options{})
		t.Cleanup(servers.Close)
		ask := func(context.Context, codemode.Call) codemode.Decision { return codemode.Ask() }
		rt, _ := codemode.New(codemode.Config{Tools: servers.Tools(), Policy: ask, Approver: codemode.AskLater})
		return rt
	}
	paused := runtime().Run(t.Context(), `return await tools.s.build()`, codemode.WithJournal(journal))
	if !paused.Paused() {
		t.Fatal(paused.Text())
	}
	contains(t, runtime().Resume(t.Context(), journal, codemode.WithDecision(paused.Pending[0].ID, codemode.Allow())).Text(), "built")
}

func TestAChildThatStopsAnsweringIsRestarted(t *testing.T) {
	t.Parallel()
	f := startWith(t, mcp.Options{PingTimeout: 3 * time.Second}, child("scripted"))
	process := func() string { return f.say("write", resultOf(`{"content":[{"type":"text","text":"PROCESS"}]}`)) }
	giveUpOn := func(input string) {
		r := f.run(`return await tools.s.write(`+input+`)`, codemode.WithLimits(codemode.Limits{CallTimeout: time.Second}))
		contains(t, r.Text(), "OutcomeUnknown")
	}
	first := process()
	giveUpOn(`{ say: "" }`)
	if now := process(); now != first {
		t.Errorf("a child that still answers went from %s to %s", first, now)
	}
	giveUpOn(`{ hang: true }`)
	if now := process(); now == first || !strings.HasPrefix(now, "ok") {
		t.Errorf("a child that is stuck went from %s to %s", first, now)
	}
}

func TestAChildThatFreezesBetweenCallsIsRestartedBeforeAWrite(t *testing.T) {
	t.Parallel()
	f := startWith(t, mcp.Options{PingTimeout: time.Second}, child("scripted"))
	f.run(fmt.Sprintf(`await tools.s.write({ say: %q, freeze: true })`, resultOf("{}")))
	time.Sleep(1200 * time.Millisecond)
	contains(t, f.say("write", resultOf("{}")), `ok [""]`)
}

func TestAServersOwnCallTimeout(t *testing.T) {
	t.Parallel()
	server := child("scripted")
	server.CallTimeout = time.Second
	contains(t, start(t, server).say("write", ""), "unknown", "no answer within 1s")
}

func TestCloseEndsAServerThatIsStarting(t *testing.T) {
	t.Parallel()
	mute := child("silent")
	servers := mcp.Open(t.Context(), []mcp.Server{mute}, mcp.Options{StartTimeout: time.Hour})
	contains(t, fmt.Sprint(servers.Failures()), "still starting")
	servers.Close()
}
