package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/internal/wire/plain"
)

const (
	resumeName = "resume"

	maxListedRuns   = 10
	maxListedScript = 300
	maxRunID        = 64
)

// isRunID keeps from the store what it might refuse, such as a NUL.
func isRunID(id string) bool {
	return id != "" && len(id) <= maxRunID && !strings.ContainsFunc(id, func(c rune) bool { return c <= ' ' || c > '~' })
}

var resumeTool = &mcp.Tool{
	Name: resumeName,
	Description: "Go on with a run of execute that is paused or was interrupted, without repeating any of its calls. " +
		"It approves nothing. A finished run gives its result again.\n" +
		"If a call to execute got no answer, its writes may have been made. Before you send the script again, " +
		"call this with no run, which lists the latest runs that could write.",
	InputSchema: json.RawMessage(`{"type":"object","properties":{"run":{"type":"string","description":"The run's id"}},"additionalProperties":false}`),
	Annotations: &mcp.ToolAnnotations{IdempotentHint: true},
}

// handleResume is the handler of the tool that goes on with a stored run.
func (g *gateway) handleResume(ctx context.Context, request *mcp.CallToolRequest) *mcp.CallToolResult {
	var input struct {
		Run string `json:"run"`
	}
	decoder := json.NewDecoder(strings.NewReader(compactInput(request.Params.Arguments)))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&input) != nil {
		return reply(failure(boundary.InvalidToolInput, `resume takes only {"run": "…"}, with the run's id as a string, or {} to list the latest runs`))
	}
	id := strings.TrimSpace(input.Run)
	if id != "" && !isRunID(id) {
		return reply(noSuchRun(clip.Shorten(id, maxRunID)))
	}
	return g.serve(ctx, request, job{resumes: true, run: id})
}

// listRuns lets a client find a run whose answer it never got.
func (g *gateway) listRuns(ctx context.Context, s *script) *codemode.Result {
	c := s.client
	runs, err := g.Store.Runs(ctx, codemode.RunFilter{Owner: &c.identity.Name, Latest: maxListedRuns})
	if err != nil {
		return s.notRun(errors.New(g.Store.Explain(err) + "; try again later"))
	}
	var lines []string
	for _, run := range slices.Backward(runs) {
		if line := g.describeRun(c, run); line != "" && ctx.Err() == nil {
			lines = append(lines, line)
		}
	}
	text := "This client has no stored runs. A script that was cut off has made no write, and can be sent again."
	if len(lines) > 0 {
		text = fmt.Sprintf("The latest runs that could write (at most %d), newest first. They may be from other conversations, so resume only "+
			"one whose script you sent. A script that was cut off before its first write may not be here.\n%s", maxListedRuns, strings.Join(lines, "\n"))
	}
	return &codemode.Result{Value: boundary.Data{Bytes: plain.AppendQuoted(nil, text)}}
}

// describeRun gives "" for a run that has turned out to be none.
func (g *gateway) describeRun(c *client, run codemode.StoredRun) string {
	script := "(its script cannot be read now; list the runs again in a few seconds)"
	if run.State != boundary.RunRunning {
		switch info, err := codemode.InspectJournal(g.track(c, run.ID)); {
		case err == nil:
			run.State, script = info.State, clip.Shorten(strings.Join(strings.Fields(clip.First(info.Script, 4*maxListedScript)), " "), maxListedScript)
		case errors.Is(err, boundary.ErrNoRun):
			return ""
		}
	}
	return fmt.Sprintf("%s  %s, %v ago: %s", run.ID, run.State, max(time.Since(run.Updated), 0).Round(time.Second), script)
}
