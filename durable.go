package codemode

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/internal/wire/journal"
)

// JournalFile is a journal at a path. [Runtime.Run] creates it with mode 0600 and never
// overwrites one, and it is locked while a run uses it.
func JournalFile(path string) Journal { return journal.File(path) }

// MemoryJournal is a journal in memory, whose Bytes method gives what to keep of a paused
// run. It does not outlast a crash. The zero value is empty.
type MemoryJournal = journal.Memory

// LoadJournal returns a [MemoryJournal] that holds a copy of data.
func LoadJournal(data []byte) *MemoryJournal { return journal.NewMemory(data) }

// WithJournal records a run, so that it can pause, outlast a crash and be replayed. See [Runtime.Resume].
func WithJournal(j Journal) Option { return func(s *setup) { s.journal = j } }

// WithDecision gives [Runtime.Resume] the approver's answer for the [PendingCall] with this ID.
func WithDecision(id string, decision Decision) Option {
	return func(s *setup) { s.verdicts.Decisions = with(s.verdicts.Decisions, id, decision) }
}

// WithRecovery tells [Runtime.Resume] what to do about the [PendingCall] with this ID, a
// write that started and has no recorded outcome.
func WithRecovery(id string, recovery Recovery) Option {
	return func(s *setup) { s.verdicts.Recoveries = with(s.verdicts.Recoveries, id, recovery) }
}

func with[V any](m map[string]V, key string, v V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[key] = v
	return m
}

// Retry makes the call again, with the same [boundary.CallKey].
func Retry() Recovery { return boundary.Retry() }

// AssumeDone says that the write happened. The script gets reply, or undefined if that is nil.
func AssumeDone(reply json.RawMessage) Recovery { return boundary.AssumeDone(reply) }

// AssumeFailed gives the script a ToolFailure with the reason, and does not make the call again.
func AssumeFailed(reason string) Recovery { return boundary.AssumeFailed(reason) }

// Resume replays a journal without calling a tool, and goes on from where it ends. Calls that
// have yet to run pass the policy again, and those with no [WithDecision] go to the approver, or
// stay pending if there is none. A finished run gives its result again, and needs no tools.
//
// The run keeps the limits that it began with, as far as the runtime's allow; [WithLimits] replaces them.
func (rt *Runtime) Resume(ctx context.Context, j Journal, options ...Option) *Result {
	history, writer, err := journal.Open(j)
	if err != nil {
		return cannotResume(err)
	}
	start := history.Start
	s := rt.setUp(append([]Option{resuming(history)}, options...))
	if err := s.restore(start); err != nil {
		return cannotResume(errors.Join(err, writer.Close()))
	}
	mounted := map[boundary.Tool]boundary.Tool{}
	match(s.Tools.Root(), s.view.Root(), mounted)
	return s.newMachine().Resume(ctx, &program{setup: s, source: string(start.Script)},
		boundary.Resumption{History: history, Writer: writer, Mounted: mounted, Verdicts: s.verdicts})
}

func cannotResume(err error) *Result {
	return boundary.Refuse(boundary.JournalFailure, "The journal cannot be resumed: "+err.Error())
}

// resuming sets what a resume's options may change. A journal, which may be a stranger's,
// cannot raise the limits that protect the host.
func resuming(history *journal.History) Option {
	return func(s *setup) {
		limits, hosts := Limits(history.Start.Limits), s.Limits
		if history.End != nil {
			// The journal says where the run stopped, and a slower replay must get that far.
			limits.Steps, limits.Memory, limits.Timeout = hosts.Steps, hosts.Memory, hosts.Timeout
		} else {
			limits = Limits{Steps: min(limits.Steps, hosts.Steps), Memory: min(limits.Memory, hosts.Memory), Timeout: min(limits.Timeout, hosts.Timeout),
				Calls: min(limits.Calls, hosts.Calls), Concurrency: min(limits.Concurrency, hosts.Concurrency), Output: limits.Output}
		}
		s.Limits = limits.Or(hosts)
		if s.Approver == nil {
			s.Approver = AskLater
		}
	}
}

// restore gives the script the surroundings that it began in.
func (s *setup) restore(start *journal.Start) error {
	zone, err := start.Zone.Location(s.Environment.Zone)
	if err != nil {
		return err
	}
	tools, err := catalog.New(catalog.Join(placeholders(start.Tools)...))
	if err != nil {
		return err
	}
	s.Tools = recordedDirectory{s.Tools, tools.Snapshot().Root()}
	s.Environment.Zone, s.Timers, s.unchecked = zone, start.Timers, true
	return nil
}

// placeholders declares tools that have only a name and an effect. A call is bound to the mounted tool.
func placeholders(recorded []journal.Member) (members []catalog.Member) {
	unmounted := func(context.Context, boundary.Data) (boundary.Data, error) {
		return boundary.Data{}, errors.New("the tool is not mounted")
	}
	for _, m := range recorded {
		if m.Effect == 0 {
			members = append(members, catalog.Namespace(m.Name, "", placeholders(m.Members)...))
		} else {
			members = append(members, catalog.Raw(catalog.Spec{Name: m.Name, Effect: boundary.Effect(m.Effect), Handler: unmounted}))
		}
	}
	return members
}

// match maps each placeholder to the mounted tool with the same exact names, if there is one.
func match(recorded, mounted boundary.Namespace, tools map[boundary.Tool]boundary.Tool) {
	for _, name := range recorded.Names() {
		placeholder, inner := recorded.Lookup(name)
		switch tool, ns := mounted.Lookup(name); {
		case placeholder != nil && tool != nil && placeholder.Path() == tool.Path():
			tools[placeholder] = tool
		case inner != nil && ns != nil:
			match(inner, ns, tools)
		}
	}
}

// recordedDirectory has the names of the tools that a run began with, and searches those that are mounted.
type recordedDirectory struct {
	boundary.Directory
	root boundary.Namespace
}

func (d recordedDirectory) Root() boundary.Namespace { return d.root }
