package engine

import (
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/base/gostack"
)

// pool is what a run's workers share. It is safe for concurrent use, and may outlive the run.
type pool struct {
	timeline    timeline
	runKey      string
	middleware  []boundary.Middleware
	logger      *slog.Logger
	callTimeout time.Duration
	// wantsProgress says that an observer is to be told of it.
	wantsProgress bool
	inbox         inbox
	clockStop     clockStop

	// incoming counts the bytes of the replies that are being read. Together they may take half
	// of memoryLimit. Past that, one at a time holds the overdraft and goes on, and the rest wait.
	incoming    atomic.Int64
	memoryLimit int64
	overdraft   chan struct{}
	// schedule is nil unless the host has a scheduler.
	schedule *schedule
}

func (e *execution) newPool() *pool {
	return &pool{
		timeline: e.timeline, runKey: e.timeline.runKey(), middleware: e.settings.Middleware, logger: e.settings.Logger,
		callTimeout: e.limits.CallTimeout, wantsProgress: e.settings.Observer.Progress != nil, schedule: e.schedule,
		inbox: inbox{bell: e.alarm.sharedBell()}, memoryLimit: int64(e.limits.Memory), overdraft: make(chan struct{}, 1),
	}
}

// A worker serves one attempt after another, since a new goroutine would have to grow its stack again.
type worker chan *attempt

func (w worker) serve() {
	gostack.Grow()
	for a := range w {
		a.run()
	}
}

// inbox is where workers leave finished calls and reports of progress. They never wait for the script.
type inbox struct {
	mu      sync.Mutex
	calls   []*call
	reports []progressReport
	bell    bell
}

type progressReport struct {
	call     *call
	progress boundary.Progress
}

func (in *inbox) post(c *call) {
	in.mu.Lock()
	in.calls = append(in.calls, c)
	in.mu.Unlock()
	in.bell.ring()
}

// report keeps only the latest progress of each call.
func (in *inbox) report(c *call, progress boundary.Progress) {
	in.mu.Lock()
	in.reports = slices.DeleteFunc(in.reports, func(r progressReport) bool { return r.call == c })
	in.reports = append(in.reports, progressReport{c, progress})
	in.mu.Unlock()
	in.bell.ring()
}

// moveTo empties the inbox: the calls go to q, and the reports are returned.
func (in *inbox) moveTo(q *callQueue) (reports []progressReport) {
	in.mu.Lock()
	defer in.mu.Unlock()
	*q = append(*q, in.calls...)
	clear(in.calls)
	reports, in.calls, in.reports = in.reports, in.calls[:0], nil
	return reports
}
