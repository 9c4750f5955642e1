// Package folder keeps journals and state in a folder, which the processes of one machine can
// share. The operating system holds the locks, so a process that dies lets go at once.
//
// Each owner has a folder, named by a hash. In it are "state", and for each run a ".journal",
// which is an ordinary journal file, and a ".json" that says how the run has stopped.
package folder

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/base/atomicfile"
	"github.com/codemode/codemode/internal/wire/plain"
)

// Store is a [boundary.Store] in a folder that only its user can read.
type Store struct{ dir string }

var _ boundary.Store = (*Store)(nil)

// Open returns the store in a folder, which it makes if need be.
func Open(dir string) (*Store, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("opening a store: %w", err)
	}
	return &Store{dir}, nil
}

// fileName keeps a name from being a path, too long, or the same as another but for its case.
func fileName(name string) string {
	digest := sha256.Sum256([]byte(name))
	return hex.EncodeToString(digest[:16])
}

// anyFileName is a glob that leaves alone whatever else is in the folder.
var anyFileName = strings.Repeat("[0-9a-f]", len(fileName("")))

func (s *Store) ownerDir(owner string) ownerDir {
	return ownerDir(filepath.Join(s.dir, fileName(owner)))
}

// Journal returns the place of one run.
func (s *Store) Journal(owner, run string) boundary.Journal { return s.place(owner, run) }

func (s *Store) place(owner, run string) place { return place{s.ownerDir(owner), owner, run} }

// Runs lists runs, oldest first. Unless the filter names an owner and a run, it reads a small file for every run.
func (s *Store) Runs(ctx context.Context, filter boundary.RunFilter) ([]boundary.StoredRun, error) {
	owners, names := anyFileName, anyFileName
	if filter.Owner != nil {
		owners = fileName(*filter.Owner)
	}
	if filter.Run != "" {
		names = fileName(filter.Run)
	}
	paths, err := fs.Glob(os.DirFS(s.dir), owners+"/"+names+summarySuffix)
	if err != nil {
		return nil, err
	}
	var found []summary
	for _, path := range paths {
		run, err := readSummary(filepath.Join(s.dir, strings.TrimSuffix(path, summarySuffix)))
		if errors.Is(err, boundary.ErrNoRun) {
			continue // it has been deleted meanwhile
		}
		if err := errors.Join(err, ctx.Err()); err != nil {
			return nil, err
		}
		if run.State == boundary.RunInterrupted && s.place(run.Owner, run.ID).isHeld() {
			run.State = boundary.RunRunning
		}
		if filter.Takes(run.StoredRun) {
			found = append(found, run)
		}
	}
	slices.SortFunc(found, func(a, b summary) int { return a.Created.Compare(b.Created) })
	if filter.Latest > 0 {
		found = found[max(len(found)-filter.Latest, 0):]
	}
	runs := make([]boundary.StoredRun, len(found))
	for i, run := range found {
		runs[i] = run.StoredRun
	}
	return runs, nil
}

// Answer keeps answers for the next resume of a paused run.
func (s *Store) Answer(_ context.Context, owner, run string, answers ...boundary.Answer) error {
	p := s.place(owner, run)
	return p.whileHeld(func(found summary) error {
		if err := found.Add(answers...); err != nil {
			return err
		}
		found.Updated = time.Now()
		return p.write(found)
	})
}

// DeleteRuns deletes old runs that are in one of the states, or with none given, finished.
func (s *Store) DeleteRuns(ctx context.Context, before time.Time, states ...boundary.RunState) (deleted int, err error) {
	if len(states) == 0 {
		states = []boundary.RunState{boundary.RunFinished}
	}
	runs, err := s.Runs(ctx, boundary.RunFilter{States: states})
	if err != nil {
		return 0, err
	}
	for _, run := range runs {
		p, old := s.place(run.Owner, run.ID), false
		err := p.whileHeld(func(now summary) error {
			old = slices.Contains(states, now.State) && now.Updated.Before(before)
			if !old {
				return nil
			}
			// A commit that a crash cut short needs the journal to be settled.
			return errors.Join(p.dir.settle(ctx), os.Remove(p.path()+summarySuffix))
		})
		// Windows cannot remove a file that is open. With its summary gone, nobody opens it again.
		if err == nil && old {
			deleted++
			err = os.Remove(p.path() + journalSuffix)
		}
		if err != nil && !errors.Is(err, boundary.ErrInUse) && !errors.Is(err, boundary.ErrNoRun) {
			return deleted, err
		}
	}
	return deleted, nil
}

const journalSuffix, summarySuffix = ".journal", ".json"

// summary is how a run had stopped when its journal had a certain size.
type summary struct {
	boundary.StoredRun
	Size    int64     `json:"size"`
	Created time.Time `json:"created"`
}

// readSummary takes a run whose journal has grown since to be interrupted.
func readSummary(path string) (run summary, err error) {
	data, err := os.ReadFile(path + summarySuffix)
	if err == nil {
		err = json.Unmarshal(data, &run)
	}
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(path + journalSuffix)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return run, boundary.ErrNoRun
	case err != nil:
		return run, fmt.Errorf("reading %s: %w", path+summarySuffix, err)
	case info.Size() != run.Size:
		run.State, run.Pending, run.Size, run.Updated = boundary.RunInterrupted, nil, info.Size(), info.ModTime()
	}
	return run, nil
}

func (p place) write(run summary) error {
	data, err := plain.Marshal(run)
	if err != nil {
		return err
	}
	return atomicfile.Replace(p.path()+summarySuffix, data)
}
