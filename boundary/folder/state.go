package folder

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/base/atomicfile"
	"github.com/codemode/codemode/internal/wire/journal"
)

// The end of a run and the state are in two files, and must change together. So the new state is
// first written as an intent, which takes effect if and only if the journal reaches a certain size.
// Whoever locks the state next settles an intent that a crash has left.
type intent struct {
	Journal string `json:"journal"`
	Size    int64  `json:"size"`
	State   []byte `json:"state"`
}

// ownerDir is the path of one owner's folder.
type ownerDir string

func (d ownerDir) file(name string) string { return filepath.Join(string(d), name) }

func (d ownerDir) make() error {
	err := os.Mkdir(string(d), 0o700)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return errors.Join(err, atomicfile.SyncDirectory(filepath.Dir(string(d))))
}

// State returns a copy of an owner's state.
func (s *Store) State(ctx context.Context, owner string) (*boundary.State, error) {
	dir := s.ownerDir(owner)
	if err := dir.settle(ctx); err != nil {
		return nil, err
	}
	return dir.read()
}

// UpdateState changes an owner's state.
func (s *Store) UpdateState(ctx context.Context, owner string, update func(*boundary.State) error) error {
	dir := s.ownerDir(owner)
	return dir.locked(ctx, func() error {
		state, err := dir.read()
		if err != nil {
			return err
		}
		if err := update(state); err != nil {
			return err
		}
		saved, err := state.MarshalBinary()
		if err != nil {
			return err
		}
		return atomicfile.Replace(dir.file("state"), saved)
	})
}

func (d ownerDir) read() (*boundary.State, error) {
	state := new(boundary.State)
	saved, err := os.ReadFile(d.file("state"))
	if errors.Is(err, fs.ErrNotExist) {
		return state, nil
	}
	if err != nil {
		return nil, err
	}
	return state, state.UnmarshalBinary(saved)
}

// commit applies changes together with finish, which writes the end of a journal.
func (d ownerDir) commit(changes boundary.StateChanges, next intent, finish func() error) (stored bool, err error) {
	err = d.locked(context.Background(), func() error {
		state, err := d.read()
		if err != nil {
			return err
		}
		stored = state.Apply(changes) == nil
		next.State, err = state.MarshalBinary()
		if err != nil {
			return err
		}
		encoded, _ := json.Marshal(next) // a text, a number and bytes cannot fail
		if err := atomicfile.Replace(d.file("intent"), encoded); err != nil {
			return err
		}
		return errors.Join(finish(), d.settleLocked())
	})
	return stored, err
}

// locked runs use with the state's lock, and with no intent left.
func (d ownerDir) locked(ctx context.Context, use func() error) error {
	if err := d.make(); err != nil {
		return err
	}
	for {
		lock, err := journal.Lock(d.file("lock"), os.O_RDWR|os.O_CREATE)
		if err == nil {
			defer lock.Close()
			break
		}
		if !errors.Is(err, boundary.ErrInUse) {
			return err
		}
		select {
		case <-time.After(2 * time.Millisecond):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	if err := d.settleLocked(); err != nil {
		return err
	}
	return use()
}

func (d ownerDir) settle(ctx context.Context) error {
	if _, err := os.Stat(d.file("intent")); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return d.locked(ctx, func() error { return nil })
}

func (d ownerDir) settleLocked() error {
	encoded, err := os.ReadFile(d.file("intent"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var left intent
	if err := errors.Join(err, json.Unmarshal(encoded, &left)); err != nil {
		return err
	}
	if info, err := os.Stat(d.file(left.Journal)); err == nil && info.Size() >= left.Size {
		if err := atomicfile.Replace(d.file("state"), left.State); err != nil {
			return err
		}
	}
	return errors.Join(os.Remove(d.file("intent")), atomicfile.SyncDirectory(string(d)))
}
