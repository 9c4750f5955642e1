package mcp

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/codemode/codemode/internal/base/atomicfile"
)

// A TokenStore keeps sign-ins, as entries that are secret and have no meaning to it. A key
// is 64 hexadecimal digits. It must be safe for concurrent use.
type TokenStore interface {
	// Load returns an entry, or nil if there is none.
	Load(ctx context.Context, key string) ([]byte, error)
	// Update replaces an entry with what change makes of it, where nil is no entry. If change
	// fails, the entry stays. No other update of the key, in any process, may overlap it.
	Update(ctx context.Context, key string, change func(entry []byte) ([]byte, error)) error
}

// TokenDir is a [TokenStore] in a folder, which it makes when it first has something to keep.
// Only the user can read its files.
type TokenDir string

func (d TokenDir) path(key string) string { return filepath.Join(string(d), key+".json") }

// Load implements [TokenStore].
func (d TokenDir) Load(_ context.Context, key string) ([]byte, error) {
	entry, err := os.ReadFile(d.path(key))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entry, err
}

// Update implements [TokenStore].
func (d TokenDir) Update(ctx context.Context, key string, change func(entry []byte) ([]byte, error)) error {
	const lockPoll = 20 * time.Millisecond
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(string(d), key+".lock"), flock.SetPermissions(0o600))
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return err
	}
	defer lock.Close()
	old, err := d.Load(ctx, key)
	if err != nil {
		return err
	}
	entry, err := change(old)
	switch {
	case err != nil || entry == nil && old == nil:
		return err
	case entry == nil:
		return os.Remove(d.path(key))
	}
	return atomicfile.Replace(d.path(key), entry)
}
