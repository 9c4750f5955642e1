package output

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/codemode/codemode/boundary"
)

const (
	// The bytes of the inputs that an account quotes: in all, and of one.
	maxQuotedInputs = 4000
	minQuotedInputs = 400
	maxQuotedInput  = 1000
	minQuotedInput  = 120
	// maxReadTallies bounds the counts of reads. Every write is counted.
	maxReadTallies = 20
)

// Account counts all of a run's calls by tool and outcome, so that a model knows which
// writes it must not repeat.
type Account struct {
	tallies map[tallyKey]*tally
	// latest spares a run of like calls the map.
	latest *tally
}

type tallyKey struct {
	path   string
	status boundary.Status
}

type tally struct {
	tallyKey
	writes bool
	count  int
	// first is the index of its earliest call.
	first      int
	inputs     []quotedInput
	inputBytes int
	// last is the latest input, which says how far a loop has come.
	last quotedInput
}

// Add counts a call that has ended.
func (a *Account) Add(c *boundary.Call, writes bool) {
	t := a.tallyOf(tallyKey{c.Tool.Path(), c.Status}, c.Index)
	t.count++
	t.first = min(t.first, c.Index)
	t.writes = t.writes || writes
	if writes && c.Input != nil {
		t.addInput(quotedInput{c.Index, abridge(c.Input, maxQuotedInput)})
	}
}

func (a *Account) tallyOf(key tallyKey, index int) *tally {
	if a.latest != nil && a.latest.tallyKey == key {
		return a.latest
	}
	if a.tallies == nil {
		a.tallies = map[tallyKey]*tally{}
	}
	if a.tallies[key] == nil {
		a.tallies[key] = &tally{tallyKey: key, first: index}
	}
	a.latest = a.tallies[key]
	return a.latest
}

// Summary is what the model reads of the calls: all of them after a failure or a pause,
// and otherwise only the writes whose outcome is unknown.
func (a *Account) Summary(result *boundary.Result, outputLimit int) string {
	if !result.OK() || a.has(boundary.StatusUnknown) {
		return a.summarize(result, min(max(outputLimit/4, minQuotedInputs), maxQuotedInputs))
	}
	return ""
}

// AnyAnswered reports whether some call has ended well.
func (a *Account) AnyAnswered() bool { return a.has(boundary.StatusOK) }

func (a *Account) has(status boundary.Status) bool {
	for key := range a.tallies {
		if key.status == status {
			return true
		}
	}
	return false
}

func (a *Account) summarize(result *boundary.Result, room int) string {
	tallies := slices.SortedFunc(maps.Values(a.tallies), func(a, b *tally) int { return cmp.Compare(a.first, b.first) })
	var lines []string
	switch {
	case len(tallies) == 0:
	case result.Paused():
		lines = append(lines, "Tool calls so far: "+counts(tallies))
	case !result.OK():
		lines = append(lines, "Tool calls before the failure: "+counts(tallies))
	}
	// Unknown writes matter most, and have a room of their own.
	share := shareOf(room, tallies, boundary.StatusOK, boundary.StatusFailed, boundary.StatusCancelled)
	for _, group := range [...]struct {
		status  boundary.Status
		share   int
		heading string
	}{
		{boundary.StatusUnknown, shareOf(room, tallies, boundary.StatusUnknown), "These writes may or may not have happened; check before repeating them:"},
		{boundary.StatusOK, share, "These writes were made; do not repeat them:"},
		{boundary.StatusFailed, share, "These writes failed:"},
		{boundary.StatusCancelled, share, "These writes were never started:"},
	} {
		writes := slices.DeleteFunc(slices.Clone(tallies), func(t *tally) bool { return !t.writes || t.status != group.status })
		if len(writes) == 0 || result.OK() && group.status != boundary.StatusUnknown {
			continue
		}
		lines = append(lines, group.heading)
		for _, t := range writes {
			lines = append(lines, "  "+t.path+" "+t.quote(group.share))
		}
	}
	return strings.Join(lines, "\n")
}

// shareOf gives the most that one tally may quote, of those with some statuses.
func shareOf(room int, tallies []*tally, statuses ...boundary.Status) int {
	var needs []int
	for _, t := range tallies {
		if slices.Contains(statuses, t.status) {
			needs = append(needs, t.quotedSize())
		}
	}
	return fairShare(room, needs...)
}

// counts gives "crm.update 2 ok, crm.update 1 failed".
func counts(tallies []*tally) string {
	var parts []string
	reads, otherReads := 0, 0
	for _, t := range tallies {
		if !t.writes {
			reads++
		}
		if t.writes || reads <= maxReadTallies {
			parts = append(parts, fmt.Sprintf("%s %d %s", t.path, t.count, t.status))
		} else {
			otherReads += t.count
		}
	}
	if otherReads > 0 {
		parts = append(parts, fmt.Sprintf("and %d other reads", otherReads))
	}
	return strings.Join(parts, ", ")
}
