package journal

import (
	"bytes"
	"errors"
	"io"
	"sync"
)

// Store is a place for one journal. From Create or Open until the medium is closed, both must fail.
type Store interface {
	// Create fails if the place holds a journal.
	Create() (Medium, error)
	// Open returns all that was written.
	Open() ([]byte, Medium, error)
}

// Medium takes a journal's bytes. Every write is at the end.
type Medium interface {
	io.WriterAt
	io.Closer
	// Truncate drops a torn record.
	Truncate(size int64) error
	// Sync returns when all that was written would outlast a crash.
	Sync() error
}

var (
	errInUse  = errors.New("another run is using it")
	errExists = errors.New("it exists already, and a journal is never overwritten")
)

// Memory is a [Store] in memory. The zero value is empty.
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

// Create implements [Store].
func (m *Memory) Create() (Medium, error) {
	data, medium, err := m.Open()
	if len(data) > 0 {
		return nil, errors.Join(errExists, medium.Close())
	}
	return medium, err
}

// Open implements [Store].
func (m *Memory) Open() ([]byte, Medium, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.inUse {
		return nil, nil, errInUse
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
