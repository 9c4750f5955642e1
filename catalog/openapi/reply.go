package openapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fxamacker/cbor/v2"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog/internal/remote"
	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/internal/wire/plain"
)

// replies is what the document says that an operation gives on success.
type replies struct {
	accept   string
	wantJSON bool
	schema   *plain.Node // nil unless every success has one
}

func (a *api) readReplies(e entry) (replies, error) {
	var types []string
	var schemas []plain.Node
	complete := e.method != http.MethodHead
	for _, declared := range e.node.Get("responses").Members() {
		switch status := declared.Key; {
		case status == "204" || status == "205":
			schemas = append(schemas, plain.NewObject(plain.NewString("null").Named("type")))
		case status == "302" || status == "303": // they lead to something else
			complete = false
		case strings.HasPrefix(status, "2"):
			response, _ := a.refs.Follow(&declared)
			offered, schema := a.readResponse(response)
			types = append(types, offered...)
			if schema == nil {
				complete = false
			} else {
				schemas = append(schemas, *schema)
			}
		}
	}
	r, err := acceptable(types)
	if complete && len(schemas) == 1 {
		r.schema = &schemas[0]
	} else if complete && len(schemas) > 1 {
		r.schema = new(plain.NewObject(plain.NewArray(schemas...).Named("anyOf")))
	}
	return r, err
}

// readResponse returns the media types to ask for, which is JSON alone if that is on
// offer, and then also its schema.
func (a *api) readResponse(response *plain.Node) (types []string, schema *plain.Node) {
	var chosen *plain.Node
	for _, offer := range response.Get("content").Members() {
		types = append(types, offer.Key)
		if kindOf(offer.Key) == jsonMedia && chosen == nil || essence(offer.Key) == "application/json" {
			chosen = &offer
		}
	}
	if chosen == nil {
		return types, nil
	}
	node, _ := a.refs.Follow(chosen)
	return []string{concreteType(chosen.Key)}, node.Get("schema")
}

func acceptable(types []string) (replies, error) {
	slices.Sort(types)
	finite := slices.DeleteFunc(slices.Compact(slices.Clone(types)), func(t string) bool {
		return essence(t) == "text/event-stream" || checkVerbatim(inHeader, t) != nil
	})
	switch {
	case len(types) == 0:
		return replies{accept: "application/json, */*;q=0.5"}, nil
	case len(finite) == 0:
		return replies{}, errors.New("it replies with a stream of events, which is not supported")
	}
	wantJSON := !slices.ContainsFunc(finite, func(t string) bool { return kindOf(t) != jsonMedia })
	return replies{accept: strings.Join(finite, ", "), wantJSON: wantJSON}, nil
}

// readReply gives JSON as data, text as a string, anything else as bytes, and no
// content as null.
func (op *operation) readReply(response *http.Response, redact redactor) (boundary.Data, error) {
	body, err := remote.ReadAll(response.Body, op.api.options.MaxReplyBytes)
	status := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", response.StatusCode, http.StatusText(response.StatusCode)))
	if err != nil {
		return boundary.Data{}, fmt.Errorf("%s, but %w", status, err)
	}
	contentType := response.Header.Get("Content-Type")
	saysJSON := kindOf(contentType) == jsonMedia
	failed := response.StatusCode/100 != 2

	unmarked := bytes.TrimPrefix(body, []byte("\ufeff"))
	isJSON := (saysJSON || op.replies.wantJSON || failed) && json.Valid(unmarked)
	if isJSON {
		body = redact.json(unmarked)
	} else {
		body = []byte(redact.text(string(body)))
	}
	switch {
	case failed:
		return boundary.Data{}, errors.New(status + op.advice(response) + excerpt(body))
	case isJSON:
	case len(body) == 0 && (op.replies.wantJSON || kindOf(contentType) != textMedia || op.route.method == http.MethodHead):
		body = []byte("null")
	case saysJSON:
		return boundary.Data{}, fmt.Errorf("%s, but the reply is not the JSON that it claims to be%s", status, excerpt(body))
	case isText(contentType) && utf8.Valid(body):
		body = plain.AppendQuoted(nil, string(body))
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

// advice adds to a failed status what helps to recover from it.
func (op *operation) advice(response *http.Response) string {
	if wait := response.Header.Get("Retry-After"); wait != "" {
		return fmt.Sprintf(" (Retry-After: %.40s)", wait)
	}
	if response.StatusCode == http.StatusUnauthorized && op.unmet != nil {
		return fmt.Sprintf(" (the host has no credential for %s)", strings.Join(op.unmet, " or "))
	}
	return ""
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
