package fuzz

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime/metrics"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/interp/value"
)

// small lets a runaway script end within milliseconds, and makes heap walks common. One
// call at a time fixes the order of the replies.
var small = codemode.Limits{Steps: 300_000, Memory: 256 << 10, Timeout: time.Minute, Calls: 20, Concurrency: 1, Output: 2000}

// lab is a runtime that checks what must hold of every run.
type lab struct {
	runtime *codemode.Runtime
	log     bytes.Buffer
}

type record struct {
	ID   int      `json:"id"`
	Tags []string `json:"tags,omitempty"`
}

func rawTool(name string, format boundary.Format, handler boundary.Handler) catalog.Member {
	return catalog.Raw(catalog.Spec{Name: name, Effect: catalog.ReadOnly, Format: format, Handler: handler})
}

// echo takes a time that no timer can have, so that a reply never ties with one.
func echo[T any](_ context.Context, input T) (T, error) {
	time.Sleep(time.Millisecond + time.Nanosecond)
	return input, nil
}

func newLab(t testing.TB, more ...catalog.Member) *lab {
	fail := func(ctx context.Context, input boundary.Data) (boundary.Data, error) {
		input, _ = echo(ctx, input)
		return input, catalog.Failf("refused")
	}
	l := new(lab)
	var err error
	l.runtime, err = codemode.New(codemode.Config{
		Limits: small, Timers: true, Logger: slog.New(slog.NewTextHandler(&l.log, nil)),
		Environment: codemode.Environment{Seed: func() uint64 { return 1 }},
		Tools: catalog.Namespace("lab", "", append(more,
			rawTool("json", boundary.JSON, echo), rawTool("cbor", boundary.CBOR, echo), rawTool("fail", boundary.JSON, fail),
			catalog.Func("typed", "Write a record", catalog.Writes, echo[record]))...),
	})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// run runs a script on a fake clock, which also fails the test if a goroutine is left blocked.
func (l *lab) run(t *testing.T, script string, options ...codemode.Option) (result *codemode.Result) {
	t.Helper()
	var err error
	synctest.Test(t, func(t *testing.T) {
		result, err = l.watch(l.runtime.Limits(options...), len(script), func() *codemode.Result { return l.runtime.Run(t.Context(), script, options...) })
	})
	if err != nil {
		t.Fatalf("%v\n%s\n%s", err, script, result.Text())
	}
	return result
}

// watch checks that a run meets no bug and keeps to its limits, and that Go allocates little
// more than the run paid for.
func (l *lab) watch(limits codemode.Limits, sourceBytes int, run func() *codemode.Result) (*codemode.Result, error) {
	const (
		bytesPerStep, bytesPerSourceByte = 64, 1024
		lazyTables                       = 8 << 20
		framing                          = 8 << 10 // an excerpt, a stack and the like, around what the output limit covers
	)
	l.log.Reset()
	before := allocatedBytes()
	result := run()
	allocated := allocatedBytes() - before
	time.Sleep(time.Second) // for the tools that were cancelled
	switch used := result.Usage; {
	case failedAs(result, boundary.InternalError) || l.log.Len() > 0:
		return result, errors.New(l.log.String())
	case used.Steps > limits.Steps || used.PeakMemory > limits.Memory || used.ToolCalls > limits.Calls,
		used.OutputBytes > limits.Output || len(result.Text()) > limits.Output+framing:
		return result, fmt.Errorf("%+v is beyond %+v", used, limits)
	case allocated > used.Steps*bytesPerStep+int64(sourceBytes)*bytesPerSourceByte+lazyTables:
		return result, fmt.Errorf("%d bytes were allocated in %d steps", allocated, used.Steps)
	}
	_, err := json.Marshal(result)
	return result, err
}

// runTwice also checks that two runs agree.
func (l *lab) runTwice(t *testing.T, script string, options ...codemode.Option) {
	t.Helper()
	first, second := l.run(t, script, options...), l.run(t, script, options...)
	if first.Text() != second.Text() || first.Usage != second.Usage {
		t.Fatalf("two runs differ\n%s\n%+v %s\n%+v %s", script, first.Usage, first.Text(), second.Usage, second.Text())
	}
}

func allocatedBytes() int64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

func failedAs(result *codemode.Result, kinds ...boundary.Kind) bool {
	return !result.OK() && slices.Contains(kinds, result.Error.Kind)
}

func ranOut(result *codemode.Result) bool {
	return failedAs(result, boundary.StepLimitExceeded, boundary.MemoryLimitExceeded)
}

type idleHost struct{ value.Host }

func (idleHost) Poll() error { return nil }

// metered runs a part of the interpreter by itself, until it is done or out of budget.
func metered(t *testing.T, part func(r *value.Run)) {
	r := value.NewRun(&value.Realm{}, idleHost{}, value.Limits{Steps: 500_000, Memory: 4 << 20})
	if err := r.Protect(func() { part(r) }); err != nil && !errors.Is(err, value.ErrSteps) && !errors.Is(err, value.ErrMemory) {
		t.Fatal(err)
	}
}
