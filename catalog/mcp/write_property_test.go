package mcp_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog/mcp"
)

// payScript retries as a careless script would. Its input is longer than a pipe holds, or not.
const payScript = `for (let i = 0; i < 3; i++) try { return await tools.s.write({ memo: "x".repeat(%d) }) } catch {}`

// checkRecord holds the statuses of a run against how often its write took effect.
func checkRecord(t *testing.T, where string, result *codemode.Result, effects int, seen *sync.Map) {
	t.Helper()
	counts := map[boundary.Status]int{}
	for _, call := range result.ToolCalls {
		counts[call.Status]++
		seen.Store(call.Status, true)
	}
	surely, perhaps := counts[boundary.StatusOK], counts[boundary.StatusUnknown]
	if effects > 1 || effects < surely || effects > surely+perhaps || len(result.ToolCalls) == 0 {
		t.Errorf("%s: %d effects, but the record has %v\n%s", where, effects, counts, result.Text())
	}
}

func wantStatuses(t *testing.T, seen *sync.Map, statuses ...boundary.Status) {
	for _, status := range statuses {
		if _, ok := seen.Load(status); !ok {
			t.Errorf("no write ended as %s, so the test misses its mark", status)
		}
	}
}

// serveFragile dies once, after so many bytes of a phase of its first write.
func serveFragile(effects, phase, bytesText string) {
	_, err := os.Stat(effects + ".died")
	doomed := err != nil
	count, _ := strconv.Atoi(bytesText)
	dieIn := func(now string, last func()) {
		if doomed && now == phase {
			appendLine(effects+".died", "")
			last()
			process, _ := os.FindProcess(os.Getpid())
			process.Kill()
			select {}
		}
	}
	for lines := bufio.NewReader(os.Stdin); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		var request scriptedRequest
		json.Unmarshal(line, &request)
		request.Params.Arguments.Say = resultOf(`{"content":[{"type":"text","text":"paid"}]}`)
		answer := request.answer() + "\n"
		if request.Method == "tools/call" {
			dieIn("work", func() {})
			appendLine(effects, "")
			dieIn("reply", func() { fmt.Print(answer[:min(count, len(answer))]) })
		}
		if request.ID != nil {
			fmt.Print(answer)
		}
		if request.Method == "tools/list" {
			dieIn("request", func() { io.CopyN(io.Discard, lines, int64(count)) })
		}
	}
}

func TestTheRecordIsTrueWhereverAChildIsKilled(t *testing.T) {
	random, seen := rand.New(rand.NewPCG(12, 15)), new(sync.Map)
	for i := range 36 {
		phase, count, memo := []string{"request", "work", "reply"}[i%3], random.IntN(100), []int{1, 500_000}[random.IntN(2)]
		if i < 6 {
			count = 100 * (i / 3) // none of the phase, and all of it
		}
		effects := filepath.Join(t.TempDir(), "effects")
		servers, _ := open(mcp.Options{}, child("fragile", effects, phase, fmt.Sprint(count)))
		result := runOn(t.Context(), servers, fmt.Sprintf(payScript, memo))
		servers.Close()
		checkRecord(t, fmt.Sprint(phase, " ", count, " ", memo), result, countLines(effects), seen)
	}
	wantStatuses(t, seen, boundary.StatusOK, boundary.StatusUnknown)
}

// A cutter is a listener whose connections fail after so many bytes, once it is armed by a write.
type cutter struct {
	net.Listener
	inReply bool
	left    atomic.Int64
	armed   atomic.Bool
	done    atomic.Bool
}

func (c *cutter) Accept() (net.Conn, error) {
	conn, err := c.Listener.Accept()
	return &cutConn{conn, c}, err
}

type cutConn struct {
	net.Conn
	*cutter
}

func (c *cutConn) Close() error { return c.Conn.Close() }

// allow says how much of some bytes may pass.
func (c *cutConn) allow(n int, inReply bool) (allowed int, cut bool) {
	if c.armed.Load() && inReply == c.inReply && !c.done.Load() {
		if left := c.left.Add(-int64(n)); left < 0 && !c.done.Swap(true) {
			return max(n+int(left), 0), true
		}
	}
	return n, false
}

func (c *cutConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if bytes.Contains(p[:n], []byte("tools/call")) {
		c.armed.Store(true)
	}
	n, cut := c.allow(n, false)
	if cut {
		c.Conn.Close()
	}
	return n, err
}

func (c *cutConn) Write(p []byte) (int, error) {
	if n, cut := c.allow(len(p), true); cut {
		c.Conn.Write(p[:n])
		c.Conn.Close()
		return n, net.ErrClosed
	}
	return c.Conn.Write(p)
}

func TestTheRecordIsTrueWhereverAConnectionIsCut(t *testing.T) {
	random, seen := rand.New(rand.NewPCG(12, 15)), new(sync.Map)
	for i := range 160 {
		var effects atomic.Int64
		server := sdk.NewServer(&sdk.Implementation{Name: "bank"}, nil)
		server.AddTool(&sdk.Tool{Name: "write", InputSchema: json.RawMessage(`{"type":"object"}`)}, func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			effects.Add(1)
			return text("paid"), nil
		})
		get := func(*http.Request) *sdk.Server { return server }
		kind := []string{"events", "json", "stateless", "sse"}[i%4]
		var handler http.Handler = sdk.NewStreamableHTTPHandler(get, &sdk.StreamableHTTPOptions{JSONResponse: kind == "json", Stateless: kind == "stateless"})
		if kind == "sse" {
			handler = sdk.NewSSEHandler(get, nil)
		}
		web := httptest.NewUnstartedServer(handler)
		listener, count := &cutter{Listener: web.Listener, inReply: i%8 < 4}, random.Int64N(450)
		listener.left.Store(count)
		web.Listener = listener
		web.Start()
		transport := new(http.Transport)
		servers, _ := open(mcp.Options{HTTPTransport: transport}, mcp.Server{Name: "s", URL: web.URL})
		where := fmt.Sprint(kind, " in the reply: ", listener.inReply, ", after ", count)
		if i%20 == 19 {
			where = kind + " gone"
			web.Listener.Close()
			web.CloseClientConnections()
			transport.CloseIdleConnections()
		}
		result := runOn(t.Context(), servers, fmt.Sprintf(payScript, 1))
		servers.Close()
		transport.CloseIdleConnections()
		web.Close()
		for session := range server.Sessions() {
			session.Close() // it waits for the tool
		}
		checkRecord(t, where, result, int(effects.Load()), seen)
	}
	wantStatuses(t, seen, boundary.StatusOK, boundary.StatusUnknown, boundary.StatusFailed)
}

func TestAWriteIsSentAgainOnlyAfterAnExpiredSessionAndWithAWarning(t *testing.T) {
	var current atomic.Value
	current.Store(streamable(nil))
	f := start(t, serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		current.Load().(http.Handler).ServeHTTP(w, r)
	})))
	current.Store(streamable(nil))
	contains(t, strings.Join(f.run(`return await tools.s.build()`).Warnings, ""), "404", "sent once more")
}
