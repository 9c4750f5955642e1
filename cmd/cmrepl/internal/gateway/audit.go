package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
)

// maxAuditedInput keeps a script from filling the disk through the log.
const maxAuditedInput = 64 << 10

var errAuditFailed = errors.New("the audit log cannot be written")

// audit writes one line for each run and each call. Once a line is lost, nothing more may run.
type audit struct {
	logger *slog.Logger
	failed atomic.Bool
	mu     sync.Mutex
	lines  *json.Encoder // nil if no log is kept
}

func newAudit(w io.Writer, logger *slog.Logger) *audit {
	a := &audit{logger: logger}
	if w != nil {
		a.lines = json.NewEncoder(w)
		a.lines.SetEscapeHTML(false)
	}
	return a
}

func (a *audit) write(line any) {
	if a.lines == nil {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if err := a.lines.Encode(line); err != nil && !a.failed.Swap(true) {
		a.logger.Error("the audit log cannot be written, so no more scripts will run", "error", err)
	}
}

func (a *audit) failure() error {
	if a.failed.Load() {
		return errAuditFailed
	}
	return nil
}

type auditHeader struct {
	Time       time.Time `json:"time"`
	Type       string    `json:"type"`
	Client     string    `json:"client"`
	Run        string    `json:"run"`
	DurationMS float64   `json:"durationMs"`
}

type auditedCall struct {
	auditHeader
	Index             int             `json:"index"`
	Name              string          `json:"name"`
	Input             json.RawMessage `json:"input"`
	OmittedInputBytes int             `json:"omittedInputBytes,omitempty"`
	Status            boundary.Status `json:"status"`
	Error             string          `json:"error,omitempty"`
	OutputBytes       int             `json:"outputBytes"`
	Cost              float64         `json:"cost,omitempty"`
}

type auditedRun struct {
	auditHeader
	ClientName string               `json:"clientName"`
	Code       string               `json:"code"`
	Resumed    bool                 `json:"resumed,omitempty"`
	OK         bool                 `json:"ok"`
	Error      *codemode.Diagnostic `json:"error,omitempty"`
	Usage      boundary.Usage       `json:"usage"`
}

// trail is one run's part of the log.
type trail struct {
	audit  *audit
	script *script
	info   *mcp.Implementation // may be nil
	began  time.Time
}

func (a *audit) begin(s *script, info *mcp.Implementation) *trail {
	return &trail{audit: a, script: s, info: info, began: time.Now()}
}

func (t *trail) header(kind string, duration time.Duration) auditHeader {
	return auditHeader{time.Now().UTC(), kind, t.script.client.id, t.script.runID, float64(duration.Microseconds()) / 1000}
}

func (t *trail) options() []codemode.Option {
	return []codemode.Option{codemode.WithObserver(codemode.Observer{CallEnded: t.call}), codemode.WithPolicy(t.policy)}
}

func (t *trail) policy(context.Context, codemode.Call) codemode.Decision {
	if err := t.audit.failure(); err != nil {
		return codemode.Deny(err.Error())
	}
	return codemode.Allow()
}

func (t *trail) call(call codemode.Call) {
	if call.Replayed {
		return
	}
	line := auditedCall{auditHeader: t.header("call", call.Duration), Index: call.Index, Name: call.Tool.Path(), Input: call.Input,
		Status: call.Status, Error: call.Error, OutputBytes: call.OutputBytes, Cost: call.Cost}
	if len(call.Input) > maxAuditedInput {
		line.Input, line.OmittedInputBytes = nil, len(call.Input)
	}
	t.audit.write(line)
}

func (t *trail) end(result *codemode.Result) {
	line := auditedRun{auditHeader: t.header("run", time.Since(t.began)), Code: t.script.code, Resumed: t.script.resumes, OK: result.OK(), Error: result.Error, Usage: result.Usage}
	if t.info != nil {
		line.ClientName = t.info.Name
	}
	t.audit.write(line)
}
