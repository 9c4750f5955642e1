package mcp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/codemode/codemode/catalog/internal/remote"
)

func (l *link) httpClient(kind Transport) *http.Client {
	origin, _ := remote.ParseURL(l.session.client.server.URL) // the server has been checked
	return &http.Client{Transport: &roundTripper{l, origin, kind == HTTP}}
}

// A roundTripper keeps requests within the server's origin, adds the credentials, and
// passes the answers through the tap.
type roundTripper struct {
	link   *link
	origin *url.URL
	// streamable is false for SSE, whose one stream carries the replies to all requests.
	streamable bool
}

func (t *roundTripper) RoundTrip(request *http.Request) (*http.Response, error) {
	e := exchangeOf(request.Context())
	if err := request.Context().Err(); err != nil {
		return nil, err
	}
	if !remote.SameOrigin(request.URL, t.origin) {
		e.noteUnsent()
		return nil, errors.New("the server points to another origin, which is not followed")
	}
	if t.streamable && request.Method == http.MethodGet && (e == nil || e.handshake) {
		return t.listen(request, e != nil)
	}
	if id, method, isCall := callIn(request); isCall && t.streamable && e != nil {
		t.link.tap.expect(e, id, method)
	} else if t.streamable && request.Method != http.MethodGet {
		return t.sendUnobserved(request, isCall)
	}
	response, err := t.send(request, e)
	switch {
	case err != nil:
		e.note(func(o *outcome) { o.lost = err })
		return nil, err
	case response.StatusCode == http.StatusTemporaryRedirect || response.StatusCode == http.StatusPermanentRedirect:
		// The client follows it if it stays within the origin, and otherwise it is the answer.
		if target, err := response.Location(); err == nil && remote.SameOrigin(target, t.origin) {
			return response, nil
		}
		return t.refuse(response, e)
	case request.Method == http.MethodGet && e != nil && e.call != nil && response.StatusCode >= 300:
		// This was to resume a reply, so it says nothing of what became of the request.
		e.giveUp(func(o *outcome) { o.lost = errors.New("the reply could not be resumed") })
		return response, nil
	case request.Method == http.MethodGet && response.StatusCode < 400 && response.StatusCode >= 300:
		return response, nil
	case response.StatusCode >= 300:
		return t.refuse(response, e)
	case !t.streamable:
		return t.filterEvents(response, nil), nil
	case isEventStream(response):
		return t.filterEvents(response, e), nil
	}
	return t.readReply(response, e)
}

// requestStart matches a request as the SDK writes it.
var requestStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\{"jsonrpc":"2\.0","id":(\d+),"method":"([^"]+)"`)
})

// callIn reads the start of a POST. The SDK's streamable connection cannot be wrapped
// to see its requests, as it has methods that are not exported.
func callIn(request *http.Request) (id jsonrpc.ID, method string, isCall bool) {
	if request.GetBody == nil {
		return id, "", false
	}
	body, _ := request.GetBody()
	head := make([]byte, 100)
	n, _ := io.ReadFull(body, head)
	match := requestStart().FindSubmatch(head[:n])
	if match == nil {
		return id, "", false
	}
	number, _ := strconv.ParseFloat(string(match[1]), 64)
	id, _ = jsonrpc.MakeID(number)
	return id, string(match[2]), true
}

// sendUnobserved sends a notification, an answer, a subscription or the end of the session.
func (t *roundTripper) sendUnobserved(request *http.Request, isCall bool) (*http.Response, error) {
	if request.Method == http.MethodDelete {
		const patience = time.Second // ending the session is a courtesy, which must not hold up the host's exit
		ctx, cancel := context.WithTimeout(request.Context(), patience)
		defer cancel()
		request = request.WithContext(ctx)
	}
	response, err := t.send(request, nil)
	if err != nil {
		return nil, err
	}
	if isCall && isEventStream(response) {
		// The SDK does not subscribe again, so a new link must. A server that ends it at once would only do so again.
		const kept = 10 * time.Second
		opened := time.Now()
		response.Body = releasingBody{response.Body, func() {
			if time.Since(opened) > kept {
				t.link.retire()
			}
		}}
		return t.filterEvents(response, nil), nil
	}
	response.Body.Close()
	if isCall || response.StatusCode >= 400 && exchangeOf(request.Context()) == nil {
		// For a status the SDK would close the connection, under the calls in flight.
		return nil, &refusal{status: response.StatusCode}
	}
	response.Body = http.NoBody
	return response, nil
}

// listen opens the stream on which an older server announces changes. It is optional, so trouble
// at the start or the end is put to the SDK as "not offered", which it neither waits on nor retries.
func (t *roundTripper) listen(request *http.Request, first bool) (*http.Response, error) {
	const patience = 3 * time.Second
	ctx, cancel := context.WithCancel(request.Context())
	overdue := time.AfterFunc(patience, cancel)
	response, err := t.send(request.WithContext(ctx), nil)
	overdue.Stop()
	if err == nil && (isEventStream(response) || response.StatusCode/100 == 3) {
		response.Body = releasingBody{response.Body, cancel}
		return t.filterEvents(response, nil), nil
	}
	defer cancel()
	if err == nil {
		response.Body.Close()
	} else if !first && t.link.wire.Err() == nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusMethodNotAllowed, Body: http.NoBody}, nil
}

func isEventStream(response *http.Response) bool {
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	return mediaType == "text/event-stream" && response.StatusCode == http.StatusOK
}

// refuse records an error status. Outside the handshake the SDK gets an error in its
// place, since for most statuses it would end the other calls too.
func (t *roundTripper) refuse(response *http.Response, e *exchange) (*http.Response, error) {
	const maxBody = 64 << 10
	defer response.Body.Close()
	r := &refusal{status: response.StatusCode, retryAfter: remote.RetryAfter(response.Header)}
	r.body, _ = io.ReadAll(io.LimitReader(response.Body, maxBody))
	if bytes.Contains(r.body, []byte(`"jsonrpc"`)) && replyKey(r.body) == "error" {
		r.rpc = errorIn(r.body)
		r.rpc.Message = t.link.session.secrets.redactor().Text(r.rpc.Message)
	}
	r.signIn = t.link.session.signInError(response, e)
	e.note(func(o *outcome) { o.refusal = r })
	if e != nil && r.signIn != nil && e.handshake {
		e.abort() // the SDK would go on to the older handshake, whose failure would hide this one
	}
	if e != nil && (!e.handshake || r.signIn != nil) {
		return nil, r
	}
	response.Body = io.NopCloser(bytes.NewReader(r.body))
	return response, nil
}

// readReply reads a body that should be the one reply to its request.
func (t *roundTripper) readReply(response *http.Response, e *exchange) (*http.Response, error) {
	defer response.Body.Close()
	body := frame{tap: t.link.tap, carrier: e}
	_, err := io.Copy(&body, response.Body)
	if err != nil && body.fault == nil && body.intact() == nil {
		e.note(func(o *outcome) { o.lost = err })
		return nil, err
	}
	wanted, _, _ := callIn(response.Request)
	for _, message := range body.messages() {
		if reply, ok := message.(*jsonrpc.Response); ok && idText(reply.ID) == idText(wanted) {
			passed, err := jsonrpc.EncodeMessage(t.link.tap.receive(reply, e))
			response.Header.Set("Content-Type", "application/json")
			response.Body = io.NopCloser(bytes.NewReader(passed))
			return response, err
		}
	}
	err = cmp.Or(body.fault, errUnreadable)
	e.note(func(o *outcome) { o.lost = err })
	return nil, err
}

// Write is add for [io.Copy], which it stops once the frame is abandoned.
func (f *frame) Write(part []byte) (int, error) {
	f.add(part)
	if f.isAbandoned() {
		return len(part), f.fault
	}
	return len(part), nil
}
