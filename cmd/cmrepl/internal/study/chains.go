package study

import (
	"errors"
	"fmt"
	"io"
)

const (
	minChain    = 3
	maxModels   = 1000 // with maxName, bounds what a trace can make us keep
	maxName     = 1024
	maxExamples = 5
)

// A study accumulates figures over sessions.
type study struct {
	tools      toolSet
	lines      *lineReader
	files      int
	overall    *tally
	models     map[string]*tally
	strayCalls int64
	unreadable struct {
		count    int64
		examples []string
	}

	open  *request // the request whose calls are being read
	chain chain
}

type request struct {
	model  *tally
	cost   work
	writes bool
}

// A chain is the run of read-only requests so far. It keeps only its first
// requests, until it is long enough to count.
type chain struct {
	length int64
	start  [minChain]request
}

func newStudy(tools toolSet) *study {
	return &study{tools: tools, lines: newLineReader(), overall: newTally(), models: map[string]*tally{}}
}

func (s *study) addSession(name string, trace io.Reader) error {
	s.files++
	s.lines.reset(trace)
	for number := 1; ; number++ {
		line, err := s.lines.next()
		switch {
		case err == io.EOF:
			s.endTurn()
			return nil
		case errors.Is(err, errLineTooLong):
			s.noteUnreadable(name, number, err)
		case err != nil:
			return err
		case len(line) > 0:
			if e, err := parseEvent(line); err != nil {
				s.noteUnreadable(name, number, err)
			} else if err := s.addEvent(&e); err != nil {
				return fmt.Errorf("%s:%d: %w", name, number, err)
			}
		}
	}
}

func (s *study) noteUnreadable(name string, line int, cause error) {
	s.unreadable.count++
	if len(s.unreadable.examples) < maxExamples {
		s.unreadable.examples = append(s.unreadable.examples, fmt.Sprintf("%s:%d: %v", name, line, cause))
	}
}

func (s *study) addEvent(e *event) error {
	switch e.Kind {
	case eventTurn:
		s.endTurn()
	case eventRequest:
		s.endRequest()
		model, err := s.model(e.Model)
		if err != nil {
			return err
		}
		s.open = &request{model: model, cost: e.requestWork()}
	case eventCall:
		if s.open == nil {
			s.strayCalls++
			break
		}
		s.open.cost.add(e.callWork())
		s.open.writes = s.open.writes || !s.tools.onlyReads(e.Name, e.Input)
	}
	return nil
}

func (s *study) model(name string) (*tally, error) {
	switch {
	case s.models[name] != nil:
	case len(name) > maxName:
		return nil, fmt.Errorf("a model's name is over %d bytes long", maxName)
	case len(s.models) == maxModels:
		return nil, fmt.Errorf("the traces name more than %d models", maxModels)
	default:
		s.models[name] = newTally()
	}
	return s.models[name], nil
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
	for _, t := range s.talliesOf(r) {
		t.addRequest(s.files, r.cost)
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

func (s *study) talliesOf(r *request) [2]*tally { return [2]*tally{r.model, s.overall} }
