package engine_test

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
)

// lab is a runtime whose tools are awkward in the ways that real ones are.
type lab struct {
	*codemode.Runtime
	t   *testing.T
	log bytes.Buffer

	mu            sync.Mutex
	written       []string
	running, peak int
}

type pause struct {
	MS   int    `json:"ms,omitempty"`
	Text string `json:"text,omitempty"`
}

const pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="

type query struct {
	ID int `json:"id"`
}

type order struct {
	ID    int     `json:"id"`
	Total float64 `json:"total"`
}

func lookup(_ context.Context, q query) (order, error) {
	if q.ID > 3 {
		return order{}, catalog.Failf("there is no order %d", q.ID)
	}
	return order{q.ID, 10 * float64(q.ID)}, nil
}

func newRuntime(t testing.TB, config codemode.Config) *codemode.Runtime {
	t.Helper()
	rt, err := codemode.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return rt
}

func newLab(t *testing.T) *lab {
	l := &lab{t: t}
	raw := func(name string, format boundary.Format, handler boundary.Handler) catalog.Member {
		return catalog.Raw(catalog.Spec{Name: name, Effect: catalog.ReadOnly, Format: format, Handler: handler})
	}
	echo := func(_ context.Context, input boundary.Data) (boundary.Data, error) { return input, nil }
	var err error
	l.Runtime, err = codemode.New(codemode.Config{Timers: true, Logger: slog.New(slog.NewTextHandler(&l.log, nil)),
		Tools: catalog.Namespace("lab", "",
			raw("echo", boundary.JSON, echo),
			raw("echo-cbor", boundary.CBOR, echo),
			catalog.Func("get-order", "Look up an order", catalog.ReadOnly, lookup),
			catalog.Func("wait", "", catalog.ReadOnly, l.wait),
			catalog.Func("single", "", catalog.ReadOnly, l.wait, catalog.Sequential),
			catalog.Func("write", "", catalog.Writes, l.write),
			catalog.Func("guarded", "", catalog.NeedsApproval, l.write),
			raw("misbehave", boundary.JSON, misbehave))})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func (l *lab) wait(ctx context.Context, p pause) (int, error) {
	l.count(1)
	defer l.count(-1)
	boundary.ReportCost(ctx, 0.5)
	select {
	case <-time.After(time.Duration(p.MS) * time.Millisecond):
		return p.MS, nil
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

func (l *lab) count(change int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.running += change
	l.peak = max(l.peak, l.running)
}

func (l *lab) write(ctx context.Context, p pause) (string, error) {
	if _, err := l.wait(ctx, p); err != nil {
		return "", err
	}
	if p.Text == "refuse" {
		return "", catalog.Failf("the write was refused")
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.written = append(l.written, p.Text)
	return "done", nil
}

func misbehave(_ context.Context, input boundary.Data) (boundary.Data, error) {
	switch strings.Trim(string(input.Bytes), `"`) {
	case "panic":
		panic("secret")
	case "goexit":
		runtime.Goexit()
	case "garbage":
		return boundary.Data{Bytes: []byte("{nope")}, nil
	case "deep":
		return boundary.Data{Bytes: []byte(strings.Repeat("[", 300) + strings.Repeat("]", 300))}, nil
	case "huge":
		return boundary.Data{Bytes: []byte(`"` + strings.Repeat("x", 4<<20) + `"`)}, nil
	}
	return boundary.Data{}, errors.New("secret")
}

func (l *lab) run(script string, options ...codemode.Option) *codemode.Result {
	return l.Run(l.t.Context(), script, options...)
}

// outcome is a result in brief: its value or its kind, and then the statuses of its calls.
func outcome(result *codemode.Result) string {
	text := string(result.Value.Bytes)
	if result.Error != nil {
		text = string(result.Error.Kind)
	}
	for _, call := range result.ToolCalls {
		text += " " + string(call.Status)
	}
	return strings.TrimSpace(text)
}

// expect checks a result's outcome, and the words that the model reads.
func expect(t *testing.T, result *codemode.Result, want string, mentions ...string) {
	t.Helper()
	if got := outcome(result); got != want {
		t.Errorf("want %s, got %s\n%.1000s", want, got, result.Text())
	}
	for _, word := range mentions {
		if !strings.Contains(result.Text(), word) {
			t.Errorf("%q is not mentioned in\n%.1000s", word, result.Text())
		}
	}
}

func limits(l codemode.Limits) codemode.Option { return codemode.WithLimits(l) }
