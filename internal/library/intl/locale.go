package intl

import (
	"fmt"
	"strings"
)

// DefaultLocale is the locale of a script that names none.
const DefaultLocale = "en-US"

// Service is a use of locales. Its text tells how to do without another locale.
type Service string

// The uses of locales.
const (
	Numbers Service = `for other separators, rearrange the pieces from formatToParts()`
	Dates   Service = `for YYYY-MM-DD use toISOString().slice(0, 10); for another order, or with a timeZone, ` +
		`rearrange the pieces from new Intl.DateTimeFormat("en-US", options).formatToParts(date)`
	Text Service = `pass options such as { numeric: true } as the next argument`
)

// Supported returns the canonical form of a language tag that means American English.
func Supported(tag string) (locale string, ok bool) {
	for _, locale := range [...]string{DefaultLocale, "en"} {
		if strings.EqualFold(tag, locale) {
			return locale, true
		}
	}
	return "", false
}

// Locale returns the locale that a language tag selects.
func (s Service) Locale(tag string) (string, error) {
	if locale, ok := Supported(tag); ok {
		return locale, nil
	}
	// Scripts often pass "default": it names no language, so JavaScript falls back.
	if tag == "default" || tag == "und" {
		return DefaultLocale, nil
	}
	return "", &Error{Message: fmt.Sprintf(`Locale %.40q is not supported: only "en-US" is. Use "en-US" or undefined; %s`, tag, s)}
}
