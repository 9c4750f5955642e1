package journal

import (
	"errors"
	"testing"

	"github.com/codemode/codemode/boundary"
)

// counter is a store that keeps only the size of what it is given.
type counter struct {
	boundary.Journal
	boundary.JournalMedium
	size int
}

func (c *counter) Create() (boundary.JournalMedium, error) { return c, nil }

func (c *counter) WriteAt(data []byte, _ int64) (int, error) {
	c.size += len(data)
	return len(data), nil
}

func TestAJournalIsBounded(t *testing.T) {
	store, large := new(counter), Record{Answer: &Answer{Data: make([]byte, 4<<20)}}
	w, _ := Create(store, new(Start))
	for range MaxBytes>>22 + 1 {
		w.Observe(large)
	}
	<-w.Flush()
	if !errors.Is(w.Err(), errTooLarge) || store.size > MaxBytes {
		t.Errorf("wrote %d bytes, and the error is %v", store.size, w.Err())
	}
}

func TestReadingsOfTheClockComeBackAcrossResumes(t *testing.T) {
	var times []int64
	store := new(Memory)
	w, _ := Create(store, new(Start))
	for range 3 {
		for i := range int64(3 * readingsInRecord) {
			times = append(times, 1e12+i/2*(i%5-2))
			w.ReadClock(times[len(times)-1])
		}
		w.AddReadings()
		w.Flush()
		<-w.Close()
		history, next, err := Open(store)
		w = next
		if err != nil {
			t.Fatal(err)
		}
		for i, want := range times {
			if got, ok := history.ReadClock(); got != want || !ok || history.Exhausted() != (i == len(times)-1) {
				t.Fatalf("reading %d is %d, want %d", i, got, want)
			}
		}
	}
}

func TestNothingFollowsTheEnd(t *testing.T) {
	store := new(Memory)
	w, _ := Create(store, new(Start))
	w.Add(Record{Call: new(Call)})
	w.Stop(new(End), boundary.RunStop{})
	w.Add(Record{Outcome: new(Outcome)})
	w.Flush()
	<-w.Close()
	if history, _, err := Open(store); err != nil || history.Outcome(0) != nil {
		t.Errorf("got %+v, %v", history, err)
	}
}
