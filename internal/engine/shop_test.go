package engine_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
)

// request tells a tool of the shop how to behave.
type request struct {
	How string `json:"how,omitempty"`
	ID  int    `json:"id,omitempty"`
}

// shop is a lab whose tools end in each of the ways that a call can.
type shop struct {
	*lab
	mu      sync.Mutex
	effects int
}

func inShop(t *testing.T, name string, test func(*testing.T, *shop), more ...catalog.Member) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			s := &shop{lab: &lab{t: t}}
			counted, _ := catalog.ParseSchema([]byte(`{"type": "object", "properties": {"n": {"type": "integer"}}}`))
			tool := func(name string, effect boundary.Effect, options ...catalog.Option) catalog.Member {
				handler := func(ctx context.Context, input boundary.Data) (boundary.Data, error) {
					return s.serve(ctx, input, effect)
				}
				return catalog.Raw(catalog.Spec{Name: name, Effect: effect, Output: counted, Handler: handler}, options...)
			}
			s.Runtime = newRuntime(t, codemode.Config{Timers: true, Logger: slog.New(slog.NewTextHandler(&s.log, nil)), Tools: catalog.Join(
				catalog.Namespace("shop", "", tool("get", catalog.ReadOnly), tool("pay", catalog.Writes), tool("guarded", catalog.NeedsApproval),
					tool("put", catalog.Writes, catalog.Idempotent), tool("outside", catalog.Writes, catalog.AdvisoryOutput),
					tool("cheap", catalog.ReadOnly, catalog.Cheap)),
				catalog.Namespace("scripts", "", more...))})
			test(t, s)
			time.Sleep(time.Hour) // for the tools that ignore their context
		})
	})
}

func (s *shop) serve(ctx context.Context, input boundary.Data, effect boundary.Effect) (boundary.Data, error) {
	var r request
	if err := json.Unmarshal(input.Bytes, &r); err != nil {
		return boundary.Data{}, err
	}
	if effect != catalog.ReadOnly {
		s.mu.Lock()
		s.effects++
		s.mu.Unlock()
	}
	codemode.ReportCost(ctx, 1)
	reply, err := behave(ctx, r)
	return boundary.Data{Bytes: []byte(reply)}, err
}

func behave(ctx context.Context, r request) (string, error) {
	switch r.How {
	case "lost":
		return "", catalog.Unknownf("the connection was lost")
	case "cut":
		return "", fmt.Errorf("secret: %w", io.ErrUnexpectedEOF)
	case "panic":
		panic("secret")
	case "error":
		return "", errors.New("secret")
	case "busy":
		return "", &codemode.Failure{Message: "busy", Status: 429, RetryAfter: new(1500 * time.Millisecond), Data: []byte(`{"why":"load"}`)}
	case "stray":
		return `{"n":"one"}`, nil
	case "large":
		return `{"s":"` + strings.Repeat("x", r.ID<<20) + `"}`, nil
	case "defer":
		return "", catalog.Defer(map[string]int{"question": r.ID})
	case "page":
		time.Sleep(time.Duration(10-r.ID) * time.Millisecond)
		if r.ID < 3 {
			boundary.ReportNextPage(ctx)
		}
	case "envelope":
		if boundary.WantsEnvelope(ctx) {
			boundary.AttachEnvelope(ctx, []byte(`{"status":201}`))
		} else {
			boundary.Warn(ctx, "a picture is only in .raw")
		}
	case "stream":
		for range r.ID {
			if err := boundary.ChargeReply(ctx, 100<<10); err != nil {
				return "", err
			}
			time.Sleep(time.Millisecond)
		}
	default:
		return fmt.Sprintf(`{"n":%d}`, r.ID), takeTime(ctx, r.How)
	}
	return `{}`, nil
}

func takeTime(ctx context.Context, how string) error {
	switch how {
	case "hang":
		<-ctx.Done()
		return catalog.Failf("gave up: %v", ctx.Err())
	case "unsent":
		<-ctx.Done()
		return &codemode.Failure{Message: "no connection", NotSent: true}
	case "deaf":
		time.Sleep(time.Minute)
	case "progress":
		for i := range 5 {
			time.Sleep(900 * time.Millisecond)
			codemode.ReportProgress(ctx, codemode.Progress{Done: float64(i + 1), Total: 5})
		}
		time.Sleep(time.Millisecond)
	}
	return nil
}

func (s *shop) expectEffects(want int) {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.effects != want {
		s.t.Errorf("%d writes were made, want %d", s.effects, want)
	}
}

func expectUnmentioned(t *testing.T, result *codemode.Result, word string) {
	t.Helper()
	if strings.Contains(result.FullText(), word) {
		t.Errorf("%q is mentioned in\n%.1000s", word, result.Text())
	}
}
