package gateway

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode"
)

// lastAnswersTimeout is how long requests have to be answered after the input has ended.
// That is how a client says goodbye, but also how a pipe from a file ends.
const lastAnswersTimeout = 2 * time.Second

// maxReadAhead is how much input is taken while a client does not read its answers.
const maxReadAhead = 32 << 20

// ServeStdio serves one client until it closes in, or until ctx is done and its
// scripts have ended.
func ServeStdio(ctx context.Context, config Config, in io.Reader, out io.Writer) error {
	input := polled(in)
	defer input.Close()
	g := newGateway(config, new(codemode.State))
	open, closing := context.WithCancel(context.Background())
	defer closing()
	g.server.AddReceivingMiddleware(listenDuring(open))
	session, err := g.server.Connect(context.WithoutCancel(ctx), &lines{in: bufio.NewReaderSize(input, maxMessageBytes), out: out}, nil)
	if err != nil {
		return err
	}
	defer func() {
		closing()
		session.Close()
	}()
	ended := make(chan error, 1)
	go func() {
		ended <- session.Wait()
		g.clients.cancelAll()
	}()
	if err := g.runUntil(ctx, ended); err != nil {
		return fmt.Errorf("the connection to the client failed: %w", err)
	}
	return nil
}

// listenDuring ends each subscription when open ends. Closing a session waits for them, and the
// SDK cancels only those whose handler has begun by then.
func listenDuring(open context.Context) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if method != "subscriptions/listen" {
				return next(ctx, method, request)
			}
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(open, cancel)()
			return next(ctx, method, request)
		}
	}
}

// lines is a stream of messages that answers a bad line itself, since the SDK would end
// the session over it.
type lines struct {
	in     *bufio.Reader
	unread []byte // of the last good line
	// readAhead is the memory of the requests since the client was last seen to read.
	readAhead int

	writing sync.Mutex
	out     io.Writer
}

func (l *lines) Connect(ctx context.Context) (mcp.Connection, error) {
	connection, err := (&mcp.IOTransport{Reader: l, Writer: l}).Connect(ctx)
	return &drainingConnection{Connection: connection, answered: make(chan struct{}, 1)}, err
}

func (l *lines) Read(buffer []byte) (int, error) {
	for len(l.unread) == 0 {
		line, err := l.in.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			l.refuse(jsonrpc.CodeInvalidRequest, fmt.Sprintf("a message may have at most %d bytes", maxMessageBytes))
			for errors.Is(err, bufio.ErrBufferFull) {
				_, err = l.in.ReadSlice('\n')
			}
		} else {
			line = bytes.Trim(line, "\uFEFF \t\r\n")
			if len(line) > 0 && l.accepts(line) {
				l.unread = append(bytes.Clone(line), '\n')
				l.throttle(len(line))
			}
		}
		if err != nil && len(l.unread) == 0 {
			return 0, err
		}
	}
	n := copy(buffer, l.unread)
	l.unread = l.unread[n:]
	return n, nil
}

// throttle waits now and then for the write in progress. The pool does not count the
// answers to requests that it refuses, so those must not pile up.
func (l *lines) throttle(messageBytes int) {
	l.readAhead += 16<<10 + messageBytes
	if l.readAhead > maxReadAhead {
		l.writing.Lock()
		l.readAhead = 0
		l.writing.Unlock()
	}
}

func (l *lines) accepts(line []byte) bool {
	if !json.Valid(line) {
		l.refuse(jsonrpc.CodeParseError, "the line is not JSON")
		return false
	}
	var batch []json.RawMessage
	if line[0] != '[' || json.Unmarshal(line, &batch) != nil || len(batch) == 0 {
		batch = []json.RawMessage{line}
	}
	for _, message := range batch {
		if _, err := jsonrpc.DecodeMessage(message); err != nil {
			l.refuse(jsonrpc.CodeInvalidRequest, "the line is not a JSON-RPC 2.0 message")
			return false
		}
	}
	return true
}

func (l *lines) refuse(code int, message string) {
	fmt.Fprintf(l, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, message)
}

func (l *lines) Write(message []byte) (int, error) {
	l.writing.Lock()
	defer l.writing.Unlock()
	return l.out.Write(message)
}

func (*lines) Close() error { return nil }

// drainingConnection holds back the end of the input, at which the SDK drops every request.
type drainingConnection struct {
	mcp.Connection
	unanswered atomic.Int64
	answered   chan struct{}
}

func (c *drainingConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		c.unanswered.Add(1)
	}
	if errors.Is(err, io.EOF) {
		c.awaitAnswers()
	}
	return message, err
}

func (c *drainingConnection) awaitAnswers() {
	for overdue := time.After(lastAnswersTimeout); c.unanswered.Load() > 0; {
		select {
		case <-c.answered:
		case <-overdue:
			return
		}
	}
}

func (c *drainingConnection) Write(ctx context.Context, message jsonrpc.Message) error {
	err := c.Connection.Write(ctx, message)
	if _, ok := message.(*jsonrpc.Response); ok {
		c.unanswered.Add(-1)
		select {
		case c.answered <- struct{}{}:
		default:
		}
	}
	return err
}
