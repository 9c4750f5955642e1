package remote

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/codemode/codemode/internal/wire/plain"
)

const (
	redacted = "[redacted]"
	// minSecretBytes spares ordinary data from a placeholder such as "x" or "test".
	minSecretBytes = 5
	// minDigitsInNumber spares the ids and timestamps that contain a shorter secret by chance.
	minDigitsInNumber = 8
)

var jsonEscapes = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`, "\b", `\b`, "\f", `\f`)

// A Redactor takes a request's credentials out of its reply, since servers echo them
// in errors, links and debugging routes. The zero value changes nothing.
type Redactor struct {
	secrets []string // the longest first
	// values are those of the secrets that a server could read as numbers.
	values []float64
}

// NewRedactor returns a redactor for the secrets, which also knows them escaped for a URL or for JSON.
func NewRedactor(secrets []string) (r Redactor) {
	for _, secret := range secrets {
		if len(secret) < minSecretBytes {
			continue
		}
		escaped, inQuery := jsonEscapes.Replace(secret), url.QueryEscape(secret)
		for _, form := range []string{secret, inQuery, strings.ReplaceAll(inQuery, "+", "%20"), escaped, strings.ReplaceAll(escaped, "/", `\/`)} {
			if !slices.Contains(r.secrets, form) {
				r.secrets = append(r.secrets, form)
			}
		}
		if value, err := strconv.ParseFloat(secret, 64); err == nil && len(strings.TrimLeft(secret, "0")) >= minSecretBytes {
			r.values = append(r.values, math.Abs(value))
		}
	}
	slices.SortFunc(r.secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return r
}

// Text redacts plain text.
func (r Redactor) Text(s string) string {
	for _, secret := range r.secrets {
		s = strings.ReplaceAll(s, secret, redacted)
	}
	return s
}

// Finds reports whether data holds a secret as it was sent.
func (r Redactor) Finds(data []byte) bool {
	return slices.ContainsFunc(r.secrets, func(secret string) bool { return bytes.Contains(data, []byte(secret)) })
}

// JSON redacts valid JSON token by token, because escapes and exponents can disguise a secret.
func (r Redactor) JSON(data []byte) []byte {
	if r.secrets == nil {
		return data
	}
	undisguised := r.Finds(data)
	var out []byte
	copied := 0
	for start, end := 0, 0; start < len(data); start = end {
		var clean string
		switch c := data[start]; {
		case c == '"':
			end = stringEnd(data, start)
			if literal := data[start:end]; undisguised || hasOptionalEscape(literal) {
				clean = r.cleanString(literal)
			}
		case r.values != nil && (c == '-' || '0' <= c && c <= '9'):
			end = len(data) - len(bytes.TrimLeft(data[start:], "0123456789+-.eE"))
			if r.isSecretNumber(string(data[start:end])) {
				clean = redacted
			}
		default:
			end = start + 1
		}
		if clean != "" {
			out, copied = plain.AppendQuoted(append(out, data[copied:start]...), clean), end
		}
	}
	if out == nil {
		return data
	}
	return append(out, data[copied:]...)
}

// hasOptionalEscape finds the escapes that encoders differ on. The others are among a secret's forms.
func hasOptionalEscape(literal []byte) bool {
	return bytes.Contains(literal, []byte(`\u`)) || bytes.Contains(literal, []byte(`\/`))
}

func stringEnd(data []byte, start int) int {
	end := start + 1
	for ; data[end] != '"'; end++ {
		if data[end] == '\\' {
			end++
		}
	}
	return end + 1
}

// cleanString returns the redacted text of a string literal, or "" if it holds no secret.
func (r Redactor) cleanString(literal []byte) string {
	var text string
	json.Unmarshal(literal, &text) // it is valid
	if clean := r.Text(text); clean != text {
		return clean
	}
	return ""
}

func (r Redactor) isSecretNumber(literal string) bool {
	value, _ := strconv.ParseFloat(literal, 64)
	return slices.Contains(r.values, math.Abs(value)) || slices.ContainsFunc(r.secrets, func(secret string) bool {
		return len(secret) >= minDigitsInNumber && strings.Contains(literal, secret)
	})
}
