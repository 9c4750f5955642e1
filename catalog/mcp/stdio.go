package mcp

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"regexp"
	"strconv"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/catalog/internal/remote"
)

// A stdioConn exchanges lines of JSON with a process. Unlike the SDK's, it survives
// a line that is no message, such as a banner, and one that is too large.
type stdioConn struct {
	process  *process
	lines    *bufio.Reader
	limit    int
	outgoing chan []byte
}

func newStdioConn(p *process, limit int) *stdioConn {
	c := &stdioConn{process: p, lines: bufio.NewReaderSize(p.stdout, 64<<10), limit: limit, outgoing: make(chan []byte)}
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
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	select {
	case c.outgoing <- append(line, '\n'):
		return nil
	case <-c.process.exited:
		return io.EOF
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *stdioConn) writeLines() {
	for {
		select {
		case line := <-c.outgoing:
			if _, err := c.process.stdin.Write(line); err != nil {
				c.process.stop()
			}
		case <-c.process.exited:
			return
		}
	}
}

func (c *stdioConn) Read(context.Context) (jsonrpc.Message, error) {
	for {
		line, cut, err := c.readLine()
		if cut && err == nil {
			return c.refuse(line)
		}
		if message, notMessage := jsonrpc.DecodeMessage(bytes.TrimPrefix(line, []byte("\ufeff"))); notMessage == nil && !cut {
			return message, nil
		}
		if err != nil {
			return nil, err
		}
	}
}

// readLine returns a line, or if it is over the limit, its two ends.
func (c *stdioConn) readLine() (line []byte, cut bool, err error) {
	const endBytes = 128
	for {
		part, err := c.lines.ReadSlice('\n')
		line = append(line, part...)
		cut = cut || len(line) > c.limit
		if cut && len(line) > 2*endBytes {
			line = append(line[:endBytes:endBytes], line[len(line)-endBytes:]...)
		}
		if err != bufio.ErrBufferFull {
			return line, cut, err
		}
	}
}

// outerID finds a message's id where it comes before or after the result.
var outerID = sync.OnceValue(func() *regexp.Regexp {
	const id, version = `"id"\s*:\s*(\d+)\s*`, `"jsonrpc"\s*:\s*"2\.0"\s*`
	return regexp.MustCompile(`^\s*\{\s*(?:` + version + `,\s*)?` + id + `,|,\s*` + id + `(?:,\s*` + version + `)?\}\s*$`)
})

// refuse fails the call that an oversized line answers or, when the line's ends do
// not say which that is, the connection.
func (c *stdioConn) refuse(ends []byte) (jsonrpc.Message, error) {
	tooLarge := remote.TooLargeError(c.limit)
	match := outerID().FindSubmatch(ends)
	if match == nil {
		return nil, tooLarge
	}
	number, _ := strconv.ParseFloat(string(match[1])+string(match[2]), 64)
	id, err := jsonrpc.MakeID(number)
	return &jsonrpc.Response{ID: id, Error: tooLarge}, err
}
