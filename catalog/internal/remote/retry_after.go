package remote

import (
	"net/http"
	"strconv"
	"time"
)

// RetryAfter reads a Retry-After header, in seconds or as a date, or returns nil.
func RetryAfter(header http.Header) *time.Duration {
	const year = 365 * 24 * time.Hour // past which a Duration could overflow
	text := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && seconds >= 0 {
		return new(time.Duration(min(seconds, year.Seconds()) * float64(time.Second)))
	}
	date, err := http.ParseTime(text)
	if err != nil {
		return nil
	}
	now, err := http.ParseTime(header.Get("Date")) // the server's clock may differ from ours
	if err != nil {
		now = time.Now()
	}
	return new(min(max(date.Sub(now), 0), year))
}
