// Package scripttest runs tests that are scripts, in the format that package conformance
// describes. It is not API.
package scripttest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/codemode/codemode"
)

var (
	casePattern   = regexp.MustCompile(`(?ms)^=== ([^\n]+)\n(.*?)\n--- ([^\n]+)$`)
	repeatPattern = regexp.MustCompile(`«(\d+)×(.*?)»`)
)

type expectation struct {
	Kind      string
	Value     json.RawMessage
	Logs      []string
	Truncated *bool
	Line      int
	Warnings  *int
	Mentions  []string
	Flags     []string
	Windows   bool
	// Seconds is for a runner that times cmrepl. Here the step limit stands in for it.
	Seconds float64
}

// RunFile runs each case in a file, under limits unless its flags set others.
func RunFile(t *testing.T, path string, limits codemode.Limits) {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	text := strings.ReplaceAll(string(content), "\r\n", "\n")
	cases := casePattern.FindAllStringSubmatch(text, -1)
	if headings := strings.Count("\n"+text, "\n=== "); headings != len(cases) || headings == 0 {
		t.Fatalf("the file has %d headings but %d whole cases", headings, len(cases))
	}
	for _, c := range cases {
		t.Run(c[1], func(t *testing.T) { runCase(t, c[2], c[3], limits) })
	}
}

func runCase(t *testing.T, source, wanted string, limits codemode.Limits) {
	var want expectation
	decoder := json.NewDecoder(strings.NewReader(wanted))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&want); err != nil {
		t.Fatalf("reading the expectation: %v", err)
	}
	source = repeatPattern.ReplaceAllStringFunc(source, func(match string) string {
		parts := repeatPattern.FindStringSubmatch(match)
		count, _ := strconv.Atoi(parts[1])
		return strings.Repeat(parts[2], count)
	})
	if want.Windows {
		source = "\uFEFF" + strings.ReplaceAll(source, "\n", "\r\n")
	}
	config, options := parseFlags(t, want.Flags, limits)
	rt, err := codemode.New(config)
	if err != nil {
		t.Fatal(err)
	}
	want.check(t, rt.Run(t.Context(), source, options...))
}

func parseFlags(t *testing.T, args []string, defaults codemode.Limits) (config codemode.Config, options []codemode.Option) {
	flags, limits := flag.NewFlagSet("case", flag.ContinueOnError), &config.Limits
	flags.BoolVar(&config.Timers, "timers", false, "")
	unchecked := flags.Bool("no-check", false, "")
	flags.Int64Var(&limits.Steps, "max-steps", 0, "")
	flags.DurationVar(&limits.Timeout, "timeout", time.Minute, "")
	flags.IntVar(&limits.Output, "max-output", 0, "")
	flags.Func("max-memory", "", func(size string) error {
		mebibytes, err := strconv.Atoi(strings.TrimSuffix(size, "MiB"))
		limits.Memory = mebibytes << 20
		return err
	})
	if err := flags.Parse(args); err != nil {
		t.Fatal(err)
	}
	*limits = limits.Or(defaults)
	if *unchecked {
		options = append(options, codemode.WithoutCheck())
	}
	return config, options
}

func (want expectation) check(t *testing.T, result *codemode.Result) {
	outcome, line := "ok", 0
	if d := result.Error; d != nil {
		outcome = string(d.Kind)
		if d.Location != nil {
			line = d.Location.Line
		}
	}
	if kinds := cmp.Or(want.Kind, "ok"); !slices.Contains(strings.Split(kinds, "|"), outcome) {
		t.Fatalf("want %s, got %s:\n%.2000s", kinds, outcome, result.Text())
	}
	if want.Value != nil && result.OK() && !slices.Equal(tokens(t, want.Value), tokens(t, result.Value.Bytes)) {
		t.Errorf("value:\nwant %s\n got %.2000s", want.Value, result.Value.Bytes)
	}
	if want.Logs != nil && !slices.Equal(want.Logs, result.Logs) {
		t.Errorf("logs:\nwant %q\n got %q", want.Logs, result.Logs)
	}
	if want.Line != 0 && want.Line != line {
		t.Errorf("want line %d, got:\n%s", want.Line, result.Text())
	}
	if want.Truncated != nil && *want.Truncated != result.Truncated {
		t.Errorf("truncated is %v", result.Truncated)
	}
	if result.Error != nil {
		result.Error.Excerpt = "" // a word echoed from the script does not count
	}
	encoded, err := result.MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	if want.Warnings != nil && len(result.Warnings) != *want.Warnings {
		t.Errorf("the warnings are %q, want %d", result.Warnings, *want.Warnings)
	}
	for _, word := range want.Mentions {
		if !bytes.Contains(encoded, []byte(word)) && !strings.Contains(result.Text(), word) {
			t.Errorf("%q is not mentioned in %.2000s", word, encoded)
		}
	}
}

// integer is the digits of a JSON integer, which a float64 could round.
type integer string

// tokens lets two JSON texts be compared whatever their spacing and escapes. No text stands for null.
func tokens(t *testing.T, text []byte) []json.Token {
	if len(text) == 0 {
		return []json.Token{nil}
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var list []json.Token
	for {
		token, err := decoder.Token()
		if err == io.EOF {
			return list
		} else if err != nil {
			t.Fatalf("%v in %.200s", err, text)
		}
		if number, ok := token.(json.Number); ok && strings.ContainsAny(string(number), ".eE") {
			token, _ = number.Float64()
		} else if ok {
			token = integer(number)
		}
		list = append(list, token)
	}
}
