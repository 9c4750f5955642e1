package study

import (
	"fmt"
	"strings"
)

const (
	minSessions = 100
	minModels   = 3
)

// The verdicts.
const (
	build     = "build"
	drop      = "drop"
	undecided = "undecided"
	noVerdict = "none"
)

// A share is a part of a whole, with the percentage that it should reach.
type share struct {
	name        string
	part, whole int64
	bar         int
}

func (t *tally) shares() [3]share {
	return [3]share{
		{"requests in chains", t.inChains.Requests, t.total.Requests, 25},
		{"input tokens in chains", t.inChains.InputTokens, t.total.InputTokens, 20},
		{"requests a script would remove", t.removable, t.total.Requests, 15},
	}
}

func (s share) fraction() float64 {
	if s.whole == 0 {
		return 0
	}
	return float64(s.part) / float64(s.whole)
}

// reaches compares products, not quotients, so that a share exactly on a
// boundary is not rounded off it.
func (s share) reaches(fifthsOfBar int) bool {
	return float64(s.part)*500 >= float64(s.whole)*float64(s.bar*fifthsOfBar)
}

// judge gives the verdict on the overall figures, and its reason.
func judge(overall *tally, models int) (verdict, reason string) {
	if overall.sessions < minSessions || models < minModels {
		return noVerdict, fmt.Sprintf("a verdict needs at least %d sessions and %d models; these traces have %d and %d",
			minSessions, minModels, overall.sessions, models)
	}
	if overall.total.InputTokens == 0 {
		return noVerdict, "no request reports its input tokens"
	}
	var farShort, short []string
	for _, s := range overall.shares() {
		switch {
		case !s.reaches(4):
			farShort = append(farShort, fmt.Sprintf("the share of %s is under four fifths of %d%%", s.name, s.bar))
		case !s.reaches(5):
			short = append(short, fmt.Sprintf("the share of %s is a little under %d%%", s.name, s.bar))
		}
	}
	switch {
	case farShort != nil:
		return drop, strings.Join(farShort, "; ")
	case short != nil:
		return undecided, strings.Join(short, "; ")
	}
	return build, "all three shares reach their bars"
}
