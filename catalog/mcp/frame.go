package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	fastjson "github.com/segmentio/encoding/json"

	"github.com/codemode/codemode/catalog/internal/remote"
)

const (
	// endBytes is how much is kept of each end of a frame that is given up.
	endBytes = 256
	// damageGrace is how long a damaged reply on a shared stream waits for a sound one,
	// since it may be a line that a server logs before it answers.
	damageGrace = 250 * time.Millisecond
)

// A frame gathers the bytes of one line, event or body, which should be one message.
type frame struct {
	tap *tap
	// carrier is the exchange on whose own HTTP response it comes, or nil on a shared stream.
	carrier *exchange
	bytes   []byte
	// fault says why it was given up, after which only its two ends are kept.
	fault error
	size  int
}

func (f *frame) add(part []byte) {
	if len(part) > cap(f.bytes)-len(f.bytes) {
		f.bytes = slices.Grow(f.bytes, len(f.bytes)+len(part)) // append grows a large slice by only a quarter
	}
	f.bytes = append(f.bytes, part...)
	f.size += len(part)
	if f.fault == nil && len(f.bytes) > f.tap.limit {
		f.fault = remote.TooLargeError(f.tap.limit)
	}
	if f.fault == nil && len(f.bytes) >= shortReply {
		f.fault = f.payer().chargeOnWire(len(f.bytes), f.carrier == nil)
	}
	if f.fault != nil && len(f.bytes) > 2*endBytes {
		f.bytes = append(f.bytes[:endBytes:endBytes], f.bytes[len(f.bytes)-endBytes:]...)
	}
}

// isAbandoned reports whether to stop reading a frame that has a response of its own. That of
// a write is read on for a while after it is given up, since its end may say that the write failed.
func (f *frame) isAbandoned() bool {
	const maxSkipped = 256 << 20
	if f.fault == nil || f.carrier == nil {
		return false
	}
	return f.carrier.call == nil || !f.carrier.call.writes || f.size-f.tap.limit > maxSkipped
}

// payer finds the exchange that an unfinished frame answers. If that cannot be told yet,
// the frame is charged when it is whole.
func (f *frame) payer() *exchange {
	head := f.bytes[:endBytes]
	if f.carrier != nil {
		return f.carrier
	}
	if id := patterns().idFirst.FindSubmatch(head); id != nil {
		return f.tap.waiterFor(string(id[1])).exchange
	}
	if calls := f.tap.callsInFlight(); len(calls) == 1 && replyKey(head) == "result" {
		return calls[0]
	}
	return nil
}

var patterns = sync.OnceValue(func() (p struct{ start, idFirst, idLast, kind, isError *regexp.Regexp }) {
	const id, version = `"id"\s*:\s*"?(\d+)"?\s*`, `"jsonrpc"\s*:\s*"2\.0"\s*`
	p.start = regexp.MustCompile(`\{\s*"(?:jsonrpc|id|result|error|method)"\s*:`)
	p.idFirst = regexp.MustCompile(`^\s*\{\s*(?:` + version + `,\s*)?` + id + `,\s*(?:` + version + `,\s*)?"(?:result|error)"`)
	p.idLast = regexp.MustCompile(`,\s*` + id + `(?:,\s*` + version + `)?\}[^}]*$`)
	p.kind = regexp.MustCompile(`"(result|error|method)"\s*:\s*[^n\s]`) // not null
	p.isError = regexp.MustCompile(`"result"\s*:\s*\{\s*"isError"\s*:\s*true|"isError"\s*:\s*true[^{}\[\]]*\}[^{}\[\]]*\}\s*$`)
	return p
})

// replyKey returns the first of the keys that say what kind of message a text is.
func replyKey(text []byte) string {
	if key := patterns().kind.FindSubmatch(text[:min(len(text), endBytes)]); key != nil {
		return string(key[1])
	}
	return ""
}

// intact returns the message of a frame that holds just one, or nil. It is all that can be
// asked of a frame that was cut short, whose request is lost and not at fault.
func (f *frame) intact() jsonrpc.Message {
	// The SDK bounds the nesting, but stops at the end of the first value.
	message, err := jsonrpc.DecodeMessage(f.bytes)
	if f.fault != nil || err != nil || !fastjson.Valid(f.bytes) {
		return nil
	}
	return message
}

// messages returns what a whole frame holds. It reads past stray output around a message,
// and fails the request whose reply it cannot read.
func (f *frame) messages() (messages []jsonrpc.Message) {
	if f.fault != nil {
		f.blame(f.bytes, f.fault)
		return nil
	}
	if message := f.intact(); message != nil {
		return []jsonrpc.Message{message}
	}
	for rest := f.bytes; ; {
		start := patterns().start.FindIndex(rest)
		if start == nil {
			return messages
		}
		rest = rest[start[0]:]
		var object json.RawMessage
		if err := json.NewDecoder(bytes.NewReader(rest)).Decode(&object); err != nil {
			// Reading on would take data inside the damaged message for messages.
			f.blame(rest, fmt.Errorf("the reply is not valid JSON: %w", err))
			return messages
		}
		rest = rest[len(object):]
		message, err := jsonrpc.DecodeMessage(object)
		if err != nil {
			f.blame(object, errors.New("the reply is not a JSON-RPC message"))
		} else if !isEcho(message) {
			messages = append(messages, message)
		}
	}
}

// isEcho reports whether a message is one of our own requests, which the server has logged.
func isEcho(message jsonrpc.Message) bool {
	request, ok := message.(*jsonrpc.Request)
	fromServers := []string{methodElicit, "ping", "roots/list", "sampling/createMessage"}
	return ok && request.IsCall() && !slices.Contains(fromServers, request.Method)
}

// blame fails the request that a damaged text answers, if it is a reply at all.
func (f *frame) blame(text []byte, fault error) {
	if start := patterns().start.FindIndex(text); start != nil {
		text = text[start[0]:]
	}
	head, tail := text[:min(len(text), endBytes)], text[max(len(text)-endBytes, 0):]
	key := replyKey(head)
	isMessage := bytes.Contains(text, []byte(`"jsonrpc"`))
	if key == "" && isMessage && f.carrier == nil && !bytes.Contains(text, []byte(`"method"`)) {
		f.tap.noteOrphan() // it breaks off before it says what it is
	}
	if key != "result" && key != "error" {
		return
	}
	refused := &refusal{rpc: errorIn(text)}
	isError := patterns().isError.Match(head) || patterns().isError.Match(tail)
	record := func(o *outcome) {
		if key == "error" {
			o.refusal = refused
		} else {
			o.noteUnusable(isError, fault)
		}
	}
	id := patterns().idFirst.FindSubmatch(head)
	if id == nil && isMessage {
		id = patterns().idLast.FindSubmatch(tail)
	}
	switch {
	case f.carrier != nil:
		f.carrier.giveUp(record)
	case id != nil:
		w := f.tap.waiterFor(string(id[1]))
		time.AfterFunc(damageGrace, func() { w.giveUp(record) })
	case isMessage:
		f.tap.noteOrphan()
	}
}

// errorIn reads the error of a response that may have no id, be damaged, or have a form of its own.
func errorIn(text []byte) *jsonrpc.Error {
	const maxQuoted = 500
	var standard struct{ Error *jsonrpc.Error }
	if json.Unmarshal(text, &standard) == nil && standard.Error != nil {
		return standard.Error
	}
	var other struct{ Error json.RawMessage }
	if json.Unmarshal(text, &other) != nil || !isPresent(other.Error) || len(other.Error) > maxQuoted {
		return &jsonrpc.Error{Message: "the server answered with an error that cannot be read", Data: other.Error}
	}
	return &jsonrpc.Error{Message: "the server answered with the error " + string(other.Error), Data: other.Error}
}

// noteOrphan counts a reply that belongs to one of the requests now waiting, but not to say which.
func (t *tap) noteOrphan() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.waiting) > 0 {
		t.orphans++
		t.failOrphaned()
	}
}

// failOrphaned fails the requests that wait once there are no more of them than orphans. It needs t.mu.
func (t *tap) failOrphaned() {
	if t.orphans < len(t.waiting) {
		return
	}
	t.orphans = 0
	for _, w := range t.waiting {
		time.AfterFunc(damageGrace, func() {
			w.giveUp(func(o *outcome) { o.lost = errUnreadable })
		})
	}
}

var errUnreadable = errors.New("the server's answer is no reply that can be read")
