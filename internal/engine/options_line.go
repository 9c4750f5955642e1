package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/internal/engine/check"
	"github.com/codemode/codemode/internal/engine/output"
)

const (
	optionsMarker = "@options:"
	bytesPerToken = 4
)

// lowerLimits applies a first line such as
//
//	// @options: {"max_output_tokens": 500, "timeout_ms": 2000}
func lowerLimits(l boundary.Limits, source string) (boundary.Limits, *boundary.Diagnostic) {
	text, offset, found := optionsLine(source)
	if !found {
		return l, nil
	}
	var options struct {
		MaxOutputTokens *float64 `json:"max_output_tokens"`
		TimeoutMS       *float64 `json:"timeout_ms"`
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&options)
	if _, wrongType := errors.AsType[*json.UnmarshalTypeError](err); wrongType {
		err = errors.New("it takes an object in which max_output_tokens or timeout_ms is a number")
	} else if err == nil {
		err = errors.Join(lower(&l.Output, options.MaxOutputTokens, bytesPerToken), lower(&l.Timeout, options.TimeoutMS, time.Millisecond))
	}
	if err != nil {
		d := &boundary.Diagnostic{Kind: boundary.ParseError, Message: "The @options line is not valid: " + clip.Shorten(err.Error(), output.MaxAdvice)}
		d.Suggestions = []string{`Write it as // @options: {"max_output_tokens": 1000, "timeout_ms": 10000}`}
		return l, check.Locate(d, source, offset)
	}
	return l, nil
}

func lower[N int | time.Duration](limit *N, wanted *float64, unit N) error {
	switch {
	case wanted == nil:
	case *wanted < 1:
		return fmt.Errorf("%v is less than 1", *wanted)
	case *wanted*float64(unit) < float64(*limit):
		*limit = N(*wanted * float64(unit))
	}
	return nil
}

// optionsLine looks at the first line of code, which may follow a shebang or the
// opening of a Markdown fence.
func optionsLine(source string) (text string, offset int, found bool) {
	for line := range strings.Lines(source) {
		code := strings.Trim(line, "\uFEFF \t\r\n")
		if comment, ok := strings.CutPrefix(code, "//"); ok {
			text, found = strings.CutPrefix(strings.TrimSpace(comment), optionsMarker)
			return text, offset + strings.Index(line, "//"), found
		}
		if code != "" && !strings.HasPrefix(code, "```") && !strings.HasPrefix(code, "#!") {
			break
		}
		offset += len(line)
	}
	return "", 0, false
}
