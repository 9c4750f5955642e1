package cli

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Into returns the function of a flag that parses its value into target.
func Into[T any](target *T, parse func(string) (T, error)) func(string) error {
	return func(text string) (err error) {
		*target, err = parse(text)
		return err
	}
}

// ParseCount reads a positive whole number, such as 16 or 1e9.
func ParseCount[N int | int64](text string) (N, error) {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || n < 1 || n != math.Trunc(n) {
		return 0, errors.New("want a positive whole number")
	}
	return N(min(n, 1<<62)), nil
}

// ParseDuration reads a positive duration.
func ParseDuration(text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return 0, errors.New("want a positive duration with its unit, such as 500ms, 30s or 5m")
	}
	return d, nil
}

// ParseText refuses an empty value, which is most often a shell variable that is not set.
func ParseText(text string) (string, error) {
	if text == "" {
		return "", errors.New("want a value")
	}
	return text, nil
}

// FormatDuration writes a duration for a person.
func FormatDuration(d time.Duration) string {
	switch {
	case d < 10*time.Millisecond:
		return strconv.FormatFloat(d.Seconds()*1000, 'f', 1, 64) + "ms"
	case d < time.Second:
		return d.Round(time.Millisecond).String()
	}
	return d.Round(100 * time.Millisecond).String()
}

// ShellWord quotes a text for a command that a person is to run.
func ShellWord(text string) string {
	if regexp.MustCompile(`^[\w./:\\-]+$`).MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
