package engine

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"time"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/internal/wire/journal"
)

// Answers are what a host has for the pending calls of a run, by their IDs.
type Answers struct {
	Decisions  map[string]boundary.Decision
	Recoveries map[string]boundary.Recovery
	Replies    map[string]DeferredReply
}

// DeferredReply is JSON, or an error as a tool might have returned it.
type DeferredReply struct {
	Data []byte
	Err  error
}

// over adds a's answers to those that a store has kept, in place of any to the same calls.
func (a Answers) over(kept []boundary.Answer) Answers {
	all := Answers{map[string]boundary.Decision{}, map[string]boundary.Recovery{}, map[string]DeferredReply{}}
	for _, answer := range kept {
		switch {
		case answer.Decision != nil:
			all.Decisions[answer.ID] = *answer.Decision
		case answer.Recovery != nil:
			all.Recoveries[answer.ID] = *answer.Recovery
		case answer.Failure != "":
			all.Replies[answer.ID] = DeferredReply{Err: &boundary.Failure{Message: answer.Failure}}
		default:
			all.Replies[answer.ID] = DeferredReply{Data: answer.Reply}
		}
	}
	maps.Copy(all.Decisions, a.Decisions)
	maps.Copy(all.Recoveries, a.Recoveries)
	maps.Copy(all.Replies, a.Replies)
	return all
}

// resumption is what a resumed run has that a new one has not.
type resumption struct {
	answers Answers
	// misfits holds the IDs of the answers that fit no call so far, with the reason if a call has had the ID.
	misfits map[string]string
	// mounted maps the tools that the script sees to those that can be called now.
	mounted map[*catalog.Tool]*catalog.Tool
	// unmounted holds the tools that the script has called, and that are only names.
	unmounted map[*catalog.Tool]bool
	// replayed holds the calls in the state callReplayed, by index.
	replayed map[int]*call
	// lacksTool says that the run was stopped by a tool that is not mounted.
	lacksTool bool
}

const cannotResume = "The journal cannot be resumed"

// Resume replays a journal and goes on from where it ends. The limits of the settings bound
// the recorded ones, and overrides replace both.
func Resume(ctx context.Context, settings Settings, overrides boundary.Limits, store boundary.Journal, answers Answers) *boundary.Result {
	began, opening := time.Now(), settings
	opening.Limits = overrides.Or(settings.Limits)
	opened, refusal := openInTime(ctx, &opening, cannotResume, func() (openJournal, error) { return openOwned(store, settings.Owner) })
	if refusal != nil {
		return &boundary.Result{Error: refusal}
	}
	start := opened.history.Start
	zone, zoneErr := start.Zone.Location(settings.Environment.Zone)
	names, namesErr := catalog.New(placeholders(start.Tools)...)
	if err := errors.Join(zoneErr, namesErr); err != nil {
		<-opened.writer.Close()
		return Refuse(boundary.JournalFailure, cannotResume+": "+err.Error())
	}
	settings.Limits = overrides.Or(resumedLimits(opened.history, settings.Limits))
	settings.Environment.Zone, settings.Timers, settings.Input = zone, start.Timers, start.Input
	if opened.history.End == nil {
		settings.awaitTools(ctx, string(start.Script))
	}

	m, resumed := newMachine(&settings), newResumption(answers.over(opened.history.Answers))
	recorded := names.Snapshot().Root()
	resumed.match(recorded, m.root)
	m.root = recorded
	m.r.Version1 = opened.history.Version == 1
	e := m.newExecution(ctx, string(start.Script), began)
	e.script.checked = true
	return runJournaled(e, opened, resumed)
}

func openOwned(store boundary.Journal, owner string) (openJournal, error) {
	history, writer, err := journal.Open(store)
	if err == nil && history.Start.Owner != owner {
		<-writer.Close()
		return openJournal{}, &boundary.Failure{Message: "it belongs to another owner", Cause: boundary.ErrNoRun}
	}
	return openJournal{history, writer}, err
}

func newResumption(answers Answers) *resumption {
	r := &resumption{answers: answers, misfits: map[string]string{}, replayed: map[int]*call{},
		mounted: map[*catalog.Tool]*catalog.Tool{}, unmounted: map[*catalog.Tool]bool{}}
	for id := range answers.Decisions {
		r.misfits[id] = ""
	}
	for id := range answers.Recoveries {
		r.misfits[id] = ""
	}
	for id := range answers.Replies {
		r.misfits[id] = ""
	}
	return r
}

// resumedLimits keeps a journal, which may be a stranger's, from raising the limits that protect the host.
func resumedLimits(history *journal.History, set boundary.Limits) boundary.Limits {
	limits, hosts := boundary.Limits(history.Start.Limits), set.Or(boundary.DefaultLimits())
	if history.End != nil {
		// The journal says where the run stopped, and a slower replay must get that far.
		limits.Steps, limits.Memory, limits.Timeout = hosts.Steps, hosts.Memory, hosts.Timeout
		return limits
	}
	limits.Steps, limits.Memory = min(limits.Steps, hosts.Steps), min(limits.Memory, hosts.Memory)
	limits.Timeout, limits.Concurrency = min(limits.Timeout, hosts.Timeout), min(limits.Concurrency, hosts.Concurrency)
	limits.Calls = min(limits.Calls, hosts.Calls)
	limits.CallTimeout = min(limits.CallTimeout, cmp.Or(hosts.CallTimeout, limits.CallTimeout))
	limits.Cost = min(limits.Cost, cmp.Or(hosts.Cost, limits.Cost))
	return limits.Or(set)
}

// placeholders declares tools that have only a name and an effect. A call is bound to the mounted tool.
func placeholders(recorded []journal.Member) (members []catalog.Member) {
	unmounted := func(context.Context, boundary.Data) (boundary.Data, error) {
		return boundary.Data{}, errors.New("the tool is not mounted")
	}
	for _, m := range recorded {
		var option catalog.Option
		if m.Cheap {
			option = catalog.Cheap
		}
		switch {
		case m.Effect == 0:
			members = append(members, catalog.Namespace(m.Name, "", placeholders(m.Members)...))
		case m.Script:
			members = append(members, catalog.Script(catalog.ScriptSpec{Name: m.Name}, option))
		default:
			members = append(members, catalog.Raw(catalog.Spec{Name: m.Name, Effect: boundary.Effect(m.Effect), Handler: unmounted}, option))
		}
	}
	return members
}

// match maps each placeholder to the mounted tool with the same exact names, if there is one.
func (r *resumption) match(recorded, mounted *catalog.Branch) {
	for _, name := range recorded.Names() {
		placeholder, inner := recorded.Lookup(name)
		switch tool, ns := mounted.Lookup(name); {
		case placeholder != nil && tool != nil && placeholder.Path() == tool.Path():
			r.mounted[placeholder] = tool
		case inner != nil && ns != nil:
			r.match(inner, ns)
		}
	}
}
