package gateway

import (
	"slices"
	"sync/atomic"

	"github.com/codemode/codemode/boundary"
)

// trackedJournal is a run's place in the store. It notes how far the run has come there, and
// has the pool count what is read from it. The engine uses it from goroutines of its own.
type trackedJournal struct {
	boundary.Journal
	pool   *pool
	client *client
	// fromUser is the user's answer to the latest question, if there is one.
	fromUser atomic.Pointer[boundary.Answer]
	// opened says that the run is in the store, and unfinished that it has gone on with no end committed.
	opened, unfinished atomic.Bool
}

func (g *gateway) track(c *client, runID string) *trackedJournal {
	return &trackedJournal{Journal: g.Store.Journal(c.identity.Name, runID), pool: g.pool, client: c}
}

func (j *trackedJournal) Create() (boundary.JournalMedium, error) {
	medium, err := j.Journal.Create()
	if err != nil {
		return nil, err
	}
	return j.wrap(medium, 0), nil
}

func (j *trackedJournal) Open() ([]byte, boundary.JournalMedium, error) {
	data, medium, err := j.Journal.Open()
	if err != nil {
		return nil, nil, err
	}
	return data, j.wrap(medium, len(data)), nil
}

func (j *trackedJournal) wrap(medium boundary.JournalMedium, bytesRead int) *trackedMedium {
	j.opened.Store(true)
	j.unfinished.Store(false)
	j.pool.charge(j.client.account, bytesRead)
	return &trackedMedium{medium.(boundary.StoreMedium), j, bytesRead}
}

type trackedMedium struct {
	boundary.StoreMedium
	journal   *trackedJournal
	bytesRead int
}

// Answers adds the user's. The later of two answers to a call holds, and a refusal by either must.
func (m *trackedMedium) Answers() []boundary.Answer {
	switch kept, fromUser := m.StoreMedium.Answers(), m.journal.fromUser.Load(); {
	case fromUser == nil:
		return kept
	case fromUser.Decision.Verdict == boundary.VerdictAllow:
		return append([]boundary.Answer{*fromUser}, kept...)
	default:
		return append(slices.Clip(kept), *fromUser)
	}
}

func (m *trackedMedium) WriteAt(data []byte, offset int64) (int, error) {
	m.journal.unfinished.Store(true)
	return m.StoreMedium.WriteAt(data, offset)
}

func (m *trackedMedium) Commit(data []byte, offset int64, stop boundary.RunStop) (stored bool, err error) {
	if !m.journal.client.ownsState() {
		stop.Changes = nil // they belong to its session
	}
	m.journal.unfinished.Store(true)
	stored, err = m.StoreMedium.Commit(data, offset, stop)
	m.journal.unfinished.Store(err != nil || stop.State != boundary.RunFinished)
	return stored, err
}

func (m *trackedMedium) Close() error {
	m.journal.pool.charge(m.journal.client.account, -m.bytesRead)
	return m.StoreMedium.Close()
}
