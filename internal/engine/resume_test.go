package engine_test

import (
	"context"
	"testing"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/catalog"
)

func TestAResumeWaitsForAServerThatIsStarting(t *testing.T) {
	send := catalog.Func("send", "", catalog.NeedsApproval, func(context.Context, struct{}) (int, error) { return 1, nil })
	journal := new(codemode.MemoryJournal)
	paused := newRuntime(t, codemode.Config{Tools: catalog.Namespace("mail", "", send)}).Run(t.Context(), `mail.send()`, codemode.WithJournal(journal), askLater)

	mail := catalog.NewLive("mail")
	mail.SetUnavailable("it is starting", func(context.Context, bool) { mail.Set("", send) })
	expect(t, newRuntime(t, codemode.Config{Tools: mail}).Resume(t.Context(), journal, approve(paused.Pending...)...), "1 ok")
}

func TestAReplayLeavesTheOutputThatItPromises(t *testing.T) {
	inLab(t, "but stores nothing", func(t *testing.T, l *lab) {
		state := new(codemode.State)
		for _, script := range []string{`await lab.echo(); throw 1`, `store("k", 1); "x".repeat(999)`} {
			journal, first := l.record(script, codemode.WithState(new(codemode.State)), limits(codemode.Limits{Output: 500}))
			if again := l.resume(journal, codemode.WithState(state)); again.Text() != first.Text() {
				t.Errorf("first %s\nthen %s", first.Text(), again.Text())
			}
		}
		expect(t, l.run(`[lastCalls().length, lastOutput().length, load("k")]`, codemode.WithState(state)), "[1,999,null]")
	})
}
