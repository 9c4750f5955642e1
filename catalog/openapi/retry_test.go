package openapi_test

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/openapi"
)

// A busyAPI answers in memory, so that a test can use a fake clock. It gives each of its
// replies in turn, as "status" or "status Retry-After", and then 200.
type busyAPI struct {
	mu      sync.Mutex
	replies []string
	start   time.Time
	asked   []time.Duration
	tools   catalog.View
}

func newBusyAPI(t *testing.T, replies ...string) *busyAPI {
	b := &busyAPI{replies: replies, start: time.Now()}
	api := load(t, []byte("openapi: 3.1.0\npaths: {/: {get: {}, post: {}, put: {operationId: search}}}"),
		openapi.Options{BaseURL: unused.BaseURL, HTTPTransport: inMemory(b.answer)})
	b.tools = snapshot(t, catalog.WithEffect(api, catalog.ReadOnly, "api.search"))
	return b
}

func (b *busyAPI) answer(w http.ResponseWriter, _ *http.Request) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.asked) < len(b.replies) {
		status, wait, _ := strings.Cut(b.replies[len(b.asked)], " ")
		w.Header().Set("Retry-After", wait)
		code, _ := strconv.Atoi(status)
		w.WriteHeader(code)
	}
	b.asked = append(b.asked, time.Since(b.start))
}

func (b *busyAPI) call(ctx context.Context, name string) error {
	_, err := b.tools.Find("api."+name).Call(ctx, boundary.Data{Bytes: []byte("{}")})
	return err
}

func TestABusyAPIIsWaitedFor(t *testing.T) {
	for _, c := range [][3]string{
		{"get", "429 2;503 0.5", "[0s 2s 2.5s] <nil>"},
		{"get", "429 Sat, 01 Jan 2000 00:00:07 GMT", "[0s 7s] <nil>"}, // the fake clock starts at midnight
		{"get", "429 1;429 1;429 1;429 1", "[0s 1s 2s 3s] HTTP 429 Too Many Requests (retry after 1 s; tried 4 times)"},
		{"get", "429 20;429 20", "[0s 20s] HTTP 429 Too Many Requests (retry after 20 s; tried 2 times)"},
		{"get", "503 31", "[0s] HTTP 503 Service Unavailable (retry after 31 s)"},
		{"get", "429 1e30", "[0s] HTTP 429 Too Many Requests (retry after 31536000 s)"},
		{"get", "500 1", "[0s] HTTP 500 Internal Server Error (retry after 1 s)"},
		{"post", "429 1", "[0s 1s] <nil>"},
		{"post", "503 1", "[0s] HTTP 503 Service Unavailable (retry after 1 s)"},
		{"search", "503 1", "[0s 1s] <nil>"},
	} {
		synctest.Test(t, func(t *testing.T) {
			api := newBusyAPI(t, strings.Split(c[1], ";")...)
			err := api.call(t.Context(), c[0])
			equal(t, fmt.Sprint(api.asked, err), c[2])
		})
	}
}

func TestWithoutRetryAfterTheWaitsGrow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := newBusyAPI(t, "503", "429 soon", "503 -1")
		if err := api.call(t.Context(), "get"); err != nil {
			t.Fatal(err)
		}
		for i, most := range []time.Duration{time.Second / 2, time.Second, 2 * time.Second} {
			if wait := api.asked[i+1] - api.asked[i]; wait < most/2 || wait > most {
				t.Errorf("asked at %v", api.asked)
			}
		}
	})
}

func TestOtherCallsWaitToo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := newBusyAPI(t, "429 5")
		var calls sync.WaitGroup
		calls.Go(func() { api.call(t.Context(), "get") })
		time.Sleep(time.Second)
		calls.Go(func() { api.call(t.Context(), "post") })

		impatient, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if failure := failureOf(t, api.call(impatient, "post")); failure.Kind != boundary.ToolFailure {
			t.Errorf("a write that was never sent is %s", failure.Kind)
		}
		calls.Wait()
		equal(t, fmt.Sprint(api.asked), "[0s 5s 5s]")
	})
}

func TestAWaitPastTheDeadlineGoesToTheScript(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		failure := failureOf(t, newBusyAPI(t, "429 2").call(ctx, "get"))
		equal(t, fmt.Sprint(failure.Status, *failure.RetryAfter, ctx.Err()), "429 2s <nil>")
	})
}

func TestAWaitPastATimeoutGoesToTheScript(t *testing.T) {
	f := serve(t, anyReply, openapi.Options{}, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "25")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	for _, limits := range []codemode.Limits{{Timeout: 20 * time.Second}, {CallTimeout: 20 * time.Second}} {
		rt, _ := codemode.New(codemode.Config{Tools: f.api, Limits: limits})
		equal(t, rt.Run(t.Context(), "return await tools.api.get().catch((e) => [e.status, e.retryAfter])").Text(), "[429,25]")
	}
}
