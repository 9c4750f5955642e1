package boundary

import (
	"cmp"
	"errors"
	"time"

	"github.com/codemode/codemode/internal/wire/journal"
)

const (
	recordSteps = 150
	answerSize  = 192
)

func (d *durable) observe(record journal.Record) {
	d.e.r.Step(recordSteps)
	d.writer.Observe(record)
}

func (d *durable) readClock() int64 {
	if d.replaying() {
		milliseconds, ok := d.history.ReadClock()
		if !ok {
			d.diverge("read the clock")
		}
		return milliseconds
	}
	milliseconds := d.e.world.now()
	d.writer.ReadClock(milliseconds)
	return milliseconds
}

// consult asks the host each question once, however often the script does.
func (d *durable) consult(q journal.Question, ask func() ([]byte, error)) ([]byte, error) {
	d.e.r.Step(len(q.Subject) / 32)
	answer := d.answers[q]
	if answer == nil {
		if d.replaying() {
			answer = d.replayAnswer(q)
		} else {
			answer = d.recordAnswer(q, ask)
		}
		d.e.retain(answerSize + 2*len(q.Subject) + len(answer.Data) + len(answer.Error))
		d.answers[q] = answer
	}
	if len(answer.Error) > 0 {
		return nil, errors.New(string(answer.Error))
	}
	return answer.Data, nil
}

func (d *durable) recordAnswer(q journal.Question, ask func() ([]byte, error)) *journal.Answer {
	data, err := ask()
	answer := &journal.Answer{Topic: q.Topic, Subject: []byte(q.Subject), Data: data}
	if err != nil {
		answer.Error = []byte(err.Error())
	}
	d.observe(journal.Record{Answer: answer})
	return answer
}

func (d *durable) recordCall(c *call, refused *callFailure) {
	d.observe(journal.Record{Call: &journal.Call{Index: c.Index, Tool: c.Tool.Path(), Input: c.Input, Writes: c.writes, Failure: refused.record()}})
}

// recordAttempt comes before a tool runs, and ends the run if the journal cannot say so.
func (d *durable) recordAttempt(c *call) {
	if c.writes {
		d.writer.Add(journal.Record{Attempt: &journal.Attempt{Index: c.Index}})
		d.writer.Sync()
	} else {
		d.writer.Flush()
	}
	if err := d.writer.Err(); err != nil {
		d.e.r.Abort(writeFailure(err))
	}
}

// recordOutcome runs on the call's worker, since the script may be busy or waiting for a person.
func (d *durable) recordOutcome(c *call) {
	outcome := &journal.Outcome{Index: c.Index, At: c.finished.Sub(d.epoch), Duration: c.finished.Sub(c.started),
		Data: c.reply.Data.Bytes, CBOR: c.reply.Data.Format == CBOR, Cost: c.reply.Cost, Failure: c.failure.record(), Assumed: c.assumed}
	for _, image := range c.reply.Images {
		outcome.Images = append(outcome.Images, image.Bytes)
	}
	d.writer.Add(journal.Record{Outcome: outcome})
	if c.writes {
		d.writer.Sync()
	} else {
		d.writer.Flush()
	}
}

// restoreOutcome is the inverse of recordOutcome.
func (d *durable) restoreOutcome(c *call, outcome *journal.Outcome) {
	c.finished, c.assumed = d.epoch.Add(outcome.At), outcome.Assumed
	c.started, c.failure = c.finished.Add(-outcome.Duration), failureFrom(outcome.Failure)
	c.reply = Reply{Data: Data{Bytes: outcome.Data}, Cost: outcome.Cost}
	if outcome.CBOR {
		c.reply.Data.Format = CBOR
	}
	for _, image := range outcome.Images {
		c.reply.Images = append(c.reply.Images, Image{Bytes: image})
	}
}

// checkReply validates a reply and records that the script gets it, or recalls that this was done.
func (d *durable) checkReply(c *call) *callFailure {
	if !d.live {
		return c.invalid
	}
	invalid := c.validateReply()
	d.observe(journal.Record{Reply: &journal.Reply{Index: c.Index, At: time.Since(d.epoch), Failure: invalid.record()}})
	return invalid
}

func (d *durable) recordTimer(t *timer) {
	if d.live {
		d.observe(journal.Record{Timer: &journal.Timer{ID: t.id, At: time.Since(d.epoch)}})
	}
}

func (f *callFailure) record() *journal.Failure {
	if f == nil {
		return nil
	}
	return &journal.Failure{Kind: string(f.kind), Message: []byte(f.message)}
}

func failureFrom(record *journal.Failure) *callFailure {
	if record == nil {
		return nil
	}
	return &callFailure{cmp.Or(Kind(record.Kind), ToolFailure), string(record.Message)}
}
