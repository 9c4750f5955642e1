package mcp

import (
	"context"
	"io"
	"net/http"

	"github.com/codemode/codemode/catalog/internal/remote"
)

// send makes a request with the session's credentials. If the server turns the token
// down, and so has done nothing, it is made once more with a new one.
func (t *roundTripper) send(request *http.Request, e *exchange) (*http.Response, error) {
	tokens := t.link.session.tokens
	if tokens == nil {
		return t.sendWith(request, "", e)
	}
	token, err := tokens.current(request.Context())
	if err != nil {
		return nil, unsent(request, e, err)
	}
	response, err := t.sendWith(request, token, e)
	if err != nil || !challengeOf(response).wantsToken() {
		return response, err
	}
	fresh, err := tokens.replace(request.Context(), token, challengeOf(response))
	if err == nil && (fresh == "" || fresh == token) {
		return response, nil
	}
	response.Body.Close()
	if err != nil {
		return nil, unsent(request, e, err)
	}
	if request.GetBody != nil {
		request = request.Clone(request.Context())
		request.Body, _ = request.GetBody()
	}
	if e != nil && e.call != nil && request.Method == http.MethodPost {
		e.call.noteRepeat("its token had expired")
	}
	return t.sendWith(request, fresh, e)
}

// unsent notes that a request did not leave. A GET only asks for the rest of an earlier one's reply.
func unsent(request *http.Request, e *exchange, cause error) error {
	if request.Method == http.MethodPost {
		e.noteUnsent()
	}
	return cause
}

func (t *roundTripper) sendWith(request *http.Request, token string, e *exchange) (*http.Response, error) {
	s := t.link.session
	ctx, cancel := context.WithCancel(request.Context())
	unwatch := context.AfterFunc(t.link.wire, cancel)
	release := func() { unwatch(); cancel() }

	request = request.Clone(ctx)
	for _, headers := range []map[string]string{s.client.server.Headers, t.link.headers, s.identity.Load().Headers} {
		for name, value := range headers {
			request.Header.Set(name, value)
		}
	}
	if token != "" {
		s.secrets.addRecent(token)
		request.Header.Set("Authorization", "Bearer "+token)
	}
	var delivery remote.Delivery
	response, err := s.client.options.HTTPTransport.RoundTrip(delivery.Watch(request))
	if err != nil {
		release()
		if !delivery.PossiblySent() {
			return nil, unsent(request, e, err)
		}
		return nil, err
	}
	response.Request = request
	response.Body = releasingBody{response.Body, release}
	return response, nil
}

type releasingBody struct {
	io.ReadCloser
	release func()
}

func (b releasingBody) Close() error {
	defer b.release()
	return b.ReadCloser.Close()
}
