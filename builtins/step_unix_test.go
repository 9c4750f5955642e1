//go:build unix

package builtins

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/codemode/codemode/interp/value"
)

// BenchmarkStep loops over each built-in, and reports the time of a step in the slowest.
func BenchmarkStep(b *testing.B) {
	defer debug.SetGCPercent(debug.SetGCPercent(400)) // as in cmrepl
	type timing struct {
		name        string
		nanoseconds float64
	}
	var timings []timing
	for b.Loop() {
		timings = nil
		for _, u := range append(scalingUses(b), fixedUses()...) {
			timings = append(timings, timing{u.name, u.timeStep(b)})
		}
	}
	slices.SortFunc(timings, func(x, y timing) int { return cmp.Compare(y.nanoseconds, x.nanoseconds) })
	for _, slow := range timings[:9] {
		b.Logf("%5.1f ns %s", slow.nanoseconds, slow.name)
	}
	b.ReportMetric(timings[0].nanoseconds, "worst-ns/step")
	b.ReportMetric(timings[len(timings)/2].nanoseconds, "median-ns/step")
}

func (u use) timeStep(b *testing.B) float64 {
	limits := value.Limits{Steps: 2_000_000, Memory: 64 << 20}
	var start time.Duration
	err := runMarked(b, fmt.Sprintf("%s; mark(); for (;;) (%s);", u.preamble(smallInput), u.expression), value.Limits{Steps: 1 << 40, Memory: limits.Memory},
		func(r *value.Run) {
			r.Renew(limits)
			start = userTime(b)
		})
	if !errors.Is(err, value.ErrSteps) {
		b.Fatalf("%s ended with %v", u.name, err)
	}
	return float64(userTime(b)-start) / float64(limits.Steps)
}

// userTime counts the collector's threads too, and not what other processes do.
func userTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano())
}
