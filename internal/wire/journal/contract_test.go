package journal_test

import (
	"path/filepath"
	"testing"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/testkit/storetest"
	"github.com/codemode/codemode/internal/wire/journal"
)

func TestMemory(t *testing.T) {
	storetest.Journal(t, func() boundary.Journal { return new(journal.Memory) })
}

func TestFile(t *testing.T) {
	storetest.Journal(t, func() boundary.Journal { return journal.File(filepath.Join(t.TempDir(), "run")) })
}
