package main

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"

	"go.opentelemetry.io/otel/trace"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary/folder"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/mcp"
)

// service has one runtime for all users, and keeps nothing of a run in memory.
type service struct {
	config  config
	runtime *codemode.Runtime
	servers *mcp.Servers
	store   codemode.Store
	quotas  quotas
	tracing tracing
}

func newService(ctx context.Context, config config, traces trace.TracerProvider) (*service, error) {
	store, err := folder.Open(filepath.Join(config.Store, "runs")) // or postgres.Open, for replicas on several machines
	if err != nil {
		return nil, err
	}
	accounts, err := folder.Open(filepath.Join(config.Store, "accounts"))
	if err != nil {
		return nil, err
	}
	s := &service{config: config, store: store, quotas: quotas{accounts}, tracing: tracing{traces.Tracer("service")}}
	crm := mcp.Server{Name: "crm", URL: config.CRMURL}
	s.servers = mcp.Start(ctx, []mcp.Server{crm}, mcp.Options{Identity: s.crmIdentity})
	s.runtime, err = codemode.New(codemode.Config{
		Tools: catalog.Join(s.servers.Tools(), catalog.Namespace("user", "The person whom you work for",
			catalog.Func("ask", "Ask the user a question, and wait for the answer", catalog.ReadOnly, ask))),
		Middleware: []codemode.Middleware{s.tracing.call, chargeForCRM},
	})
	if err := errors.Join(append(s.servers.Failures(), err)...); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *service) close() { s.servers.Close() }

// crmIdentity gives each user a session of their own, with their own token.
func (s *service) crmIdentity(ctx context.Context, _ string) (mcp.Identity, error) {
	key, token := "service", s.config.CRMToken
	if u := userOf(ctx); u != nil {
		key, token = "user/"+u.Name, u.CRMToken
	}
	return mcp.Identity{Key: key, Headers: map[string]string{"Authorization": "Bearer " + token}}, nil
}

type question struct {
	Text string `json:"text" jsonschema:"What to ask,minLength=1,maxLength=500"`
}

// ask pauses the run. The question is the pending call's input, and the answer comes to [service.resume].
func ask(context.Context, question) (string, error) { return "", catalog.Defer(nil) }

// ownTools mounts the scripts that a user has saved, for that user alone.
func ownTools(u *user) codemode.Option {
	var scripts []catalog.Member
	for _, script := range u.Scripts {
		scripts = append(scripts, catalog.Script(script))
	}
	return codemode.WithExtraTools(catalog.Namespace("scripts", "The user's saved scripts", scripts...))
}

// start runs a script with credits that it sets aside first.
func (s *service) start(ctx context.Context, u *user, run, script string, input json.RawMessage) (*codemode.Result, error) {
	credits, err := s.quotas.reserve(ctx, u, run)
	if err != nil {
		return nil, err
	}
	return s.advance(ctx, u, run, func(ctx context.Context, options ...codemode.Option) *codemode.Result {
		return s.runtime.Run(ctx, script, append(options, codemode.WithJournal(s.store.Journal(u.Name, run)),
			codemode.WithInput(input), codemode.WithLimits(codemode.Limits{Cost: credits}))...)
	})
}

// resume goes on with a run that any replica began, under the limits that it began with.
func (s *service) resume(ctx context.Context, u *user, run string, replies ...codemode.Option) (*codemode.Result, error) {
	return s.advance(ctx, u, run, func(ctx context.Context, options ...codemode.Option) *codemode.Result {
		return s.runtime.Resume(ctx, s.store.Journal(u.Name, run), append(options, replies...)...)
	})
}

// A step starts or resumes a run.
type step func(context.Context, ...codemode.Option) *codemode.Result

// advance takes a step as the user, and bills the run if that has finished it.
func (s *service) advance(ctx context.Context, u *user, run string, take step) (*codemode.Result, error) {
	// A client that hangs up does not leave a run half done, or unbilled. The run has its own time limit.
	ctx = withUser(context.WithoutCancel(ctx), u)
	state, err := s.store.State(ctx, u.Name)
	if err != nil {
		return nil, err
	}
	result := s.tracing.run(ctx, u.Name, run, func(ctx context.Context) *codemode.Result {
		return take(ctx, codemode.WithOwner(u.Name), codemode.WithState(state), ownTools(u))
	})
	if !result.Finished {
		return result, nil
	}
	return result, s.quotas.settle(ctx, u, run, result.Usage.Cost)
}
