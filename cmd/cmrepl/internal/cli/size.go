package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

var sizeUnits = map[string]float64{
	"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9,
	"k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30,
}

// ParseSize reads a positive number of bytes, such as 40000, 64MiB or 1.5GB.
func ParseSize(text string) (int, error) {
	digits := strings.TrimRightFunc(text, unicode.IsLetter)
	n, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	n *= sizeUnits[strings.ToLower(text[len(digits):])]
	if err != nil || !(n >= 1 && n < 1<<50) {
		return 0, errors.New("want a positive size, such as 40000, 512KiB or 64MiB")
	}
	return int(n), nil
}

// FormatSize writes a number of bytes for a person.
func FormatSize(bytes int) string {
	switch {
	case bytes >= 1e6:
		return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
	case bytes >= 1e4:
		return fmt.Sprintf("%.1f kB", float64(bytes)/1e3)
	}
	return Count(bytes, "byte")
}

// Count writes a number of things: "1 call", "2 calls".
func Count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprintf("%d %s", n, thing)
}
