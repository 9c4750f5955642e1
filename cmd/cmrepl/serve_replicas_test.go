//go:build unix

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
	"github.com/codemode/codemode/internal/testkit/pgtest"
)

const (
	fleetClients, scriptsEach = 8, 25
	shortLease                = time.Second
	retryPause                = 100 * time.Millisecond
	// A script makes one write that is allowed, and then two at once that need approval.
	fleetScript = `/* job %[1]s */ await bank.pay({to: "%[1]s-a"});
		await Promise.all(["b", "c"].map((part) => vault.pay({to: "%[1]s-" + part}))); store("%[1]s", 1); return "done %[1]s"`
)

// fleet is two replicas on one database, behind a balancer that picks one for each request.
type fleet struct {
	t        *testing.T
	database *pgtest.Server
	bank     *bank
	flags    []string
	replicas [2]atomic.Pointer[served]
	requests atomic.Int64
	// calm says that no fault is left, so that no write is still on its way from a stalled replica.
	calm atomic.Bool
	// unknown counts the writes that were listed as such.
	unknown atomic.Int64
}

func TestReplicasLoseAndRepeatNothing(t *testing.T) {
	t.Parallel()
	f, random := &fleet{t: t, database: pgtest.Start(t)}, rand.New(rand.NewPCG(1, 9))
	ctx, cancel := context.WithTimeout(t.Context(), 5*patience)
	defer cancel()

	// Each fault strikes while the bank has made a write, and has not answered it.
	faults := []func(int, func()){f.kill, f.kill, f.kill, f.kill, f.kill, f.terminate, f.terminate, f.stall, f.stall, f.restartDatabase, f.restartDatabase}
	random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	faults = append(faults, f.killBoth)
	var writesUntilFault atomic.Int64
	struck, answer := make(chan struct{}, 1), make(chan struct{})
	f.bank = newBank(t, func(string) {
		if writesUntilFault.Add(-1) == 0 {
			struck <- struct{}{}
			select {
			case <-answer:
			case <-ctx.Done():
			}
		}
	})
	var names []string
	for i := range fleetClients {
		names = append(names, fmt.Sprint([...]string{"asking", "mute"}[i%2], i))
	}
	api, address := filepath.Join(f.bank.dir, "api.json"), strings.TrimPrefix(f.bank.flags[3], "bank=")
	f.flags = args("--store", f.database.URL, "--clients", clientsFile(t, strings.Join(names, "\n")), "--allow", "bank.pay",
		"--openapi", "bank="+api, "--openapi-url", "bank="+address, "--openapi", "vault="+api, "--openapi-url", "vault="+address)
	f.start(0, shortLease)
	f.start(1, shortLease)

	var clients, operator sync.WaitGroup
	defer operator.Wait()
	defer clients.Wait()
	defer cancel()
	operator.Go(func() { f.operate(ctx) })
	for _, name := range names {
		clients.Go(func() { (&fleetClient{fleet: f, name: name}).work(ctx) })
	}
	for _, fault := range faults {
		writesUntilFault.Store(5 + random.Int64N(20))
		receive(t, struck, "a write")
		fault(random.IntN(2), func() { answer <- struct{}{} })
	}
	f.calm.Store(true)
	clients.Wait()

	var want []string
	for _, name := range names {
		for i := range scriptsEach {
			want = append(want, fmt.Sprint(name, "_", i, "-a"), fmt.Sprint(name, "_", i, "-b"), fmt.Sprint(name, "_", i, "-c"))
		}
		count := fmt.Sprintf(`Array.from({length: %d}, (_, i) => load("%s_" + i)).filter(Boolean).length`, scriptsEach, name)
		f.replicas[0].Load().as(name).connect(t, nil).expect(count, fmt.Sprint(scriptsEach))
	}
	f.bank.mu.Lock()
	slices.Sort(f.bank.paid)
	f.bank.mu.Unlock()
	f.bank.expectPaid(t, slices.Sorted(slices.Values(want))...)
	if left := waiting(t, "", f.database.URL); len(left) > 0 || f.unknown.Load() == 0 {
		t.Errorf("%d writes were unknown, and these still wait: %+v", f.unknown.Load(), left)
	}
	t.Logf("%d writes, of which %d were listed as unknown, in %d requests", len(want), f.unknown.Load(), f.requests.Load())
}

func (f *fleet) start(i int, lease time.Duration) {
	f.replicas[i].Store(serveHTTP(f.t, append(args("--lease", lease.String()), f.flags...)...))
}

func (f *fleet) kill(i int, answer func()) {
	f.replicas[i].Load().kill()
	answer()
	f.start(i, shortLease)
}

// killBoth gives the new replicas a lease that a busy machine cannot make them lose.
func (f *fleet) killBoth(_ int, answer func()) {
	f.replicas[0].Load().kill()
	f.replicas[1].Load().kill()
	answer()
	f.start(0, patience)
	f.start(1, patience)
}

func (f *fleet) terminate(i int, answer func()) {
	process := f.replicas[i].Load().Process
	process.Signal(syscall.SIGTERM)
	answer()
	process.Wait()
	f.start(i, shortLease)
}

func (f *fleet) stall(i int, answer func()) {
	process := f.replicas[i].Load().Process
	process.Signal(syscall.SIGSTOP)
	answer()
	time.Sleep(shortLease * 3 / 2)
	process.Signal(syscall.SIGCONT)
}

func (f *fleet) restartDatabase(_ int, answer func()) {
	f.database.Crash()
	answer()
	f.database.Resume()
}

// operate approves for the clients that cannot ask, and looks up in the bank what became of each unknown write.
func (f *fleet) operate(ctx context.Context) {
	approvals := func(out io.Writer, flags ...string) bool {
		return approvalsCommand(append(args("--store", f.database.URL), flags...), cli.Streams{Out: out, Err: io.Discard}) == cli.ExitOK
	}
	for settled := map[string]bool{}; ctx.Err() == nil; time.Sleep(2 * retryPause) {
		var list bytes.Buffer
		var calls []waitingCall
		calm := f.calm.Load()
		if !approvals(&list, "--json") || json.Unmarshal(list.Bytes(), &calls) != nil {
			continue
		}
		var flags []string
		for _, call := range calls {
			switch {
			case call.Status == boundary.StatusUnknown && calm:
				flags, settled[call.ID] = append(flags, f.recoveryFlag(call), call.ID), true
			case call.Status == boundary.StatusPending && strings.HasPrefix(call.Client, "mute"):
				flags = append(flags, "--approve", call.ID)
			}
		}
		f.unknown.Store(int64(len(settled)))
		if len(flags) > 0 {
			approvals(io.Discard, flags...)
		}
	}
}

func (f *fleet) recoveryFlag(call waitingCall) string {
	f.bank.mu.Lock()
	defer f.bank.mu.Unlock()
	if slices.ContainsFunc(f.bank.paid, func(payee string) bool { return bytes.Contains(call.Input, []byte(`"`+payee+`"`)) }) {
		return "--assume-done"
	}
	return "--retry"
}

// fleetClient does as a model would that follows what it is told.
type fleetClient struct {
	*fleet
	name    string
	session *mcp.ClientSession
}

func (c *fleetClient) RoundTrip(request *http.Request) (*http.Response, error) {
	replica := c.replicas[c.requests.Add(1)%2].Load()
	request = request.Clone(request.Context())
	request.URL, _ = url.Parse(replica.url)
	return replica.as(c.name).RoundTrip(request)
}

func (c *fleetClient) call(ctx context.Context, params *mcp.CallToolParams) string {
	options := new(mcp.ClientOptions)
	if strings.HasPrefix(c.name, "asking") {
		options.ElicitationHandler = func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "accept"}, nil
		}
	}
	for c.session == nil || c.session.InitializeResult().ProtocolVersion != sessionless {
		c.disconnect()
		if ctx.Err() != nil {
			return "protocol: out of time"
		}
		time.Sleep(retryPause)
		transport := &mcp.StreamableClientTransport{Endpoint: c.replicas[0].Load().url, HTTPClient: &http.Client{Transport: c}, MaxRetries: -1}
		c.session, _ = mcp.NewClient(&mcp.Implementation{Name: c.name}, options).Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: sessionless})
	}
	text := gatewayClient{c.session, c.t}.call(ctx, params)
	if strings.HasPrefix(text, "protocol: ") {
		c.disconnect()
	}
	return text
}

func (c *fleetClient) disconnect() {
	if c.session != nil {
		c.session.Close()
		c.session = nil
	}
}

// fleetJob is a script that has yet to give its result, and its run if that is known.
type fleetJob struct{ name, run, lastAnswer string }

func (c *fleetClient) work(ctx context.Context) {
	defer c.disconnect()
	var open []*fleetJob
	for begun := 0; begun < scriptsEach || len(open) > 0; {
		if ctx.Err() != nil {
			c.t.Errorf("%s has begun %d scripts, and %d are open", c.name, begun, len(open))
			for _, job := range open {
				c.t.Log(*job)
			}
			return
		}
		if begun < scriptsEach {
			open = append(open, &fleetJob{name: fmt.Sprint(c.name, "_", begun)})
			begun++
		}
		open = slices.DeleteFunc(open, func(job *fleetJob) bool { return c.advance(ctx, job) })
		time.Sleep(retryPause)
	}
}

func (c *fleetClient) advance(ctx context.Context, job *fleetJob) (done bool) {
	params := resumption(job.run)
	if job.run == "" {
		params = execution(fmt.Sprintf(fleetScript, job.name))
	}
	text := c.call(ctx, params)
	job.lastAnswer = text
	switch {
	case runIn(text) != "":
		job.run = runIn(text)
	case strings.HasSuffix(text, "done "+job.name):
		return true
	case strings.Contains(text, "has no run"), strings.Contains(text, "script was not run"), strings.Contains(text, "safe to send it again"):
		job.run = ""
	case strings.HasPrefix(text, "protocol: ") && job.run == "":
		job.run = c.find(ctx, job.name)
	case !strings.HasPrefix(text, "protocol: "):
		c.t.Errorf("%s got no advice: %s", job.name, text)
		return true
	}
	return false
}

// find looks for the run of a script whose answer was lost.
func (c *fleetClient) find(ctx context.Context, name string) (run string) {
	line := regexp.MustCompile(`(?m)^(\w+) .* job ` + name + ` `)
	for ; ctx.Err() == nil; time.Sleep(retryPause) {
		list := c.call(ctx, resumption(""))
		if found := line.FindStringSubmatch(list); found != nil {
			return found[1]
		}
		if !strings.HasPrefix(list, "protocol: ") && !strings.HasPrefix(list, "error: ") && !strings.Contains(list, "cannot be read now") {
			break
		}
	}
	return ""
}
