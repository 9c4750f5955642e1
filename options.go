package codemode

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/internal/engine"
	"github.com/codemode/codemode/internal/library/inspect"
)

// An Option changes one run or one session. None builds the catalog again. One that the method
// cannot honour, such as [WithDecision] on [Runtime.Run], fails it with an [InternalError].
type Option func(*setup)

// WithLimits replaces the limits that are not zero in limits.
func WithLimits(limits Limits) Option {
	return func(s *setup) {
		s.settings.Limits, s.limitsGiven = limits.Or(s.settings.Limits), limits.Or(s.limitsGiven)
	}
}

// WithTools keeps only the tools that one of the globs names. A glob is matched against
// the dotted path, exact or aliased, and * crosses dots.
func WithTools(globs ...string) Option { return WithFilter(catalog.Matching(globs...)) }

// WithFilter keeps only the tools that keep accepts. The others cannot be called,
// found or suggested.
func WithFilter(keep func(Tool) bool) Option {
	return func(s *setup) { s.settings.Tools = s.settings.Tools.Narrow(keep) }
}

// WithPolicy adds a policy. Of all the policies' decisions, the strictest holds.
func WithPolicy(policy Policy) Option {
	return func(s *setup) { s.settings.Policy = s.settings.Policy.And(policy) }
}

// WithApprover replaces the approver.
func WithApprover(approver Approver) Option { return func(s *setup) { s.settings.Approver = approver } }

// WithObserver adds an observer.
func WithObserver(observer Observer) Option {
	return func(s *setup) { s.settings.Observer = s.settings.Observer.And(observer) }
}

// WithMiddleware adds middleware, inside that of the [Config].
func WithMiddleware(middleware ...Middleware) Option {
	return func(s *setup) { s.settings.Middleware = append(s.settings.Middleware, middleware...) }
}

// WithScheduler has the run ask the host for its turns to compute, and for its memory.
func WithScheduler(scheduler Scheduler) Option {
	return func(s *setup) { s.settings.Scheduler = scheduler }
}

// WithState gives store, load, lastOutput and lastCalls a place to last beyond the run. Give
// each conversation its own.
func WithState(state *State) Option { return func(s *setup) { s.settings.State = state } }

// WithInput gives the script the global input, as [json.Marshal] writes it.
func WithInput(input any) Option {
	encoded, err := json.Marshal(input)
	return func(s *setup) {
		s.settings.Input = encoded
		s.note("WithInput", err)
	}
}

// WithCBOR has [Result].Value encoded as CBOR in place of JSON.
func WithCBOR() Option { return func(s *setup) { s.settings.ValueFormat = boundary.CBOR } }

// WithoutCheck leaves every mistake but a syntax error to be found at run time.
func WithoutCheck() Option { return func(s *setup) { s.settings.Unchecked = true } }

// WithPrettyValue makes the result's value a string that shows what the script
// returned to a person, as Node would, even if that is not plain data. A width
// of zero means 80 columns.
func WithPrettyValue(width int, color bool) Option {
	return func(s *setup) { s.settings.Pretty = &inspect.Terminal{Width: width, Color: color} }
}

// setup is a runtime's configuration with the options applied.
type setup struct {
	settings engine.Settings
	// limitsGiven are those that options have set.
	limitsGiven Limits
	journal     Journal
	answers     engine.Answers
	// err is what was wrong with the options themselves.
	err error
}

func (rt *Runtime) setUp(options []Option) *setup {
	c := &rt.config
	s := &setup{settings: engine.Settings{
		Tools: rt.catalog.Snapshot(), Limits: c.Limits, Policy: c.Policy, Approver: c.Approver, Observer: c.Observer,
		Middleware: c.Middleware, Timers: c.Timers, Environment: c.Environment, Logger: c.Logger,
	}}
	for _, option := range options {
		option(s)
	}
	if s.settings.Approver == nil && s.settings.Tools.MayNeedApproval() {
		s.settings.Tools = s.settings.Tools.Narrow(func(t Tool) bool { return t.Effect() != catalog.NeedsApproval })
	}
	return s
}

func (s *setup) note(option string, err error) {
	if err != nil {
		s.err = errors.Join(s.err, fmt.Errorf("codemode: %s: %w", option, err))
	}
}

// checkForRun reports the options that only a resume can honour, and any that is faulty.
func (s *setup) checkForRun() error {
	if len(s.answers.Decisions)+len(s.answers.Recoveries)+len(s.answers.Replies) > 0 {
		return errors.New("codemode: WithDecision, WithRecovery and WithReply are only for Resume")
	}
	return s.err
}
