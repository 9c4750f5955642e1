package openapi

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/codemode/codemode/internal/wire/plain"
)

// minSecretBytes spares ordinary data from a placeholder such as "x" or "test".
const minSecretBytes = 5

// A redactor takes a request's credentials out of its reply, since servers echo them
// in errors, links and debugging routes. The zero value changes nothing.
type redactor struct{ replacer *strings.Replacer }

func newRedactor(secrets []string) redactor {
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, secret := range secrets {
		if len(secret) >= minSecretBytes {
			pairs = append(pairs, secret, "[redacted]")
		}
	}
	if pairs == nil {
		return redactor{}
	}
	return redactor{strings.NewReplacer(pairs...)}
}

func (r redactor) text(s string) string {
	if r.replacer == nil {
		return s
	}
	return r.replacer.Replace(s)
}

// json redacts valid JSON string by string, because escapes can disguise a secret.
func (r redactor) json(data []byte) []byte {
	if r.replacer == nil {
		return data
	}
	out := make([]byte, 0, len(data))
	for start := 0; start < len(data); {
		end := start + 1
		if data[start] != '"' {
			out, start = append(out, data[start]), end
			continue
		}
		escaped := false
		for ; data[end] != '"'; end++ {
			if data[end] == '\\' {
				escaped, end = true, end+1
			}
		}
		literal, text := data[start:end+1], string(data[start+1:end])
		if escaped {
			json.Unmarshal(literal, &text)
		}
		if clean := r.text(text); clean != text {
			literal = plain.AppendQuoted(nil, clean)
		}
		out, start = append(out, literal...), end+1
	}
	return out
}
