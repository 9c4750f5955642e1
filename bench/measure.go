package main

import (
	"fmt"
	"runtime"
	"strings"
	"time"
)

// job does a piece of work once and returns its result as text.
type job func() (string, error)

// timing is the best round of one job, per repetition.
type timing struct {
	time   time.Duration
	allocs uint64
	result string
	err    error
}

// trial is one round of one contender.
type trial func() timing

// timed is the trial that times so many repetitions of j.
func timed(j job, repeats int) trial { return func() timing { return measure(j, repeats) } }

// race runs trials in turn, round after round, so that a busy moment on the machine hits them all alike.
func (s *session) race(trials ...trial) []timing {
	best := make([]timing, len(trials))
	for round := range s.rounds {
		for i, run := range trials {
			if best[i].err != nil {
				continue
			}
			if t := run(); round == 0 || t.err != nil || t.time < best[i].time {
				best[i] = t
			}
		}
	}
	return best
}

func measure(j job, repeats int) (t timing) {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	start := time.Now()
	t = repeat(j, repeats)
	t.time = time.Since(start) / time.Duration(repeats)
	runtime.ReadMemStats(&after)
	t.allocs = (after.Mallocs - before.Mallocs) / uint64(repeats)
	return t
}

func repeat(j job, times int) (t timing) {
	for i := 0; i < times && t.err == nil; i++ {
		t.result, t.err = j()
	}
	return t
}

// agree returns an error unless both jobs succeeded with the same result.
func agree(name string, ours, peer timing) error {
	switch {
	case ours.err != nil:
		return fmt.Errorf("%s: %w", name, ours.err)
	case peer.err != nil:
		return fmt.Errorf("%s: the peer failed: %w", name, peer.err)
	case ours.result != peer.result:
		return fmt.Errorf("%s: we gave %.200s but the peer gave %.200s", name, ours.result, peer.result)
	}
	return nil
}

func (t timing) ratioTo(peer timing) float64 { return float64(peer.time) / float64(t.time) }

func (t timing) String() string {
	if t.time < time.Millisecond {
		return fmt.Sprintf("%.0f µs", float64(t.time)/float64(time.Microsecond))
	}
	return fmt.Sprintf("%.1f ms", float64(t.time)/float64(time.Millisecond))
}

func (s *session) row(cells ...string) { fmt.Fprintf(s.out, "| %s |\n", strings.Join(cells, " | ")) }

// heading starts a table whose first column is text and whose others are figures.
func (s *session) heading(cells ...string) {
	s.row(cells...)
	fmt.Fprintf(s.out, "|---|%s\n", strings.Repeat("--:|", len(cells)-1))
}

func formatRatio(ratio float64) string { return fmt.Sprintf("%.2fx", ratio) }
