package journal

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/base/atomicfile"
)

// File is a [boundary.Journal] at a path. The operating system holds its lock, so a process that dies lets go.
type File string

// Create implements [boundary.Journal]. Only the file's owner can read it, as it holds what tools replied.
func (path File) Create() (_ boundary.JournalMedium, err error) {
	defer func() { err = disclosed(err) }()
	file, err := path.lock(os.O_RDWR | os.O_CREATE | os.O_EXCL)
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%s: %w", path, boundary.ErrExists)
	}
	if err != nil {
		return nil, err
	}
	if err := atomicfile.SyncDirectory(filepath.Dir(string(path))); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// Open implements [boundary.Journal]. A file that cannot be written can still be replayed.
func (path File) Open() (_ []byte, _ boundary.JournalMedium, err error) {
	defer func() { err = disclosed(err) }()
	file, err := path.lock(os.O_RDWR)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, &boundary.Failure{Message: err.Error(), Cause: errors.Join(err, boundary.ErrNoRun)}
	}
	if denied, ok := errors.AsType[*fs.PathError](err); ok {
		file, err = path.lock(os.O_RDONLY)
		if err == nil {
			file.denied = denied
		}
	}
	if err != nil {
		return nil, nil, err
	}
	data, err := file.readAll()
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return data, file, nil
}

func (path File) lock(flags int) (*lockedFile, error) {
	file, err := os.OpenFile(string(path), flags, 0o600)
	if err != nil {
		return nil, err
	}
	if err := lock(file); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	return &lockedFile{File: file}, nil
}

type lockedFile struct {
	*os.File
	// denied is why the file is open only for reading, if it is.
	denied error
}

func (f *lockedFile) readAll() ([]byte, error) {
	switch info, err := f.Stat(); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", f.Name())
	case info.Size() > MaxBytes:
		return nil, errTooLarge
	default:
		data := make([]byte, info.Size())
		_, err := io.ReadFull(f, data)
		return data, err
	}
}

func (f *lockedFile) WriteAt(data []byte, offset int64) (int, error) {
	if f.denied != nil {
		return 0, disclosed(f.denied)
	}
	n, err := f.File.WriteAt(data, offset)
	return n, disclosed(err)
}

func (f *lockedFile) Sync() error { return disclosed(f.File.Sync()) }

// disclosed lets the result of a run say what is wrong with a file, which is no secret.
func disclosed(err error) error {
	if err == nil {
		return nil
	}
	return boundary.Failf("%w", err)
}

// Close unlocks first, since a child that another goroutine is starting shares the file for a moment.
func (f *lockedFile) Close() error { return errors.Join(unlock(f.File), f.File.Close()) }

// Lock opens a file with the flags of [os.OpenFile], and holds its lock until it is closed.
// It fails with [boundary.ErrInUse] if someone else does.
func Lock(path string, flags int) (io.Closer, error) {
	file, err := File(path).lock(flags)
	if err != nil {
		return nil, err
	}
	return file, nil
}
