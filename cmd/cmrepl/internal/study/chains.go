package study

import (
	"encoding/json"
	"fmt"
)

const (
	minChain    = 3
	maxModels   = 1000 // with maxName, bounds what a trace can make us keep
	maxName     = 1024
	maxExamples = 5
)

// A study accumulates figures over sessions.
type study struct {
	// chosen are the tools that the flags name.
	chosen  toolSet
	lines   *lineReader
	visited map[string]bool
	// counted has the ids of the requests so far.
	counted map[string]bool
	overall *tally
	models  map[string]*tally
	// failure is why the study cannot go on.
	failure error

	filesWithoutRequests int
	strayCalls, copies   int64
	unreadable           struct {
		count    int64
		examples []string
	}

	// The rest is about the log that is being read.
	agent      *agent // nil until a line has told
	tools      toolSet
	session    string
	hasRequest bool
	open       *request // the request whose calls are being read
	chain      chain
}

type request struct {
	// id, if there is one, tells a request that a resumed or forked session has copied from another.
	id     string
	model  string
	tokens tokens
	cost   work
	writes bool
}

// A chain is the run of read-only requests so far. It keeps only its first
// requests, until it is long enough to count.
type chain struct {
	length int64
	start  [minChain]request
}

func newStudy(chosen toolSet) *study {
	return &study{chosen: chosen, lines: newLineReader(), visited: map[string]bool{}, counted: map[string]bool{},
		overall: newTally(), models: map[string]*tally{}}
}

// beginLog starts a file, which is a session of its own unless its entries name another.
func (s *study) beginLog(name string) {
	s.agent, s.session, s.hasRequest = nil, name, false
}

func (s *study) useAgent(a *agent) {
	s.agent, s.tools = a, s.chosen.or(a.tools)
}

func (s *study) endLog() {
	s.endTurn()
	if !s.hasRequest {
		s.filesWithoutRequests++
	}
}

func (s *study) noteUnreadable(place string, cause error) {
	s.unreadable.count++
	if len(s.unreadable.examples) < maxExamples {
		s.unreadable.examples = append(s.unreadable.examples, fmt.Sprintf("%s: %v", place, cause))
	}
}

func (s *study) beginRequest(r request) {
	s.endRequest()
	s.open, s.hasRequest = &r, true
}

func (s *study) addCall(name string, input json.RawMessage) {
	if s.open == nil {
		s.strayCalls++
		return
	}
	s.open.cost.ToolCalls++
	s.open.writes = s.open.writes || !s.tools.onlyReads(name, input)
}

func (s *study) addResult(length textLength, milliseconds float64) {
	if s.open != nil {
		s.open.cost.add(work{ResultChars: int64(length), ToolMs: milliseconds})
	}
}

func (s *study) addModel(name string) error {
	switch {
	case s.models[name] != nil:
	case len(name) > maxName:
		return fmt.Errorf("a model's name is over %d bytes long", maxName)
	case len(s.models) == maxModels:
		return fmt.Errorf("the traces name more than %d models", maxModels)
	default:
		s.models[name] = newTally()
	}
	return nil
}

func (s *study) endTurn() {
	s.endRequest()
	s.endChain()
}

func (s *study) endRequest() {
	r := s.open
	if r == nil {
		return
	}
	s.open = nil
	if s.counted[r.id] {
		s.copies++
		s.endChain()
		return
	}
	if r.id != "" {
		s.counted[r.id] = true
	}
	if err := s.addModel(r.model); err != nil {
		s.failure = err
		return
	}
	r.cost.add(r.tokens.work())
	for _, t := range s.talliesOf(r) {
		t.addRequest(s.session, r.cost)
	}
	if r.writes || r.cost.ToolCalls == 0 {
		s.endChain()
	} else {
		s.extendChain(r)
	}
}

func (s *study) extendChain(r *request) {
	c := &s.chain
	c.length++
	if c.length > minChain {
		s.countInChain(r, true)
		return
	}
	c.start[c.length-1] = *r
	if c.length == minChain {
		for i := range c.start {
			s.countInChain(&c.start[i], i > 0) // the first request stays, to write the script
		}
	}
}

func (s *study) countInChain(r *request, removable bool) {
	for _, t := range s.talliesOf(r) {
		t.inChains.add(r.cost)
		if removable {
			t.removable++
		}
	}
}

// endChain credits a chain's length to the model that began it.
func (s *study) endChain() {
	if s.chain.length >= minChain {
		for _, t := range s.talliesOf(&s.chain.start[0]) {
			t.lengths[s.chain.length]++
		}
	}
	s.chain.length = 0
}

func (s *study) talliesOf(r *request) [2]*tally { return [2]*tally{s.models[r.model], s.overall} }
