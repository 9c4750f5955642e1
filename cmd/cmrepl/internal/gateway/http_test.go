package gateway

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/catalog"
)

// pipeListener hands out connections that are not TCP, and have no buffer.
type pipeListener struct {
	connections chan net.Conn
	closing     sync.Once
}

func (l *pipeListener) Accept() (net.Conn, error) {
	if connection, open := <-l.connections; open {
		return connection, nil
	}
	return nil, net.ErrClosed
}

func (l *pipeListener) Close() error {
	l.closing.Do(func() { close(l.connections) })
	return nil
}

func (*pipeListener) Addr() net.Addr { return &net.UnixAddr{Name: "pipe"} }

// send writes a request, and leaves its answer unread.
func (l *pipeListener) send(t *testing.T, session, body string) net.Conn {
	client, server := net.Pipe()
	t.Cleanup(func() { client.Close() })
	l.connections <- server
	request, _ := http.NewRequest("POST", "http://gateway/mcp", strings.NewReader(body))
	request.Header = http.Header{"Authorization": {"Bearer token"}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	if session != "" {
		request.Header.Set(sessionHeader, session)
	}
	if err := request.Write(client); err != nil {
		t.Fatal(err)
	}
	return client
}

func (l *pipeListener) ask(t *testing.T, session, body string) (*http.Response, string) {
	response, err := http.ReadResponse(bufio.NewReader(l.send(t, session, body)), nil)
	if err != nil {
		t.Fatal(err)
	}
	text, _ := io.ReadAll(response.Body)
	return response, string(text)
}

type noUpstream struct{}

func (noUpstream) AwaitServers(context.Context)      {}
func (noUpstream) ServersConnected() map[string]bool { return nil }
func (noUpstream) ToolsChanged() <-chan struct{}     { return nil }

func TestAClientThatDoesNotReadIsDropped(t *testing.T) {
	started, cancelled := make(chan struct{}), make(chan struct{})
	runtime, _ := codemode.New(codemode.Config{Tools: catalog.Func("hold", "", catalog.ReadOnly, func(ctx context.Context, _ struct{}) (int, error) {
		close(started)
		<-ctx.Done()
		close(cancelled)
		return 0, ctx.Err()
	})})
	listener, ended := &pipeListener{connections: make(chan net.Conn)}, make(chan error)
	ctx, stop := context.WithCancel(t.Context())
	go func() {
		ended <- ServeHTTP(ctx, Config{Runtime: runtime, Upstream: noUpstream{}, MaxRuns: 1, Logger: slog.New(slog.DiscardHandler)},
			HTTPConfig{Listener: listener, Token: "token", WriteTimeout: time.Second})
	}()
	execution := func(id int, code string) string {
		return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"execute","arguments":{"code":%q}}}`, id, code)
	}

	response, _ := listener.ask(t, "", `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"raw","version":"1"}}}`)
	session := response.Header.Get(sessionHeader)
	if _, text := listener.ask(t, session, execution(1, "6 * 7")); !strings.Contains(text, `"42"`) {
		t.Fatalf("over a pipe: %s", text)
	}
	go io.Copy(io.Discard, listener.send(t, session, execution(2, "await tools.hold()")))
	<-started
	listener.send(t, session, execution(3, `"never read"`))
	<-cancelled
	if _, text := listener.ask(t, session, execution(4, "6 * 7")); strings.Contains(text, `"42"`) {
		t.Error("the session goes on")
	}
	stop()
	if err := <-ended; err != nil {
		t.Error(err)
	}
}
