package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
)

var runaways = []struct{ code, kind string }{
	{`for (;;);`, "StepLimitExceeded"},
	{`const all = []; for (;;) all.push({n: all.length, inner: [all.length]})`, "MemoryLimitExceeded"},
	{`const all = new Map(); for (let i = 0; ; i++) all.set("key " + i, "x".repeat(500) + i)`, "MemoryLimitExceeded"},
	{`const line = "x".repeat(1e5); for (;;) console.log(line)`, "StepLimitExceeded"},
	{`const all = []; for (;;) all.push(new Promise(() => {}).then(() => all))`, "MemoryLimitExceeded"},
}

func TestFiftyClientsWithRunaways(t *testing.T) {
	if info, _ := debug.ReadBuildInfo(); testing.Short() || slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("takes seconds, and the race detector would multiply its memory")
	}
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
	s.Process.Signal(syscall.SIGTERM)
	if err := s.Wait(); err != nil {
		t.Fatal(err)
	}

	stated := regexp.MustCompile(`(\d+) MiB`).FindStringSubmatch(s.banner)
	if docs, _ := os.ReadFile("../../docs/gateway.md"); !strings.Contains(string(docs), stated[0]) {
		t.Errorf("the docs do not state the bound of %s", stated[0])
	}
	bound, _ := strconv.Atoi(stated[1])
	peak := int(s.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10)
	t.Logf("peak resident memory: %d MiB of %d MiB", peak, bound)
	if peak > bound {
		t.Fail()
	}
}
