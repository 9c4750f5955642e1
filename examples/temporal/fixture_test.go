package main

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"go.temporal.io/sdk/client"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/internal/testkit/pgtest"
)

// workerArgument makes the test binary run as a worker.
const workerArgument = "worker"

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == workerArgument {
		log.Fatal(work(context.Background(), os.Args[2], os.Args[3], hangAt(os.Args[4:])))
	}
	m.Run()
}

// hangAt stops a call for good at each point, such as `before payments.total {}`, and says so on standard output.
func hangAt(points []string) codemode.Middleware {
	return func(ctx context.Context, call codemode.Call, next codemode.Next) (codemode.Reply, error) {
		pass := func(when string) {
			for _, point := range points {
				if strings.HasPrefix(fmt.Sprintf("%s %s %s", when, call.Tool.Path(), call.Input), point) {
					fmt.Println(point)
					select {}
				}
			}
		}
		pass("before")
		defer pass("after")
		return next(ctx)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually polls until try succeeds.
func eventually(t *testing.T, try func() error) {
	t.Helper()
	deadline := time.Now().Add(2 * time.Minute)
	for err := try(); err != nil; err = try() {
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// servers are a real Temporal server and a real Postgres, on loopback.
type servers struct {
	address  string
	temporal client.Client
	postgres *pgtest.Server
}

func startServers(t *testing.T) *servers {
	if _, err := exec.LookPath("temporal"); err != nil {
		t.Skip("Temporal's command, temporal, is not on PATH")
	}
	s := &servers{postgres: pgtest.Start(t)}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	s.address = listener.Addr().String()
	check(t, listener.Close())

	server := exec.CommandContext(t.Context(), "temporal", "server", "start-dev", "--headless", "--ip=127.0.0.1",
		"--port="+strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), "--log-level=error",
		"--dynamic-config-value=frontend.enableServerVersionCheck=false") // that would ask a host on the internet
	server.Stderr = t.Output()
	check(t, server.Start())
	t.Cleanup(func() { server.Wait() })
	eventually(t, func() (err error) {
		s.temporal, err = client.DialContext(t.Context(), client.Options{HostPort: s.address, Logger: slog.New(slog.DiscardHandler)})
		return err
	})
	t.Cleanup(s.temporal.Close)
	return s
}

// payments lists the effects that the scripts have had, as "payee=cents".
func (s *servers) payments(t *testing.T) (payments string) {
	s.query(t, &payments, `SELECT coalesce(string_agg(payee || '=' || cents, ' ' ORDER BY payee), '') FROM payments`)
	return payments
}

func (s *servers) query(t *testing.T, into any, sql string, args ...any) {
	t.Helper()
	db, err := pgx.Connect(t.Context(), s.postgres.URL)
	check(t, err)
	defer db.Close(t.Context())
	check(t, db.QueryRow(t.Context(), sql, args...).Scan(into))
}

type workerProcess struct {
	command *exec.Cmd
	// hung has a line for each call that has come to a point of [hangAt].
	hung *bufio.Scanner
}

func (s *servers) startWorker(t *testing.T, hangPoints ...string) *workerProcess {
	ctx, cancel := context.WithTimeout(t.Context(), 4*time.Minute)
	command := exec.CommandContext(ctx, os.Args[0], append([]string{workerArgument, s.address, s.postgres.URL}, hangPoints...)...)
	command.Stderr = t.Output()
	stdout, err := command.StdoutPipe()
	check(t, err)
	check(t, command.Start())
	t.Cleanup(func() {
		cancel()
		command.Wait()
	})
	return &workerProcess{command, bufio.NewScanner(stdout)}
}

// killWhenHung kills the worker, with no chance to clean up, once so many calls are hanging.
func (w *workerProcess) killWhenHung(t *testing.T, calls int) {
	t.Helper()
	for range calls {
		if !w.hung.Scan() {
			t.Fatal("the worker ended before its calls hung")
		}
	}
	check(t, w.command.Process.Kill())
}

// run is a client of one workflow.
type run struct {
	t        *testing.T
	temporal client.Client
	workflow client.WorkflowRun
}

func (s *servers) start(t *testing.T, script string) (r run) {
	r.t, r.temporal = t, s.temporal
	eventually(t, func() (err error) { // the server makes its namespace after it has begun to listen
		options := client.StartWorkflowOptions{TaskQueue: taskQueue, WorkflowExecutionTimeout: 4 * time.Minute}
		r.workflow, err = s.temporal.ExecuteWorkflow(t.Context(), options, RunScript, Request{Owner: "tenant-1", Script: script})
		return err
	})
	return r
}

// await gives the first status that is wanted.
func (r run) await(wanted func(Status) bool) (status Status) {
	r.t.Helper()
	eventually(r.t, func() error {
		value, err := r.temporal.QueryWorkflow(r.t.Context(), r.workflow.GetID(), "", statusQuery)
		if err != nil {
			return err
		}
		status = Status{}
		if err := value.Get(&status); err != nil || wanted(status) {
			return err
		}
		return fmt.Errorf("the status is still %+v", status)
	})
	return status
}

// pending waits for a call that has this need, and whose input has this text.
func (r run) pending(need codemode.Need, input string) (call codemode.PendingCall) {
	r.t.Helper()
	r.await(func(status Status) bool {
		for _, call = range status.Pending {
			if call.Needs == need && strings.Contains(string(call.Input), input) {
				return true
			}
		}
		return false
	})
	return call
}

func (r run) signal(answer Answer) {
	r.t.Helper()
	check(r.t, r.temporal.SignalWorkflow(r.t.Context(), r.workflow.GetID(), "", answerSignal, answer))
}

func (r run) expectResult(text string) {
	r.t.Helper()
	var status Status
	check(r.t, r.workflow.Get(r.t.Context(), &status))
	if !strings.HasPrefix(status.Text, text) {
		r.t.Errorf("the result is %q, want %q", status.Text, text)
	}
}
