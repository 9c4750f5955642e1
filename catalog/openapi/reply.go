package openapi

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"mime"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fxamacker/cbor/v2"
	"golang.org/x/text/encoding/charmap"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog/internal/remote"
	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/internal/wire/plain"
)

// readReply turns the last response of an exchange into its result. If that is a redirect,
// unfollowed says why it is the last.
func (x *exchange) readReply(ctx context.Context, response *http.Response, unfollowed error) (boundary.Data, error) {
	raw := boundary.WantsEnvelope(ctx)
	if raw {
		boundary.AttachEnvelope(ctx, envelope(response, x.redact))
	}
	switch class := response.StatusCode / 100; {
	// A write that is sent elsewhere in the origin, such as to log in, must not pass for one that was made.
	case class == 3 && raw && (!x.writing || errors.Is(unfollowed, errOtherOrigin)):
		if x.writing {
			boundary.Warn(ctx, statusLine(response)+" does not say that the write was carried out, although the call counts as answered. Check before you rely on it.")
		}
		return boundary.Data{Bytes: []byte("null")}, nil
	case unfollowed != nil:
		return boundary.Data{}, x.statusFailure(response, fmt.Errorf(": %w", unfollowed))
	case class != 2:
		return boundary.Data{}, x.rejection(ctx, response)
	}
	data, err := x.readData(ctx, response)
	if err != nil {
		return boundary.Data{}, x.statusFailure(response, fmt.Errorf(", but %w", err))
	}
	if linksToNextPage(response.Header) {
		boundary.ReportNextPage(ctx)
	}
	return data, nil
}

// readBody returns the redacted body. It counts as JSON only if mayBeJSON.
func (x *exchange) readBody(ctx context.Context, response *http.Response, mayBeJSON bool) (body []byte, isJSON bool, err error) {
	body, err = remote.ReadAll(remote.Charged(ctx, response.Body), x.op.api.options.MaxReplyBytes)
	if err != nil {
		return nil, false, err
	}
	if unmarked := bytes.TrimPrefix(body, []byte("\ufeff")); mayBeJSON && json.Valid(unmarked) {
		return x.redact.JSON(unmarked), true, nil
	}
	if x.redact.Finds(body) {
		body = []byte(x.redact.Text(string(body)))
	}
	return body, false, nil
}

// readData gives JSON as data, text as a string, anything else as bytes, and no
// content as null.
func (x *exchange) readData(ctx context.Context, response *http.Response) (boundary.Data, error) {
	contentType, wantJSON := response.Header.Get("Content-Type"), x.op.replies.wantJSON
	saysJSON := kindOf(contentType) == jsonMedia
	body, isJSON, err := x.readBody(ctx, response, saysJSON || wantJSON)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return boundary.Data{}, errors.New("the connection was lost in the middle of the reply")
	case err != nil:
		return boundary.Data{}, err
	case isJSON:
	case (saysJSON || wantJSON) && len(bytes.TrimSpace(body)) == 0,
		len(body) == 0 && (kindOf(contentType) != textMedia || x.op.route.method == http.MethodHead):
		body = []byte("null")
	case saysJSON:
		return boundary.Data{}, fmt.Errorf("the reply is not the JSON that it claims to be%s", excerpt(body))
	case isText(contentType) && utf8.Valid(body):
		body = plain.AppendQuoted(nil, string(body))
	case isText(contentType) && isLatin1(contentType):
		text, _ := charmap.Windows1252.NewDecoder().String(string(body)) // every byte has a meaning
		body = plain.AppendQuoted(nil, x.redact.Text(text))
	default:
		body, err = cbor.Marshal(body)
		return boundary.Data{Format: boundary.CBOR, Bytes: body}, err
	}
	return boundary.Data{Bytes: body}, nil
}

// isText goes by the type, so that an operation does not give a string for one file
// and bytes for the next.
func isText(contentType string) bool {
	name := essence(contentType)
	family, _, _ := strings.Cut(name, "/")
	switch name {
	case "application/octet-stream", "application/pdf", "application/zip", "application/gzip", "application/x-tar":
		return false
	}
	return strings.HasSuffix(name, "+xml") || !slices.Contains([]string{"image", "audio", "video", "font"}, family)
}

// isLatin1 reports whether a type names the default of older servers, which browsers read as Windows-1252.
func isLatin1(contentType string) bool {
	_, parameters, _ := mime.ParseMediaType(contentType)
	return slices.Contains([]string{"iso-8859-1", "latin1", "windows-1252"}, strings.ToLower(parameters["charset"]))
}

// rejection is the failure for a status that is no success. That stands even if the body cannot be read.
func (x *exchange) rejection(ctx context.Context, response *http.Response) error {
	body, isJSON, _ := x.readBody(ctx, response, true)
	failure := x.statusFailure(response, errors.New(x.advice(response)+excerpt(body)))
	if isJSON {
		failure.Data = body
	} else if len(body) > 0 && utf8.Valid(body) {
		failure.Data = plain.AppendQuoted(nil, string(body))
	}
	return failure
}

// statusFailure has a message of the status and then the rest.
func (x *exchange) statusFailure(response *http.Response, rest error) *boundary.Failure {
	failure := x.failure(fmt.Errorf("%s%w", statusLine(response), rest))
	failure.Status, failure.RetryAfter = response.StatusCode, remote.RetryAfter(response.Header)
	return failure
}

func statusLine(response *http.Response) string {
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %s", response.StatusCode, http.StatusText(response.StatusCode)))
}

// advice adds to a failed status what helps to recover from it.
func (x *exchange) advice(response *http.Response) string {
	var notes []string
	if wait := remote.RetryAfter(response.Header); wait != nil {
		notes = append(notes, fmt.Sprintf("retry after %.0f s", math.Ceil(wait.Seconds())))
	}
	if x.retries > 0 {
		notes = append(notes, fmt.Sprintf("tried %d times", x.retries+1))
	}
	if response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden {
		notes = append(notes, x.credentialNote())
	}
	if notes == nil {
		return ""
	}
	return " (" + strings.Join(notes, "; ") + ")"
}

func (x *exchange) credentialNote() string {
	setting := x.op.api.options.CredentialSetting
	switch {
	case x.leftOrigin:
		return "this is from the origin that the API redirected to, which is sent no credential"
	case x.credentialed:
		return "a credential was sent, which the user sets with " + setting
	}
	return "no credential was sent: " + x.op.whyNoCredential + "; the user sets one with " + setting
}

func excerpt(body []byte) string {
	const maxBytes = 2000
	body = bytes.TrimSpace(body)
	switch {
	case len(body) == 0:
		return ""
	case len(body) > maxBytes:
		return fmt.Sprintf(": %s (%d more bytes)", strings.ToValidUTF8(clip.Shorten(string(body[:maxBytes+1]), maxBytes), ""), len(body)-maxBytes)
	}
	return ": " + string(bytes.ToValidUTF8(body, nil))
}
