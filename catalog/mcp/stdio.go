package mcp

import (
	"bufio"
	"context"
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// A stdioConn exchanges lines of JSON with a process. Unlike the SDK's, it survives
// a line that is no message, such as a banner, and one that is too large.
type stdioConn struct {
	process  *process
	tap      *tap
	lines    *bufio.Reader
	unread   []jsonrpc.Message
	outgoing chan outgoingLine
}

type outgoingLine struct {
	text []byte
	// written gets the number of bytes that the pipe took.
	written chan int
}

func newStdioConn(p *process, t *tap) *stdioConn {
	c := &stdioConn{process: p, tap: t, lines: bufio.NewReaderSize(p.stdout, 64<<10), outgoing: make(chan outgoingLine)}
	go c.writeLines()
	return c
}

func (c *stdioConn) Connect(context.Context) (sdk.Connection, error) { return c, nil }

func (c *stdioConn) SessionID() string { return "" }

// Close unblocks Read. It is the link that waits for the process to end.
func (c *stdioConn) Close() error {
	go c.process.stop()
	return nil
}

// Write hands the message to writeLines, so that a server that has stopped reading
// cannot hold up a cancelled call, nor a cancelled call leave half a line.
func (c *stdioConn) Write(ctx context.Context, message jsonrpc.Message) error {
	e := exchangeOf(ctx)
	text, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		e.noteUnsent()
		return err
	}
	line := outgoingLine{append(text, '\n'), make(chan int, 1)}
	select {
	case c.outgoing <- line:
	case <-c.process.exited:
		e.noteUnsent()
		return io.ErrClosedPipe
	case <-ctx.Done():
		e.noteUnsent()
		return ctx.Err()
	}
	select {
	case n := <-line.written:
		if n >= len(text) {
			return nil
		}
		e.noteUnsent()
		return io.ErrClosedPipe
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *stdioConn) writeLines() {
	for {
		select {
		case line := <-c.outgoing:
			n, err := c.process.stdin.Write(line.text)
			line.written <- n
			if err != nil {
				c.process.stop()
			}
		case <-c.process.exited:
			return
		}
	}
}

func (c *stdioConn) Read(context.Context) (jsonrpc.Message, error) {
	for len(c.unread) == 0 {
		line := frame{tap: c.tap}
		err := readLine(c.lines, line.add)
		if err == nil {
			c.unread = line.messages()
		} else if last := line.intact(); last != nil {
			return last, nil
		} else {
			return nil, err
		}
	}
	message := c.unread[0]
	c.unread[0], c.unread = nil, c.unread[1:]
	return message, nil
}

// readLine passes on a line of any length, with its end, in parts.
func readLine(lines *bufio.Reader, take func(part []byte)) error {
	for {
		part, err := lines.ReadSlice('\n')
		take(part)
		if err != bufio.ErrBufferFull {
			return err
		}
	}
}
