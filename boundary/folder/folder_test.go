package folder

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/testkit/storetest"
)

func open(t testing.TB) *Store {
	store, err := Open(filepath.Join(t.TempDir(), "a [store]"))
	if err != nil {
		t.Fatal(err)
	}
	return store
}

func TestContract(t *testing.T) { storetest.Store(t, open(t)) }

func TestOtherFilesAreLeftAlone(t *testing.T) {
	store := open(t)
	other := filepath.Join(store.dir, "project")
	if err := errors.Join(os.Mkdir(other, 0o700), os.WriteFile(filepath.Join(other, "list.json"), []byte("[]"), 0o600)); err != nil {
		t.Fatal(err)
	}
	if runs, err := store.Runs(t.Context(), boundary.RunFilter{}); len(runs) > 0 || err != nil {
		t.Errorf("got %v, %v", runs, err)
	}
}

func TestACrashInACommitLeavesAllOrNothing(t *testing.T) {
	for written, want := range map[string]int{"": 0, "en": 0, "end": 1} {
		store := open(t)
		dir := store.ownerDir("ada")
		func() {
			defer func() { _ = recover() }()
			_, _ = dir.commit(boundary.StateChanges{"k": {0x01}}, intent{Journal: "run", Size: 3}, func() error {
				panic(errors.Join(errors.New("crash"), os.WriteFile(dir.file("run"), []byte(written), 0o600)))
			})
		}()
		if state, err := store.State(t.Context(), "ada"); err != nil || len(state.Keys()) != want {
			t.Errorf("with %q in the journal: %v, %v", written, state.Keys(), err)
		}
	}
}

func BenchmarkStore(b *testing.B) { storetest.Benchmark(b, open(b)) }
