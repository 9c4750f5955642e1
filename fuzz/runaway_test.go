package fuzz

import (
	"testing"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/internal/testkit/scripttest"
)

// TestRunaway runs the scripts that try to outlast or outgrow their budgets. The budgets
// are small, to be quick: the same cases hold with 64 MiB and the default steps.
func TestRunaway(t *testing.T) {
	for name, limits := range map[string]codemode.Limits{
		"steps":    {Memory: 32 << 20, Steps: 3_000_000},
		"memory":   {Memory: 8 << 20},
		"held":     {Memory: 8 << 20},
		"garbage":  {},
		"linear":   {Memory: 64 << 20, Steps: 6_000_000},
		"honest":   {Memory: 16 << 20},
		"deep":     {Memory: 64 << 20},
		"overflow": {Memory: 64 << 20},
		"source":   {Memory: 8 << 20},
		"large":    {Memory: 8 << 20, Steps: 3_000_000},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			scripttest.RunFile(t, "testdata/runaway/"+name+".txt", limits)
		})
	}
}
