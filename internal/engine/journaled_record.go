package engine

import (
	"cmp"
	"errors"
	"time"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/wire/journal"
)

const (
	recordSteps = 150
	answerSize  = 192
)

func (j *journaled) observe(record journal.Record) {
	j.e.r.Step(recordSteps)
	j.writer.Observe(record)
}

func (j *journaled) now() int64 {
	if j.hasHistory() {
		milliseconds, ok := j.history.ReadClock()
		if !ok {
			j.diverge("read the clock")
		}
		return milliseconds
	}
	milliseconds := j.e.machine.world.now()
	j.writer.ReadClock(milliseconds)
	return milliseconds
}

// consult asks the host each question once, however often the script does.
func (j *journaled) consult(topic, subject string, ask func() ([]byte, error)) ([]byte, error) {
	j.e.r.Step(len(subject) / 32)
	q := journal.Question{Topic: topic, Subject: subject}
	answer := j.answers[q]
	if answer == nil {
		if j.hasHistory() {
			answer = j.replayAnswer(q)
		} else {
			answer = j.recordAnswer(q, ask)
		}
		j.e.retain(answerSize + 2*len(subject) + len(answer.Data) + len(answer.Error))
		j.answers[q] = answer
	}
	if len(answer.Error) > 0 {
		return nil, errors.New(string(answer.Error))
	}
	return answer.Data, nil
}

func (j *journaled) recordAnswer(q journal.Question, ask func() ([]byte, error)) *journal.Answer {
	data, err := ask()
	answer := &journal.Answer{Topic: q.Topic, Subject: []byte(q.Subject), Data: data}
	if err != nil {
		answer.Error = []byte(err.Error())
	}
	j.observe(journal.Record{Answer: answer})
	return answer
}

func (j *journaled) beforeOutput() {
	j.checkStop()
	j.outputs++
}

func (j *journaled) timerFired(t *timer) {
	if j.stage == recording {
		j.observe(journal.Record{Timer: &journal.Timer{ID: t.id, At: time.Since(j.epoch)}})
	}
}

func (j *journaled) admit(c *call) {
	if j.hasHistory() {
		j.replayCall(c)
		return
	}
	j.catchUp()
	verdict := j.e.vet(c)
	j.observe(journal.Record{Call: &journal.Call{Index: c.index, Tool: c.tool.Path(), Input: c.inputJSON, Writes: c.writes, Raw: c.raw,
		Warnings: verdict.warnings, Failure: verdict.refusal.record()}})
	if verdict.later {
		j.recordWaitForDecision(c)
	}
	j.e.follow(c, verdict)
}

func (j *journaled) recordWaitForDecision(c *call) {
	j.writer.Add(journal.Record{Wait: &journal.Wait{Index: c.index, For: boundary.NeedsDecision}})
}

// beforeAttempt lets a write start only when the journal is sure to say that it has.
func (j *journaled) beforeAttempt(c *call) error {
	if !c.writes {
		j.writer.Flush()
		return j.writer.Err()
	}
	j.writer.Add(journal.Record{Attempt: &journal.Attempt{Index: c.index}})
	<-j.writer.Sync()
	return j.writer.Err()
}

// afterAttempt records an outcome at once, since the script may be busy or waiting for a person.
// One that is unknown is not final: the run pauses until the host says what happened.
func (j *journaled) afterAttempt(c *call, o *outcome) <-chan struct{} {
	if o.failure != nil && o.failure.kind == boundary.OutcomeUnknown {
		o.need = boundary.NeedsRecovery
	}
	if o.need != "" {
		j.writer.Add(journal.Record{Wait: &journal.Wait{Index: c.index, For: o.need, Cost: o.reply.Cost, Details: o.details}})
	} else {
		j.writer.Add(journal.Record{Outcome: j.outcomeRecord(c, o)})
	}
	switch {
	case c.writes || o.need != "":
		return j.writer.Sync()
	case j.writer.Full():
		return j.writer.Flush() // a slow store slows the reads, and does not fill the memory
	}
	j.writer.Flush()
	return nil
}

func (j *journaled) outcomeRecord(c *call, o *outcome) *journal.Outcome {
	reply := &o.reply
	record := &journal.Outcome{
		Index: c.index, At: o.finished.Sub(j.epoch), Duration: o.finished.Sub(o.started), Failure: o.failure.record(), Assumed: o.source == fromHost,
		Data: reply.Data.Bytes, CBOR: reply.Data.Format == boundary.CBOR, Cost: reply.Cost,
		Envelope: reply.Envelope, Warnings: reply.Warnings, NextPage: reply.HasNextPage,
	}
	for _, image := range reply.Images {
		record.Images = append(record.Images, image.Bytes)
	}
	if reply.Script != nil {
		record.File, record.Data = cmp.Or(reply.Script.File, c.tool.Path()), []byte(reply.Script.Source)
	}
	return record
}

// recordedOutcome is the inverse of outcomeRecord, for a call that has one.
func (j *journaled) recordedOutcome(c *call) *outcome {
	record := j.history.Outcome(c.index)
	o := &outcome{failure: failureFrom(record.Failure), finished: j.epoch.Add(record.At)}
	o.started = o.finished.Add(-record.Duration)
	o.reply = boundary.Reply{Cost: record.Cost, Envelope: record.Envelope, Warnings: record.Warnings, HasNextPage: record.NextPage}
	switch {
	case record.File != "":
		o.reply.Script = &boundary.Script{File: record.File, Source: string(record.Data)}
	case record.CBOR:
		o.reply.Data = boundary.Data{Format: boundary.CBOR, Bytes: record.Data}
	default:
		o.reply.Data.Bytes = record.Data
	}
	for _, image := range record.Images {
		o.reply.Images = append(o.reply.Images, boundary.Image{Bytes: image})
	}
	if record.Assumed {
		o.source = fromHost
	}
	return o
}

// checkReply validates a reply and records that the script gets it, or recalls that this was done.
func (j *journaled) checkReply(c *call) replyCheck {
	if j.stage == replaying {
		return c.history.check
	}
	check := j.e.validateReply(c)
	j.observe(journal.Record{Reply: &journal.Reply{Index: c.index, At: time.Since(j.epoch), Failure: check.failure.record(), Warning: check.warning}})
	return check
}

func (f *failure) record() *journal.Failure {
	if f == nil {
		return nil
	}
	return &journal.Failure{Kind: string(f.kind), Message: []byte(f.message), Status: f.status, RetryAfter: f.retryAfter, Data: f.data}
}

func failureFrom(record *journal.Failure) *failure {
	if record == nil {
		return nil
	}
	return &failure{cmp.Or(boundary.Kind(record.Kind), boundary.ToolFailure), string(record.Message), record.Status, record.RetryAfter, record.Data}
}
