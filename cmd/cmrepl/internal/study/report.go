package study

import (
	"encoding/json"
	"io"
	"maps"
	"slices"
)

// A report is the command's output; its JSON form is documented.
type report struct {
	Verdict            string    `json:"verdict"`
	Reason             string    `json:"reason"`
	Overall            figures   `json:"overall"`
	Models             []figures `json:"models"`
	FilesWithoutData   int       `json:"filesWithoutRequests"`
	CopiedRequests     int64     `json:"copiedRequests"`
	StrayCalls         int64     `json:"strayCalls"`
	UnreadableLines    int64     `json:"unreadableLines"`
	UnreadableExamples []string  `json:"unreadableExamples,omitempty"`
	Notes              []string  `json:"notes"`
}

type figures struct {
	Model             string       `json:"model,omitempty"`
	Sessions          int          `json:"sessions"`
	RequestShare      float64      `json:"requestShare"`
	InputTokenShare   float64      `json:"inputTokenShare"`
	RemovableShare    float64      `json:"removableShare"`
	RemovableRequests int64        `json:"removableRequests"`
	Chains            chainLengths `json:"chains"`
	Total             work         `json:"total"`
	InChains          work         `json:"inChains"`

	shares [3]share
}

const unnamedModel = "(unnamed)"

func (s *study) report() *report {
	r := &report{
		Overall:            s.overall.figures(""),
		FilesWithoutData:   s.filesWithoutRequests,
		CopiedRequests:     s.copies,
		StrayCalls:         s.strayCalls,
		UnreadableLines:    s.unreadable.count,
		UnreadableExamples: s.unreadable.examples,
		Notes: []string{
			"These figures are upper bounds: a script cannot replace a read that needed the model's judgement.",
			"One of the models should be a cloud model; a trace does not say which are.",
		},
	}
	named := len(s.models)
	for _, name := range slices.Sorted(maps.Keys(s.models)) {
		model := s.models[name]
		if name == "" {
			name, named = unnamedModel, named-1
		}
		r.Models = append(r.Models, model.figures(name))
	}
	r.Verdict, r.Reason = judge(s.overall, named)
	return r
}

func (t *tally) figures(model string) figures {
	shares := t.shares()
	return figures{
		Model:             model,
		Sessions:          t.sessions,
		RequestShare:      shares[0].fraction(),
		InputTokenShare:   shares[1].fraction(),
		RemovableShare:    shares[2].fraction(),
		RemovableRequests: t.removable,
		Chains:            t.lengths.summary(),
		Total:             t.total,
		InChains:          t.inChains,
		shares:            shares,
	}
}

func (r *report) writeJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}
