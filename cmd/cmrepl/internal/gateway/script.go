package gateway

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	upstream "github.com/codemode/codemode/catalog/mcp"
	"github.com/codemode/codemode/cmd/cmrepl/internal/storage"
	"github.com/codemode/codemode/internal/base/gostack"
)

const (
	// requestOverhead is the memory of an open request: its connection, goroutines and buffers.
	requestOverhead = 128 << 10
	// messageCopies is how many times a message is in memory while the SDK reads or writes it.
	messageCopies = 5
)

var errDraining = errors.New("the gateway is shutting down")

// job is what a request asks the gateway to run.
type job struct {
	code string
	// input is set for a call to a direct tool, for which the gateway has written the code.
	input string
	// resumes says that it goes on with the stored run, or with none given, lists the latest.
	resumes bool
	run     string
}

func (j job) isDirect() bool { return j.input != "" }

func (j job) inputOptions() []codemode.Option {
	if !j.isDirect() {
		return nil
	}
	return []codemode.Option{codemode.WithInput(json.RawMessage(j.input))}
}

// script is a job in progress. It can outlast the request that started it, since from
// sessionlessVersion on, a question ends one request and its answer starts the next.
type script struct {
	job
	// runID names it in the audit log and in the store.
	runID  string
	client *client
	claim  *claim // nil until it is admitted
	cancel context.CancelFunc

	// ticket is the answer that the request has brought for a stored run, and nextQuestion is
	// what that run asks in place of a result. Either may be nil.
	ticket       *ticket
	nextQuestion *mcp.CallToolResult

	progress  *progress
	questions chan *question
	done      chan *mcp.CallToolResult
	// request is the context of the latest request that has followed the script.
	request atomic.Pointer[context.Context]
}

// execute is the handler of the tool that runs scripts.
func (g *gateway) execute(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	var input struct {
		Code *string `json:"code"`
	}
	if json.Unmarshal(request.Params.Arguments, &input) != nil || input.Code == nil {
		return reply(failure(boundary.InvalidToolInput, `execute takes {"code": "…"}, with the script as a string`)), nil
	}
	return g.serve(ctx, request, job{code: *input.Code}), nil
}

// serve starts a job, or goes on with the one whose question the request answers.
func (g *gateway) serve(ctx context.Context, request *mcp.CallToolRequest, j job) *mcp.CallToolResult {
	g.postOf(request).releaseBody() // the script's own claim takes over
	t := ticketOf(request)
	if t != nil && g.Store != nil {
		j.resumes, j.run = true, t.Run
	} else if request.Params.RequestState != "" {
		return g.deliverAnswer(ctx, request, j)
	}
	c := g.clients.checkOut(request)
	if c == nil {
		return reply(j.notRun(errors.New("the session has ended")))
	}
	running, cancel := context.WithCancel(context.WithoutCancel(ctx))
	s := &script{job: j, runID: cmp.Or(j.run, storage.NewID()), ticket: t, client: c, cancel: cancel,
		progress: newProgress(request), questions: make(chan *question), done: make(chan *mcp.CallToolResult, 1)}
	s.request.Store(&ctx)
	go func() {
		gostack.Grow()
		defer cancel()
		defer context.AfterFunc(c.ctx, cancel)()
		answer := g.answer(running, request, s)
		g.clients.checkIn(c)
		s.done <- answer
	}()
	return g.follow(ctx, request, s)
}

// follow answers a request with the script's result or its next question. If the
// request is given up before that, so is the script.
func (g *gateway) follow(ctx context.Context, request *mcp.CallToolRequest, s *script) *mcp.CallToolResult {
	defer context.AfterFunc(ctx, s.cancel)()
	defer context.AfterFunc(g.postOf(request).ctx, s.cancel)()
	defer s.progress.send(ctx, request) // no progress may follow the answer
	silence := time.NewTimer(heartbeatInterval)
	defer silence.Stop()
	for {
		select {
		case <-silence.C:
			s.progress.addHeartbeat()
		case <-s.progress.added:
			s.progress.send(ctx, request)
			silence.Reset(heartbeatInterval)
		case q := <-s.questions:
			return q.reply()
		case answer := <-s.done:
			if ctx.Err() != nil { // nobody wants the answer, and the pool no longer counts it
				return reply(failure(boundary.Cancelled, "The request was cancelled"))
			}
			return answer
		}
	}
}

// answer runs a script if there is room for it, and counts its memory until the answer is sent.
func (g *gateway) answer(ctx context.Context, request *mcp.CallToolRequest, s *script) *mcp.CallToolResult {
	trail := g.audit.begin(s, request.ClientInfo())
	if err := g.admit(request, s); err != nil {
		result := s.notRun(err)
		trail.end(result)
		g.metrics.countRefusal(s.client.identity)
		return reply(result)
	}
	// The SDK ends a request's context once it has sent the answer.
	defer func() {
		context.AfterFunc(*s.request.Load(), func() {
			s.claim.release()
			g.intake.leave()
		})
	}()
	result := g.run(ctx, request, s, trail)
	trail.end(result)
	g.metrics.countRun(s.client.identity, result, time.Since(trail.began))
	answer := cmp.Or(s.nextQuestion, reply(result))
	memory := messageCopies * contentBytes(answer)
	s.claim.Wait(memory)
	if s.claim.Hold(ctx, memory) != nil {
		return reply(failure(boundary.Cancelled, "The script has ended, but was cancelled while its answer waited for memory"))
	}
	return answer
}

func (g *gateway) admit(request *mcp.CallToolRequest, s *script) (err error) {
	if err := g.audit.failure(); err != nil {
		return err
	}
	if !g.intake.enter() {
		return errDraining
	}
	s.claim, err = g.pool.admit(s.client.account, requestOverhead+messageCopies*g.requestBytes(request))
	if err != nil {
		g.intake.leave()
	}
	return err
}

// requestBytes is the size of a request, of which the arguments may be only a part.
func (g *gateway) requestBytes(request *mcp.CallToolRequest) int {
	return max(len(request.Params.Arguments), g.postOf(request).bodyBytes)
}

func (g *gateway) run(ctx context.Context, request *mcp.CallToolRequest, s *script, trail *trail) (result *codemode.Result) {
	if s.resumes && s.run == "" {
		return g.listRuns(ctx, s)
	}
	who, user := s.client.identity, g.newUser(request, s)
	asker := newApprovals(user, s)
	options := slices.Concat(who.options, trail.options(), s.progress.options(), []codemode.Option{
		codemode.WithState(s.client.state),
		codemode.WithApprover(asker.ask),
		codemode.WithScheduler(s.claim),
		g.metrics.observer(who),
	})
	ctx = upstream.WithAsker(ctx, user.relay)
	version := g.clients.pinState(s.client)
	if g.Store != nil {
		result = g.runStored(ctx, s, asker, options)
	} else {
		result = g.Runtime.Run(ctx, s.code, append(options, s.inputOptions()...)...)
	}
	g.clients.unpinState(s.client, version, result)
	if s.isDirect() && result.Error != nil {
		result.Error.Location, result.Error.Excerpt, result.Error.Stack = nil, "", nil // the model never saw the code
	}
	return result
}

func failure(kind boundary.Kind, message string) *codemode.Result {
	return &codemode.Result{Error: &codemode.Diagnostic{Kind: kind, Message: message}}
}

// notRun must not let the model think that a run which it meant to resume has done nothing.
func (j job) notRun(why error) *codemode.Result {
	if j.run != "" {
		return failure(boundary.Cancelled, fmt.Sprintf("The run was not resumed: %v. Do not send its script again, but %s.", why, callResume(j.run)))
	}
	if j.resumes {
		return failure(boundary.Cancelled, "The runs were not listed: "+why.Error())
	}
	return failure(boundary.Cancelled, "The script was not run: "+why.Error())
}

func reply(result *codemode.Result) *mcp.CallToolResult {
	content := []mcp.Content{&mcp.TextContent{Text: result.Text()}}
	for _, image := range result.Images {
		content = append(content, &mcp.ImageContent{MIMEType: image.MIMEType, Data: image.Bytes})
	}
	return &mcp.CallToolResult{Content: content, IsError: !result.OK()}
}

func contentBytes(answer *mcp.CallToolResult) (total int) {
	if question, ok := answer.InputRequests[questionKey].(*mcp.ElicitParams); ok {
		total = len(question.Message)
	}
	for _, content := range answer.Content {
		switch content := content.(type) {
		case *mcp.TextContent:
			total += len(content.Text)
		case *mcp.ImageContent:
			total += len(content.Data)
		}
	}
	return total
}
