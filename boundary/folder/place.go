package folder

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/wire/journal"
)

// place is where one run is kept. The lock on its journal covers its summary too.
type place struct {
	dir        ownerDir
	owner, run string
}

// path is that of the run's files, without their suffix.
func (p place) path() string { return filepath.Join(string(p.dir), fileName(p.run)) }

func (p place) file() journal.File { return journal.File(p.path() + journalSuffix) }

func (p place) Create() (boundary.JournalMedium, error) {
	if err := p.dir.make(); err != nil {
		return nil, boundary.Failf("%w", err)
	}
	file, err := p.file().Create()
	if errors.Is(err, boundary.ErrExists) {
		file, err = p.reuseEmpty()
	}
	if err != nil {
		return nil, err
	}
	now := time.Now()
	run := summary{StoredRun: boundary.StoredRun{Owner: p.owner, ID: p.run, State: boundary.RunInterrupted, Updated: now}, Created: now}
	if err := p.write(run); err != nil {
		return nil, boundary.Failf("%w", errors.Join(err, file.Close()))
	}
	return &medium{file, p, run}, nil
}

// reuseEmpty takes the journal of a holder that died before its script began.
func (p place) reuseEmpty() (boundary.JournalMedium, error) {
	data, file, err := p.file().Open()
	if err != nil {
		return nil, boundary.ErrExists
	}
	if len(data) > 0 || !p.isEmpty() { // its holder may have deleted it before letting go
		return nil, errors.Join(boundary.ErrExists, file.Close())
	}
	return file, nil
}

func (p place) isEmpty() bool {
	info, err := os.Stat(string(p.file()))
	return err == nil && info.Size() == 0
}

func (p place) Open() ([]byte, boundary.JournalMedium, error) {
	data, file, err := p.file().Open()
	if err != nil {
		return nil, nil, withoutPath(err)
	}
	run, err := readSummary(p.path())
	if err == nil {
		err = p.dir.settle(context.Background())
	}
	if err != nil {
		return nil, nil, boundary.Failf("%w", errors.Join(err, file.Close()))
	}
	m := &medium{file, p, run}
	if len(data) == 0 { // its holder died before its script began
		return nil, nil, errors.Join(boundary.ErrNoRun, m.Close())
	}
	return data, m, nil
}

// withoutPath gives the errors that every store has in the same words.
func withoutPath(err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return boundary.ErrNoRun
	case errors.Is(err, boundary.ErrInUse):
		return boundary.ErrInUse
	}
	return err
}

func (p place) whileHeld(use func(summary) error) error {
	lock, err := journal.Lock(string(p.file()), os.O_RDONLY)
	if err != nil {
		return withoutPath(err)
	}
	run, err := readSummary(p.path())
	if err == nil {
		err = use(run)
	}
	return errors.Join(err, lock.Close())
}

func (p place) isHeld() bool {
	return errors.Is(p.whileHeld(func(summary) error { return nil }), boundary.ErrInUse)
}

// medium is a run's journal while this process holds it.
type medium struct {
	boundary.JournalMedium
	place place
	run   summary
}

var _ boundary.StoreMedium = (*medium)(nil)

func (m *medium) Answers() []boundary.Answer { return m.run.Answers }

func (m *medium) Commit(data []byte, offset int64, stop boundary.RunStop) (stored bool, err error) {
	size := offset + int64(len(data))
	finish := func() error { return appendAndSync(m.JournalMedium, data, offset) }
	if len(stop.Changes) == 0 {
		stored, err = true, finish()
	} else {
		stored, err = m.place.dir.commit(stop.Changes, intent{Journal: filepath.Base(string(m.place.file())), Size: size}, finish)
	}
	if size != m.run.Size {
		m.run.Updated = time.Now()
	}
	if err == nil {
		m.run.State, m.run.Pending, m.run.Size = stop.State, stop.Pending, size
		err = m.place.write(m.run)
	}
	if err != nil {
		return false, boundary.Failf("%w", err)
	}
	return stored, nil
}

// Close deletes a run that has written nothing.
func (m *medium) Close() (err error) {
	if m.place.isEmpty() {
		err = os.Remove(m.place.path() + summarySuffix)
		_ = os.Remove(string(m.place.file())) // Windows refuses, but with no summary it is no run
	}
	return errors.Join(err, m.JournalMedium.Close())
}

func appendAndSync(file boundary.JournalMedium, data []byte, offset int64) error {
	if _, err := file.WriteAt(data, offset); err != nil {
		return err
	}
	return file.Sync()
}
