package codemode

import (
	"bytes"
	"encoding/json"
	"errors"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/builtins"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/internal/base/meter"
	"github.com/codemode/codemode/internal/library/inspect"
)

// An Option changes one run or one session. None builds the catalog again.
type Option func(*setup)

// WithLimits replaces the limits that are not zero in limits.
func WithLimits(limits Limits) Option {
	return func(s *setup) { s.Limits = limits.Or(s.Limits) }
}

// WithTools keeps only the tools that one of the globs names. A glob is matched against
// the dotted path, exact or aliased, and * crosses dots.
func WithTools(globs ...string) Option { return WithFilter(catalog.Matching(globs...)) }

// WithFilter keeps only the tools that keep accepts. The others cannot be called,
// found or suggested.
func WithFilter(keep func(boundary.Tool) bool) Option {
	return func(s *setup) { s.view = s.view.Narrow(keep) }
}

// WithPolicy adds a policy. Of all the policies' decisions, the strictest holds.
func WithPolicy(policy Policy) Option { return func(s *setup) { s.Policy = s.Policy.And(policy) } }

// WithApprover replaces the approver.
func WithApprover(approver Approver) Option { return func(s *setup) { s.Approver = approver } }

// WithObserver adds an observer.
func WithObserver(observer Observer) Option {
	return func(s *setup) { s.Observer = s.Observer.And(observer) }
}

// WithState gives store, load and lastOutput a place to last beyond the run. Give each
// conversation its own.
func WithState(state *State) Option { return func(s *setup) { s.State = state } }

// WithCBOR has [Result].Value encoded as CBOR in place of JSON.
func WithCBOR() Option { return func(s *setup) { s.ValueFormat = boundary.CBOR } }

// WithoutCheck leaves every mistake but a syntax error to be found at run time.
func WithoutCheck() Option { return func(s *setup) { s.unchecked = true } }

// WithPrettyValue makes the result's value a string that shows what the script
// returned to a person, as Node would, even if that is not plain data. A width
// of zero means 80 columns.
func WithPrettyValue(width int, color bool) Option {
	return func(s *setup) { s.pretty = &inspect.Terminal{Width: width, Color: color} }
}

// setup is a runtime's configuration with the options applied.
type setup struct {
	boundary.Settings
	view      catalog.View
	unchecked bool
	pretty    *inspect.Terminal
	journal   Journal
	verdicts  boundary.Verdicts
}

func (rt *Runtime) setUp(options []Option) *setup {
	c := &rt.config
	s := &setup{view: rt.catalog.Snapshot(), Settings: boundary.Settings{
		Limits: c.Limits, Policy: c.Policy, Approver: c.Approver, Observer: c.Observer,
		Timers: c.Timers, Environment: c.Environment, Logger: c.Logger,
	}}
	for _, option := range options {
		option(s)
	}
	if s.Approver == nil {
		s.view = s.view.Narrow(func(t boundary.Tool) bool { return t.Effect() != boundary.NeedsApproval })
	}
	s.Tools = (*directory)(&s.view)
	return s
}

func (s *setup) newMachine() *boundary.Machine {
	return boundary.NewMachine(builtins.Realm(), &s.Settings)
}

// directory is a view as a run uses it.
type directory catalog.View

func (d *directory) Root() boundary.Namespace { return catalog.View(*d).Root() }

func (d *directory) Search(m meter.Meter, text []byte) ([]byte, error) {
	var query catalog.Query
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	m.Step(len(text))
	if decoder.Decode(&query) != nil {
		return nil, errors.New("it takes a string, or {query?: string, namespace?: string, limit?: integer, offset?: integer}")
	}
	page, err := catalog.View(*d).Search(m, query)
	if err != nil {
		return nil, err
	}
	return json.Marshal(page)
}

func (d *directory) Describe(m meter.Meter, path string) ([]byte, error) {
	item, err := catalog.View(*d).Describe(m, path)
	if err != nil {
		return nil, err
	}
	return json.Marshal(item)
}
