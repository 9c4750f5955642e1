package gateway

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/cmd/cmrepl/internal/storage"
)

const (
	// surveyTimeout is how long the check before a run waits for servers, as the run will wait again.
	surveyTimeout = time.Second
	// maxOutputBytes is the most that lastOutput and lastCalls take together.
	maxOutputBytes = 32 << 20
)

// storedRun is a script on a gateway that has a store.
//
// A call that needs approval always pauses the run first. The user is asked after that, and the
// answer resumes it. So a question is in the store for as long as it is open, and holds no lease.
type storedRun struct {
	*gateway
	script    *script
	approvals *approvals
	options   []codemode.Option
	// state is nil if the client's state is not in the store.
	state *storage.State
	// journal is nil for a script that cannot write.
	journal *trackedJournal
}

func (g *gateway) runStored(ctx context.Context, s *script, asker *approvals, options []codemode.Option) *codemode.Result {
	who := s.client.identity
	r := &storedRun{gateway: g, script: s, approvals: asker,
		options: append(options, codemode.WithOwner(who.Name), codemode.WithApprover(asker.putOff))}
	mayWrite, reads := r.survey(ctx)
	if s.client.ownsState() {
		if err := r.loadState(ctx, reads); err != nil {
			return s.notRun(errors.New(g.Store.Explain(err) + "; try again later"))
		}
		g.pool.charge(s.client.account, r.state.Size())
		defer g.pool.charge(s.client.account, -r.state.Size())
	}
	var result *codemode.Result
	if mayWrite {
		r.journal = g.track(s.client, s.runID)
		result = r.runWithJournal(ctx)
	} else {
		result = r.runWithoutJournal(ctx)
	}
	if s.nextQuestion != nil {
		return result // which nobody reads
	}
	if r.state != nil {
		r.state.SaveOutput(ctx, result)
	}
	if mayWrite {
		r.advise(result)
	}
	return result
}

// survey tells from a script's text what it needs of the store, so that most reads need none of it.
func (r *storedRun) survey(ctx context.Context) (mayWrite bool, reads storage.Reads) {
	everything := storage.Reads{Values: true, Output: true}
	if r.script.resumes {
		return true, everything
	}
	code := r.script.code
	briefly := codemode.WithLimits(codemode.Limits{Timeout: surveyTimeout})
	report := r.Runtime.Check(ctx, code, slices.Concat(r.options, r.script.inputOptions(), []codemode.Option{briefly})...)
	// A script that the check has not seen through may still run: when its server is up, or with --no-check.
	if len(report.Problems) > 0 && report.Problems[0].Kind != boundary.ParseError {
		return true, everything
	}
	mayWrite = slices.ContainsFunc(report.Tools, func(tool codemode.Tool) bool { return tool.Effect() != boundary.ReadOnly })
	if slices.ContainsFunc(report.Tools, isSavedScript) {
		return mayWrite, everything
	}
	return mayWrite, storage.Reads{Values: mayUse(code, "load", "store"), Output: mayUse(code, "lastOutput", "lastCalls")}
}

// mayUse goes by the text, since a script reaches a helper only by its name or through global or globalThis.
func mayUse(code string, helpers ...string) bool {
	return slices.ContainsFunc(append(helpers, "global"), func(name string) bool { return strings.Contains(code, name) })
}

func isSavedScript(tool codemode.Tool) bool {
	mounted, ok := tool.(*catalog.Tool)
	return ok && mounted.Script() != nil
}

func (r *storedRun) loadState(ctx context.Context, reads storage.Reads) (err error) {
	c := r.script.client
	if reads.Output && c.state == nil {
		if err := r.script.claim.Hold(ctx, maxOutputBytes); err != nil {
			return err
		}
		defer r.script.claim.Wait(0)
	}
	r.state, err = r.Store.Load(ctx, c.identity.Name, c.state, reads)
	if err == nil {
		r.options = append(r.options, codemode.WithState(r.state.Copy))
	}
	return err
}

func (r *storedRun) runWithoutJournal(ctx context.Context) *codemode.Result {
	result := r.start(ctx, codemode.WithPolicy(refuseWrites))
	if r.state != nil {
		r.state.SaveValues(ctx, result)
	}
	return result
}

// refuseWrites is for a tool that has appeared, or begun to write, since the survey.
func refuseWrites(_ context.Context, call codemode.Call) codemode.Decision {
	if call.Tool.Effect() != boundary.ReadOnly {
		return codemode.Deny("the tools changed as the script began, so its writes cannot be recorded. None was made; send it again")
	}
	return codemode.Allow()
}

func (r *storedRun) start(ctx context.Context, option codemode.Option) *codemode.Result {
	return r.Runtime.Run(ctx, r.script.code, slices.Concat(r.options, r.script.inputOptions(), []codemode.Option{option})...)
}

func (r *storedRun) runWithJournal(ctx context.Context) (result *codemode.Result) {
	s, user := r.script, r.approvals.user
	var asked string // the ID of the call that the user was last asked about
	switch {
	case s.ticket != nil:
		asked = s.ticket.Call
		s.ticket.restore(r.approvals)
		result = r.resume(ctx, r.decide(asked, s.ticket.Tool, s.ticket.answer))
	case s.resumes:
		result = r.resume(ctx, nil)
	default:
		result = r.start(ctx, codemode.WithJournal(r.journal))
	}
	for {
		call, found := r.approvals.firstToAsk(result.Pending)
		if !found || call.ID == asked || user.remainingQuestions() == 0 || ctx.Err() != nil {
			return result
		}
		asked = call.ID
		question := r.approvals.question(call.Name, call.Input)
		if user.sessionless {
			s.nextQuestion = newTicket(s.runID, call, r.approvals).ask(question)
			return result
		}
		answer, _ := user.ask(ctx, question) // with none the call stays pending
		if ctx.Err() != nil {
			return result
		}
		result = r.resume(ctx, r.decide(call.ID, call.Name, answer))
	}
}

// decide gives nil unless the user has accepted or declined.
func (r *storedRun) decide(id, path string, answer *mcp.ElicitResult) *boundary.Answer {
	if answer == nil || answer.Action == "cancel" {
		return nil
	}
	return &boundary.Answer{ID: id, Decision: new(r.approvals.take(path, answer))}
}

func (r *storedRun) resume(ctx context.Context, fromUser *boundary.Answer) *codemode.Result {
	if r.state != nil {
		r.state.Reset() // of the output of a pause that nobody has read
	}
	r.journal.fromUser.Store(fromUser)
	return storage.Resume(ctx, r.Runtime, r.journal, r.options...)
}
