package boundary

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/codemode/codemode/internal/base/clip"
)

// Limits bound one run. A field left zero keeps the limit that is already in force.
type Limits struct {
	// Steps bounds work. A step takes at most about 10 ns, and the same script with
	// the same replies costs the same on any machine.
	Steps int64
	// Memory bounds the bytes that the script can still reach.
	Memory int
	// Timeout bounds the time of the run, not counting waits for approval.
	Timeout time.Duration
	// Calls bounds the number of tool calls. [NoCalls] allows none.
	Calls int
	// Concurrency is how many calls run at once. The rest wait their turn.
	Concurrency int
	// Output bounds the bytes of value, logs and messages that the model reads.
	Output int
}

// NoCalls, as [Limits.Calls], forbids every tool call.
const NoCalls = -1

// DefaultLimits returns the limits of a host that sets none.
func DefaultLimits() Limits {
	return Limits{Steps: 500_000_000, Memory: 128 << 20, Timeout: 5 * time.Minute, Calls: 1000, Concurrency: 16, Output: 40_000}
}

// Or returns l with its zero fields taken from fallback.
func (l Limits) Or(fallback Limits) Limits {
	return Limits{
		Steps:       cmp.Or(l.Steps, fallback.Steps),
		Memory:      cmp.Or(l.Memory, fallback.Memory),
		Timeout:     cmp.Or(l.Timeout, fallback.Timeout),
		Calls:       cmp.Or(l.Calls, fallback.Calls),
		Concurrency: cmp.Or(l.Concurrency, fallback.Concurrency),
		Output:      cmp.Or(l.Output, fallback.Output),
	}
}

// Validate reports a limit that is negative.
func (l Limits) Validate() error {
	if l.Steps < 0 || l.Memory < 0 || l.Timeout < 0 || l.Calls < NoCalls || l.Concurrency < 0 || l.Output < 0 {
		return fmt.Errorf("a limit is negative: %+v", l)
	}
	return nil
}

const (
	optionsMarker = "@options:"
	bytesPerToken = 4
)

// loweredBy applies a first line such as
//
//	// @options: {"max_output_tokens": 500, "timeout_ms": 2000}
func (l Limits) loweredBy(source string) (Limits, *Diagnostic) {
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
		d := &Diagnostic{Kind: ParseError, Message: "The @options line is not valid: " + clip.Shorten(err.Error(), maxAdvice)}
		d.Suggestions = []string{`Write it as // @options: {"max_output_tokens": 1000, "timeout_ms": 10000}`}
		return l, d.At(source, offset)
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
