package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

var runaways = []struct{ code, kind string }{
	{`for (;;);`, "StepLimitExceeded"},
	{`const all = []; for (;;) all.push({n: all.length, inner: [all.length]})`, "MemoryLimitExceeded"},
	{`const all = new Map(); for (let i = 0; ; i++) all.set("key " + i, "x".repeat(500) + i)`, "MemoryLimitExceeded"},
	{`const line = "x".repeat(1e5); for (;;) console.log(line)`, "StepLimitExceeded"},
	{`const all = []; for (;;) all.push(new Promise(() => {}).then(() => all))`, "MemoryLimitExceeded"},
}

func skipUnlessMemoryIsTrue(t *testing.T) {
	info, _ := debug.ReadBuildInfo()
	if testing.Short() || slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("takes seconds, and the race detector would multiply its memory")
	}
}

func TestFiftyClientsWithRunaways(t *testing.T) {
	skipUnlessMemoryIsTrue(t)
	s := serveHTTP(t, startShop(t).flags()...)
	var clients sync.WaitGroup
	for i := range 50 {
		c := s.connect(t, nil)
		clients.Go(func() {
			c.call(t.Context(), execution(fmt.Sprintf(`store("me", %d)`, i)))
			if runaway := runaways[i/10]; i%10 == 0 {
				if got := c.call(t.Context(), execution(runaway.code)); !strings.Contains(got, runaway.kind) {
					t.Errorf("%s: %.200s", runaway.code, got)
				}
			}
			for round := range 5 {
				got := c.call(t.Context(), execution(fmt.Sprintf(`await shop.echo({me: load("me"), round: %d})`, round)))
				if want := fmt.Sprintf(`{"me":%d,"round":%d}`, i, round); got != want {
					t.Errorf("got %s, want %s", got, want)
				}
			}
		})
	}
	clients.Wait()
	s.stopWithinBound(t)
}

func TestAThousandWaitingScripts(t *testing.T) {
	skipUnlessMemoryIsTrue(t)
	const clients, each = 10, 100
	shop := startShop(t)
	s := serveHTTP(t, shop.flags()...)
	var answers []<-chan string
	for range clients {
		c := s.connect(t, nil)
		for range each {
			answers = append(answers, c.start(t.Context(), `await shop.hold()`))
			receive(t, shop.holding, "the call")
		}
	}
	s.timeShortScripts(t)
	close(shop.release)
	for _, answer := range answers {
		if got := receive(t, answer, "a waiting script"); got != "released" {
			t.Fatal(got)
		}
	}
	s.stopWithinBound(t)
}

func (s *served) timeShortScripts(t *testing.T) {
	c := s.connect(t, nil)
	var times []time.Duration
	for range 100 {
		began := time.Now()
		c.expect(`1 + 1`, "2")
		times = append(times, time.Since(began))
	}
	slices.Sort(times)
	t.Logf("a short script took %v at the median, and %v at most", times[len(times)/2], slices.Max(times))
}

func TestUnreadAnswersStayWithinTheBound(t *testing.T) {
	skipUnlessMemoryIsTrue(t)
	const pictures = `for (const c of "ABCD") image("data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJ" + c.repeat(6.4e6))`
	s := serveHTTP(t, "--max-runs", "4", "--max-memory", "64MiB")
	ctx, hangUp := context.WithCancel(t.Context())
	var clients sync.WaitGroup
	began := make(chan struct{}, 60)
	for range 10 {
		session := s.connect(t, nil).ID()
		for id := range 6 {
			body := strings.Replace(rawExecution(pictures), `"raw"`, fmt.Sprint(id), 1)
			request, _ := http.NewRequestWithContext(ctx, "POST", s.url, strings.NewReader(body))
			request.Header = http.Header{"Mcp-Session-Id": {session}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
			clients.Go(func() {
				if _, err := s.RoundTrip(request); err == nil {
					began <- struct{}{}
				}
			})
		}
	}
	receive(t, began, "the start of an answer")
	for isFilling := true; isFilling; {
		select {
		case <-began:
		case <-time.After(time.Second):
			isFilling = false
		}
	}
	s.timeShortScripts(t)
	hangUp()
	clients.Wait()
	s.stopWithinBound(t)
}

// Together these scripts hold three times the bound, if all are let in at once.
func TestWaitingScriptsAreCountedAtWhatTheyHold(t *testing.T) {
	skipUnlessMemoryIsTrue(t)
	s := serveHTTP(t, "--timers", "--max-runs", "2", "--max-memory", "32MiB")
	var answers []<-chan string
	for range 4 {
		c := s.connect(t, nil)
		for range 16 {
			answers = append(answers, c.start(t.Context(), `const kept = "x".repeat(24e6); await new Promise((wake) => setTimeout(wake, 100)); kept.length`))
		}
	}
	for _, answer := range answers {
		if got := receive(t, answer, "a script"); got != "24000000" {
			t.Error(got)
		}
	}
	s.stopWithinBound(t)
}

func TestTheManualStatesTheDefaultBound(t *testing.T) {
	docs, _ := os.ReadFile("../../docs/gateway.md")
	if stated := fmt.Sprintf("%d MiB", serveHTTP(t).boundMiB()); !strings.Contains(string(docs), stated) {
		t.Errorf("the docs do not state the bound of %s", stated)
	}
}

func (s *served) boundMiB() int {
	bound, _ := strconv.Atoi(regexp.MustCompile(`(\d+) MiB`).FindStringSubmatch(s.banner)[1])
	return bound
}

func (s *served) stopWithinBound(t *testing.T) {
	s.Process.Signal(syscall.SIGTERM)
	if err := s.Wait(); err != nil {
		t.Fatal(err)
	}

	bound := s.boundMiB()
	peak := int(s.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10)
	t.Logf("peak resident memory: %d MiB of %d MiB", peak, bound)
	if peak > bound {
		t.Fail()
	}
}
