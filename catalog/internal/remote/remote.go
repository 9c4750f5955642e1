// Package remote holds the rules that the adapters share for talking to HTTP
// servers. It is not API.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/codemode/codemode/boundary"
)

// DefaultMaxReplyBytes caps a reply unless the host says otherwise.
const DefaultMaxReplyBytes = 32 << 20

// TooLargeError reports a reply that is over its limit in bytes.
type TooLargeError int

func (limit TooLargeError) Error() string {
	return fmt.Sprintf("the reply is larger than the limit of %d bytes; ask for less at a time", int(limit))
}

// ReadAll reads to the end, or until it must return a [TooLargeError].
func ReadAll(r io.Reader, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if len(data) > limit {
		return data, TooLargeError(limit)
	}
	return data, err
}

// Charged returns a reader that counts what it reads as the memory of the run whose
// tool call ctx belongs to, and fails with the run's error when there is no room.
func Charged(ctx context.Context, r io.Reader) io.Reader { return chargedReader{ctx, r} }

type chargedReader struct {
	ctx    context.Context
	source io.Reader
}

func (r chargedReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	return n, cmp.Or(boundary.ChargeReply(r.ctx, n), err)
}

// ParseURL reads an absolute HTTP address. Its error does not repeat the address,
// which may hold a secret.
func ParseURL(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, errors.New("not an absolute http or https URL")
	}
	return u, nil
}

// SameOrigin reports whether two URLs have the same scheme, host and port.
func SameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) && port(a) == port(b)
}

func port(u *url.URL) string {
	if u.Scheme == "https" {
		return cmp.Or(u.Port(), "443")
	}
	return cmp.Or(u.Port(), "80")
}

// WithoutURL returns the cause of a failed request without the address that
// net/http puts in front of it.
func WithoutURL(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}
