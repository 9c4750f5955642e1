package openapi_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/openapi"
)

const writes = `
paths:
  /ping: {get: {}}
  /pay:
    post: {operationId: pay, requestBody: &body {content: {application/json: {}}}, responses: {200: {content: {application/json: {schema: {type: object}}}}}}
    patch: {operationId: keyed, requestBody: *body, parameters: [{name: Idempotency-Key, in: header}]}
    get: {operationId: unsafeGet}
    put: {operationId: put}
    delete: {operationId: remove}`

// outcome runs one call, and gives its status in the record and the kind of its error.
func outcome(t *testing.T, api catalog.Member, call string) string {
	t.Helper()
	result := run(t, api, "return await tools.api."+call+".then(() => 'data', (e) => e.kind)")
	return fmt.Sprint(result.ToolCalls[0].Status, " ", strings.Trim(string(result.Value.Bytes), `"`))
}

func TestWhatBecomesOfAWrite(t *testing.T) {
	seeOther := func(then http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				http.Redirect(w, r, "/result", http.StatusSeeOther)
			} else {
				then(w, r)
			}
		}
	}
	hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	for want, handlers := range map[string][]http.HandlerFunc{
		"ok data": {replying(202, "", ""), replying(202, "application/json", "\n"), replying(200, "application/json", "[]")},
		"ok InvalidToolOutput": {
			replying(200, "application/json", "{"), replying(200, "text/plain", strings.Repeat("x", 2000)),
			seeOther(replying(404, "", "")), seeOther(replying(502, "", "")), seeOther(hangUp),
			http.RedirectHandler(unused.BaseURL, http.StatusSeeOther).ServeHTTP,
		},
		"unknown OutcomeUnknown": {
			hangUp, replying(502, "", ""), replying(504, "", strings.Repeat("x", 2000)), http.RedirectHandler("/login", http.StatusFound).ServeHTTP,
		},
		"failed ToolFailure": {
			replying(422, "", strings.Repeat("x", 2000)), replying(500, "", ""), replying(503, "", ""),
			http.RedirectHandler("/moved", http.StatusMovedPermanently).ServeHTTP,
		},
	} {
		for i, handler := range handlers {
			if got := outcome(t, serve(t, writes, openapi.Options{MaxReplyBytes: 1000}, handler).api, "pay()"); got != want {
				t.Errorf("%s, case %d: got %s", want, i, got)
			}
		}
	}
	equal(t, outcome(t, serve(t, writes, openapi.Options{}, replying(502, "", "")).api, "get_ping()"), "failed ToolFailure")
}

func TestAnEmptyReplyNeedsNoWarning(t *testing.T) {
	equal(t, run(t, serve(t, writes, openapi.Options{}, replying(202, "", "")).api, "return [await tools.api.pay()]").Text(), "[null]")
}

func TestAReplyThatStraysArrivesWithAWarning(t *testing.T) {
	for _, unchecked := range []bool{false, true} {
		f := serve(t, writes, openapi.Options{UncheckedReplies: unchecked}, replying(200, "application/json", "[1]"))
		result := run(t, f.api, "return await tools.api.pay()")
		if string(result.Value.Bytes) != "[1]" || (len(result.Warnings) == 0) != unchecked {
			t.Errorf("unchecked %v: %s", unchecked, result.Text())
		}
	}
}

func TestAWriteThatWasNeverSentFails(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	untrusted := httptest.NewUnstartedServer(nil)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	for _, address := range []string{closed.URL, untrusted.URL} {
		equal(t, outcome(t, load(t, []byte("openapi: 3.1.0"+writes), openapi.Options{BaseURL: address}), "pay()"), "failed ToolFailure")
	}
}

func TestOnlyAnIdempotentWriteIsRepeatedAfterAnUnknownOutcome(t *testing.T) {
	for name, want := range map[string]int{"pay": 1, "keyed": 1, "put": 3, "remove": 3} {
		f := serve(t, writes, openapi.Options{}, replying(504, "", ""))
		run(t, f.api, "for (let i = 0; i < 3; i++) await tools.api."+name+"().catch(() => {})")
		if len(f.received) != want {
			t.Errorf("%s was sent %d times", name, len(f.received))
		}
	}
}

func TestAWriteThatTimesOut(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"OutcomeUnknown":    func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"InvalidToolOutput": func(w http.ResponseWriter, _ *http.Request) { w.(http.Flusher).Flush() },
		"ToolFailure": func(w http.ResponseWriter, _ *http.Request) { // while it waits to try again
			w.Header().Set("Retry-After", "20")
			w.WriteHeader(http.StatusTooManyRequests)
		},
	} {
		// In memory and on a fake clock, so that a busy machine cannot change what has been sent.
		synctest.Test(t, func(t *testing.T) {
			api := load(t, []byte("openapi: 3.1.0"+writes), openapi.Options{BaseURL: unused.BaseURL, HTTPTransport: inMemory(handler)})
			rt, err := codemode.New(codemode.Config{Tools: api, Limits: codemode.Limits{CallTimeout: time.Second}})
			if err != nil {
				t.Fatal(err)
			}
			equal(t, string(rt.Run(t.Context(), "return await tools.api.pay().catch((e) => e.kind)").Value.Bytes), `"`+want+`"`)
		})
	}
}

func TestAWriteOverHTTP2IsSentOnce(t *testing.T) {
	keys := make(chan string, 5)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/ping" {
			keys <- r.Proto + " " + r.Header.Get("Idempotency-Key")
			panic(http.ErrAbortHandler)
		}
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	api := load(t, []byte("openapi: 3.1.0"+writes), openapi.Options{BaseURL: server.URL, HTTPTransport: server.Client().Transport})
	run(t, api, "await tools.api.get_ping()")
	equal(t, outcome(t, api, `keyed({ "Idempotency-Key": "k" })`), "unknown OutcomeUnknown")
	equal(t, fmt.Sprint(<-keys, len(keys)), "HTTP/2.0 k0")
}

func TestAnEndlessReplyIsChargedAsItArrives(t *testing.T) {
	var sent atomic.Int64
	f := serve(t, writes, openapi.Options{MaxReplyBytes: 1 << 30}, func(w http.ResponseWriter, r *http.Request) {
		for chunk := make([]byte, 1<<16); r.Context().Err() == nil; sent.Add(1 << 16) {
			w.Write(chunk)
		}
	})
	rt, err := codemode.New(codemode.Config{Tools: f.api, Limits: codemode.Limits{Memory: 4 << 20}})
	if err != nil {
		t.Fatal(err)
	}
	result := rt.Run(t.Context(), "await tools.api.pay()")
	if result.Error == nil || result.ToolCalls[0].Status != "ok" || sent.Load() > 100<<20 {
		t.Errorf("after %d bytes, %v: %s", sent.Load(), result.ToolCalls, result.Text())
	}
}

// A cutServer serves /ping, and cuts the connection of its first write once so many bytes
// have passed: those of the request, and then those of the reply.
type cutServer struct {
	cutAt     int
	reset     bool // rather than close in good order
	reply     string
	accepting bool // whether the reply is a success

	attempts, applied atomic.Int32
	answered          atomic.Bool // the reply's head was sent whole
	finished          atomic.Bool // and its body
}

func (s *cutServer) serve(conn net.Conn) {
	defer conn.Close()
	for reader := bufio.NewReader(conn); ; {
		start, err := reader.Peek(len("GET /ping"))
		if err != nil {
			return
		}
		if !bytes.HasSuffix(start, []byte("/ping")) {
			s.serveWrite(conn, reader)
			return
		}
		http.ReadRequest(reader)
		io.WriteString(conn, "HTTP/1.1 204 No Content\r\n\r\n")
	}
}

func (s *cutServer) serveWrite(conn net.Conn, reader io.Reader) {
	s.attempts.Add(1)
	if s.reset {
		conn.(*net.TCPConn).SetLinger(0)
	}
	left := &io.LimitedReader{R: reader, N: int64(s.cutAt)}
	request, err := http.ReadRequest(bufio.NewReader(left))
	if err == nil {
		_, err = io.Copy(io.Discard, request.Body)
	}
	if err != nil {
		return
	}
	if s.accepting {
		s.applied.Add(1)
	}
	sent := s.reply[:min(int(left.N), len(s.reply))]
	s.answered.Store(strings.Contains(sent, "\r\n\r\n"))
	s.finished.Store(sent == s.reply)
	io.WriteString(conn, sent)
}

func TestTheRecordIsTrueWhereverAWriteIsCut(t *testing.T) {
	random := rand.New(rand.NewPCG(12, 16))
	var current atomic.Pointer[cutServer]
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go current.Load().serve(conn)
		}
	}()
	transport := &http.Transport{}
	api := load(t, []byte("openapi: 3.1.0"+writes), openapi.Options{BaseURL: "http://" + listener.Addr().String(), HTTPTransport: transport})
	api = catalog.WithEffect(api, catalog.Writes, "api.unsafeGet")

	seen := map[string]int{}
	for _, call := range []string{"pay({ body: { cents: 5 } })", "keyed({ body: 5 })", "keyed()", "unsafeGet()"} {
		for cutAt, finished := 0, false; !finished; cutAt++ {
			s := &cutServer{cutAt: cutAt, reset: random.IntN(3) == 0, accepting: random.IntN(4) > 0}
			s.reply = "HTTP/1.1 " + map[bool]string{true: "200 OK", false: "409 Conflict"}[s.accepting] +
				"\r\nContent-Type: application/json\r\nConnection: close\r\nContent-Length: 9\r\n\r\n" + `{"id":17}`
			current.Store(s)
			// It is on a connection that has been used before that net/http repeats a request.
			script := fmt.Sprintf(`if (%v) await tools.api.get_ping();
				const write = () => tools.api.%s;
				return await write().catch((e) => e.kind === "OutcomeUnknown" ? write() : null).catch(() => null)`, random.IntN(3) > 0, call)
			result := run(t, api, script)
			transport.CloseIdleConnections()

			first := slices.IndexFunc(result.ToolCalls, func(c boundary.CallRecord) bool { return c.Name != "api.get_ping" })
			status, applied := fmt.Sprint(result.ToolCalls[first].Status), s.applied.Load() > 0
			seen[status]++
			truthful := status == "unknown" && (s.reset || !s.answered.Load()) || status == "ok" && applied || status == "failed" && !applied
			if value := string(result.Value.Bytes); !truthful || s.attempts.Load() != 1 || value != "null" && value != `{"id":17}` {
				t.Fatalf("%s, cut at %d: %s after %d attempts, applied %v\n%s", call, cutAt, status, s.attempts.Load(), applied, result.Text())
			}
			finished = s.finished.Load()
		}
	}
	if seen["ok"] == 0 || seen["failed"] == 0 || seen["unknown"] == 0 {
		t.Errorf("outcomes: %v", seen)
	}
	t.Log(seen)
}
