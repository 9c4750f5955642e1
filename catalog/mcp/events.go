package mcp

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// An eventFilter passes a stream of server-sent events through the tap. What the SDK
// reads from it are whole events, with sound messages of a bounded size.
type eventFilter struct {
	io.Closer
	lines   *bufio.Reader
	tap     *tap
	carrier *exchange // nil on a stream that is not one request's own
	passed  bytes.Buffer
	err     error
}

// filterEvents leaves a response that is no event stream as it is.
func (t *roundTripper) filterEvents(response *http.Response, carrier *exchange) *http.Response {
	if isEventStream(response) {
		response.Body = &eventFilter{Closer: response.Body, lines: bufio.NewReader(response.Body), tap: t.link.tap, carrier: carrier}
	}
	return response
}

func (f *eventFilter) Read(p []byte) (int, error) {
	for f.passed.Len() == 0 && f.err == nil {
		f.err = f.nextEvent()
	}
	if f.passed.Len() == 0 {
		return 0, f.err
	}
	return f.passed.Read(p)
}

func (f *eventFilter) nextEvent() error {
	data, fields := frame{tap: f.tap, carrier: f.carrier}, map[string]string{}
	for {
		blank, err := f.readField(&data, fields)
		switch {
		case data.isAbandoned() || data.fault != nil && f.carrier != nil && (blank || err != nil):
			data.messages()
			f.carrier.giveUp(func(o *outcome) { o.lost = data.fault })
			return data.fault
		case err != nil:
			// The SDK accepts a last event that lacks only its blank line.
			if last := data.intact(); last != nil {
				f.pass(last)
			}
			return err
		case blank:
			f.passEvent(&data, fields)
			return nil
		}
	}
}

// readField reads one line, into data or into the other fields.
func (f *eventFilter) readField(data *frame, fields map[string]string) (blank bool, err error) {
	start, err := f.lines.ReadSlice('\n')
	start = bytes.TrimPrefix(start, []byte("\ufeff"))
	name, value, _ := bytes.Cut(start, []byte(":"))
	isData := string(name) == "data"
	switch string(name) {
	case "data":
		data.add(value)
	case "event", "id", "retry":
		fields[string(name)] = string(bytes.TrimSpace(value))
	}
	blank = err == nil && len(bytes.TrimSpace(start)) == 0
	for err == bufio.ErrBufferFull && !data.isAbandoned() {
		value, err = f.lines.ReadSlice('\n')
		if isData {
			data.add(value)
		}
	}
	return blank, err
}

func (f *eventFilter) passEvent(data *frame, fields map[string]string) {
	switch fields["event"] {
	case "endpoint":
		fmt.Fprintf(&f.passed, "event: endpoint\ndata: %s\n\n", bytes.Join(bytes.Fields(data.bytes), nil))
		return
	case "", "message":
		for _, message := range data.messages() {
			f.pass(message)
		}
	}
	for _, name := range []string{"id", "retry"} {
		if value := fields[name]; value != "" {
			fmt.Fprintf(&f.passed, "%s: %s\n\n", name, value)
		}
	}
}

func (f *eventFilter) pass(message jsonrpc.Message) {
	if message := f.tap.receive(message, f.carrier); message != nil {
		text, _ := jsonrpc.EncodeMessage(message) // it was decoded from JSON
		fmt.Fprintf(&f.passed, "data: %s\n\n", text)
	}
}
