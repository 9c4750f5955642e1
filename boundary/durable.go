package boundary

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/codemode/codemode/internal/wire/journal"
)

// durable is the part of an execution that has a journal. It takes all that the script
// sees from the history while that lasts, then from the world, and records that.
type durable struct {
	e       *execution
	history *journal.History
	writer  *journal.Writer
	// mounted is nil unless the run is resumed.
	mounted  map[Tool]Tool
	verdicts Verdicts
	// unmatched holds the IDs among the verdicts that no replayed call has ever had.
	unmatched map[string]bool

	// begun says that the script has passed its check, and live that the replay is over.
	begun, live bool
	lacksTool   bool
	// The run's time is counted from epoch, and leaves out pauses. In a replay, it stands at elapsed.
	epoch   time.Time
	elapsed time.Duration
	answers map[journal.Question]*journal.Answer
	// restored holds the replayed calls whose outcome the script has not had.
	restored map[int]*call
	deferred []*call
	outputs  int
	left     []journal.Leftover
}

// Record runs a script as [Machine.Execute] does, and keeps a journal of it.
func (m *Machine) Record(ctx context.Context, script Script, store Journal) *Result {
	start := &journal.Start{Script: []byte(script.Source()), Key: rand.Text(), Seed: m.world.seed(), Zone: journal.ZoneOf(m.world.zone()),
		Timers: m.Timers, Limits: journal.Limits(m.Limits), Tools: journalMembers(m.Tools.Root())}
	writer, err := journal.Create(store, start)
	if err != nil {
		return Refuse(JournalFailure, "The journal cannot be created: "+err.Error())
	}
	return m.execute(ctx, script, &durable{history: &journal.History{Start: start}, writer: writer, live: true})
}

func journalMembers(ns Namespace) (members []journal.Member) {
	for _, name := range ns.Names() {
		if tool, inner := ns.Lookup(name); tool != nil {
			members = append(members, journal.Member{Name: name, Effect: uint8(tool.Effect())})
		} else {
			members = append(members, journal.Member{Name: name, Members: journalMembers(inner)})
		}
	}
	return members
}

// Resumption is a run to go on with. It is not API.
type Resumption struct {
	History *journal.History
	Writer  *journal.Writer
	// Mounted maps the tools that the script sees to those that can be called now. It is not nil.
	Mounted map[Tool]Tool
	Verdicts
}

// Resume replays a run and goes on with it. The machine's settings must be the recorded ones.
func (m *Machine) Resume(ctx context.Context, script Script, from Resumption) *Result {
	d := &durable{history: from.History, writer: from.Writer, mounted: from.Mounted, verdicts: from.Verdicts, unmatched: map[string]bool{}}
	for id := range from.Decisions {
		d.unmatched[id] = true
	}
	for id := range from.Recoveries {
		d.unmatched[id] = true
	}
	return m.execute(ctx, script, d)
}

func (d *durable) attach(e *execution) {
	d.e, e.journal, e.key = e, d, d.history.Start.Key
	d.epoch, d.answers, d.restored = time.Now(), map[journal.Question]*journal.Answer{}, map[int]*call{}
	e.world.reseed(d.history.Start.Seed)
}

// close lets go of the journal and of the history, as a tool that is still blocked refers to d.
func (d *durable) close() {
	_ = d.writer.Close() // all that matters has been synced
	d.history, d.answers = nil, nil
}

// begin is called when the script has passed its check. Only then is a new journal
// written to, so that no resume runs a script that was not checked.
func (d *durable) begin() {
	d.begun = true
	d.writer.Flush()
	d.e.poll()
}

// interruption says why the journal ends the run now, if it does.
func (d *durable) interruption() error {
	if d.reachedStop() {
		return errStopReached
	}
	if err := d.writer.Err(); err != nil {
		return writeFailure(err)
	}
	return nil
}

func writeFailure(err error) *Diagnostic {
	return &Diagnostic{Kind: JournalFailure, Message: fmt.Sprintf("The journal cannot be written, so the run was stopped: %v", err)}
}
