package engine

import (
	"crypto/rand"
	"strconv"
	"time"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
)

// A timeline is the way by which all that may differ between two runs of a script reaches it:
// the clock, the host's answers, the verdicts on calls, and which reply or timer comes next.
// A [live] one takes these from the world. A [journaled] one takes them from its journal while
// that lasts, and then from the world, and records them.
type timeline interface {
	// begin is called when the script has passed its check.
	begin()
	// runKey starts the key of each call. It is asked for once.
	runKey() string
	// isLive reports whether the run has done anything besides replaying.
	isLive() bool
	// interruption says why the run must end now, if it must.
	interruption() error
	// windDown ends the run. Cause is what ended the script.
	windDown(cause error)

	// now is the clock behind Date, and timerTime the one that timers go by.
	now() int64
	timerTime() time.Time
	// consult gives the host's answer on some topic, which depends on nothing but the subject.
	consult(topic, subject string, ask func() ([]byte, error)) ([]byte, error)
	// beforeOutput comes before each log line and image.
	beforeOutput()
	nextEvent() event
	timerFired(t *timer)

	// bind comes before each call, and gives the tool to call for the one that the script named.
	bind(named *catalog.Tool) *catalog.Tool
	// requireTool ends the run if a call's tool is only a name.
	requireTool(c *call)
	// admit refuses a call whose input has been copied, queues it, or has it wait.
	admit(c *call)
	// earlierDecision settles a call that the policy has let pass, if the approver need not be asked.
	earlierDecision(c *call) (decision boundary.Decision, settled bool)
	// beforeAttempt and afterAttempt come around the tool, on the call's own goroutine. The tool
	// runs only if the first succeeds, and the second may change the outcome.
	beforeAttempt(c *call) error
	afterAttempt(c *call, o *outcome) (durable <-chan struct{})
	// checkReply comes before the script gets an outcome.
	checkReply(c *call) replyCheck
	callEnded(view boundary.Call)
}

// An event is a call that has an outcome, or a timer that is due.
type event struct {
	call  *call
	timer *timer
}

// consultNumber is [timeline.consult] for an answer that is a number.
func (e *execution) consultNumber(topic, subject string, ask func() int) int {
	digits, _ := e.timeline.consult(topic, subject, func() ([]byte, error) { return strconv.AppendInt(nil, int64(ask()), 10), nil })
	n, _ := strconv.Atoi(string(digits))
	return n
}

// live is the timeline of a run without a journal, which cannot pause.
type live struct{ e *execution }

func (live) begin()              {}
func (live) runKey() string      { return rand.Text() }
func (live) isLive() bool        { return true }
func (live) interruption() error { return nil }

func (l live) windDown(error) {
	l.e.endCalls()
	l.e.summarize()
}

func (l live) now() int64         { return l.e.machine.world.now() }
func (live) timerTime() time.Time { return time.Now() }

func (live) consult(_, _ string, ask func() ([]byte, error)) ([]byte, error) { return ask() }

func (live) beforeOutput()      {}
func (l live) nextEvent() event { return l.e.awaitEvent() }
func (live) timerFired(*timer)  {}

func (live) bind(named *catalog.Tool) *catalog.Tool { return named }
func (live) requireTool(*call)                      {}

func (l live) admit(c *call) {
	verdict := l.e.vet(c)
	if verdict.later {
		verdict = admission{refusal: denial(c, "its approval was put off, and a run without a journal cannot wait")}
	}
	l.e.follow(c, verdict)
}

func (live) earlierDecision(*call) (boundary.Decision, bool) { return boundary.Decision{}, false }
func (live) beforeAttempt(*call) error                       { return nil }

func (live) afterAttempt(c *call, o *outcome) <-chan struct{} {
	if o.need == boundary.NeedsReply {
		o.need = ""
		o.failure = c.inDoubt("The tool " + c.tool.Path() + " deferred its reply, and a run without a journal cannot wait for it")
	}
	return nil
}

func (l live) checkReply(c *call) replyCheck { return l.e.validateReply(c) }
func (live) callEnded(boundary.Call)         {}
