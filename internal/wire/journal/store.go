package journal

import (
	"bytes"
	"errors"
	"sync"

	"github.com/codemode/codemode/boundary"
)

// Memory is a [boundary.Journal] in memory. The zero value is empty.
type Memory struct {
	mu    sync.Mutex
	data  []byte
	inUse bool
}

// NewMemory returns a store that holds a copy of data.
func NewMemory(data []byte) *Memory { return &Memory{data: bytes.Clone(data)} }

// Bytes returns a copy of the journal.
func (m *Memory) Bytes() []byte {
	m.mu.Lock()
	defer m.mu.Unlock()
	return bytes.Clone(m.data)
}

// Create implements [boundary.Journal].
func (m *Memory) Create() (boundary.JournalMedium, error) {
	data, medium, err := m.Open()
	if len(data) > 0 {
		return nil, errors.Join(boundary.ErrExists, medium.Close())
	}
	return medium, err
}

// Open implements [boundary.Journal].
func (m *Memory) Open() ([]byte, boundary.JournalMedium, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.inUse {
		return nil, nil, boundary.ErrInUse
	}
	m.inUse = true
	return m.data, (*memoryMedium)(m), nil
}

type memoryMedium Memory

func (m *memoryMedium) WriteAt(data []byte, offset int64) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.data = append(m.data[:offset], data...)
	return len(data), nil
}

func (m *memoryMedium) Truncate(size int64) error {
	_, err := m.WriteAt(nil, size)
	return err
}

func (m *memoryMedium) Sync() error { return nil }

func (m *memoryMedium) Close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.inUse = false
	return nil
}
