package openapi

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/codemode/codemode/catalog/internal/remote"
	"github.com/codemode/codemode/internal/base/identifier"
	"github.com/codemode/codemode/internal/wire/plain"
)

// envelopeType returns what a signature shows of .raw, or "" if the document gives no
// reason to use it.
func (a *api) envelopeType(e entry) string {
	var names []string
	for _, declared := range e.node.Get("responses").Members() {
		status, _ := strconv.Atoi(declared.Key)
		if slices.Contains(redirectStatuses, status) || strings.EqualFold(declared.Key, "3XX") {
			names = append(names, "location")
		} else if !strings.HasPrefix(declared.Key, "2") && declared.Key != "default" {
			continue
		}
		response, _ := a.refs.Follow(&declared)
		for _, header := range response.Get("headers").Members() {
			if name := strings.ToLower(header.Key); isToken(name) && !isWithheld(name) {
				names = append(names, name)
			}
		}
	}
	if names == nil {
		return ""
	}
	slices.Sort(names)
	names = slices.Compact(names)
	const maxShown = 6
	shown := names[:min(len(names), maxShown)]
	for i, name := range shown {
		if !identifier.Valid(name) {
			shown[i] = strconv.Quote(name)
		}
	}
	if len(names) > maxShown {
		shown = append(shown, "…")
	}
	return "{data, status, headers: {" + strings.Join(shown, ", ") + "}}"
}

// isWithheld reports whether a response header, in lower case, is kept from scripts.
func isWithheld(name string) bool { return name == "set-cookie" || name == "set-cookie2" }

func envelope(response *http.Response, redact remote.Redactor) json.RawMessage {
	var headers []plain.Node
	for name, values := range response.Header {
		if name := strings.ToLower(name); !isWithheld(name) {
			headers = append(headers, plain.NewString(redact.Text(strings.Join(values, ", "))).Named(redact.Text(name)))
		}
	}
	slices.SortFunc(headers, func(a, b plain.Node) int { return strings.Compare(a.Key, b.Key) })
	status := plain.NewNumber(strconv.Itoa(response.StatusCode))
	return new(plain.NewObject(status.Named("status"), plain.NewObject(headers...).Named("headers"))).AppendJSON(nil)
}

// The parts of a Link header (RFC 8288).
var (
	linkPattern      = regexp.MustCompile(`<[^>]*>((?:"[^"]*"|[^,"<])*)`)
	linkParamPattern = regexp.MustCompile(`;\s*([\w*-]+)\s*=\s*(?:"([^"]*)"|([^;\s]*))`)
)

func linksToNextPage(header http.Header) bool {
	for _, link := range linkPattern.FindAllStringSubmatch(strings.Join(header.Values("Link"), ","), -1) {
		params := map[string]string{}
		for _, param := range linkParamPattern.FindAllStringSubmatch(strings.ToLower(link[1]), -1) {
			params[param[1]] = param[2] + param[3]
		}
		// Sentry links to a next page even at the end, and says there that it is empty.
		if slices.Contains(strings.Fields(params["rel"]), "next") && params["results"] != "false" {
			return true
		}
	}
	return false
}
