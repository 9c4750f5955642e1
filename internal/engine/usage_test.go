package engine_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/codemode/codemode"
)

// A tenth of the default steps leaves room for ten times the work, and a
// memory limit that is not far above what is live brings heap walks into the count.
func TestWorkloadsCostTheSameEachTime(t *testing.T) {
	rt, err := codemode.New(codemode.Config{Limits: codemode.Limits{Steps: 50_000_000, Memory: 48 << 20}})
	if err != nil {
		t.Fatal(err)
	}
	paths, _ := filepath.Glob("../../bench/workloads/*.js")
	if len(paths) == 0 {
		t.Skip("bench is a module of its own, and is not here")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			first, second := rt.Run(t.Context(), string(source)), rt.Run(t.Context(), string(source))
			if !first.OK() {
				t.Fatal(first.Text())
			}
			if first.Usage != second.Usage {
				t.Errorf("one run used %+v, and the next %+v", first.Usage, second.Usage)
			}
		})
	}
}
