package study

import (
	"maps"
	"slices"
)

// work sums what some requests and their calls cost.
type work struct {
	Requests            int64   `json:"requests"`
	ToolCalls           int64   `json:"toolCalls"`
	InputTokens         int64   `json:"inputTokens"` // the two cache counts included
	CacheReadTokens     int64   `json:"cacheReadTokens"`
	CacheCreationTokens int64   `json:"cacheCreationTokens"`
	OutputTokens        int64   `json:"outputTokens"`
	ResultChars         int64   `json:"resultChars"`
	ModelMs             float64 `json:"modelMs"`
	ToolMs              float64 `json:"toolMs"`
}

func (w *work) add(more work) {
	w.Requests += more.Requests
	w.ToolCalls += more.ToolCalls
	w.InputTokens += more.InputTokens
	w.CacheReadTokens += more.CacheReadTokens
	w.CacheCreationTokens += more.CacheCreationTokens
	w.OutputTokens += more.OutputTokens
	w.ResultChars += more.ResultChars
	w.ModelMs += more.ModelMs
	w.ToolMs += more.ToolMs
}

// work is what a request with these tokens cost, before its time and its calls.
func (t tokens) work() work {
	read, created := int64(t.CacheRead), int64(t.CacheCreation)
	return work{Requests: 1, InputTokens: int64(t.Input) + read + created, CacheReadTokens: read, CacheCreationTokens: created, OutputTokens: int64(t.Output)}
}

// A tally holds the running figures of one model, or of all together.
type tally struct {
	sessions  int
	seen      map[string]bool // the sessions that are counted
	total     work
	inChains  work
	removable int64
	lengths   histogram
}

func newTally() *tally { return &tally{seen: map[string]bool{}, lengths: histogram{}} }

func (t *tally) addRequest(session string, cost work) {
	if !t.seen[session] {
		t.seen[session] = true
		t.sessions++
	}
	t.total.add(cost)
}

// A histogram counts chains by length, which gives exact percentiles without
// keeping every chain.
type histogram map[int64]int64

type chainLengths struct {
	Count   int64   `json:"count"`
	Median  float64 `json:"median"`
	P90     int64   `json:"p90"`
	Longest int64   `json:"longest"`
}

func (h histogram) summary() chainLengths {
	var n int64
	for _, count := range h {
		n += count
	}
	return chainLengths{
		Count:   n,
		Median:  float64(h.atRank((n+1)/2)+h.atRank(n/2+1)) / 2,
		P90:     h.atRank((9*n + 9) / 10),
		Longest: h.atRank(n),
	}
}

// atRank returns the length of the rank-th shortest chain, or 0 without one.
func (h histogram) atRank(rank int64) int64 {
	for _, length := range slices.Sorted(maps.Keys(h)) {
		rank -= h[length]
		if rank <= 0 {
			return length
		}
	}
	return 0
}
