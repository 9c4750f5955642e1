package card

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/cmd/cmrepl/internal/terminal"
)

func listOf(t *testing.T, script string) *list {
	l := &list{took: 1500 * time.Millisecond}
	note := func(call codemode.Call) {
		call.Duration = 20 * time.Millisecond
		l.note(call)
	}
	classify := func(ctx context.Context, text string) (string, error) {
		boundary.ReportCost(ctx, 0.0001)
		if text == "" {
			return "", catalog.Failf("no\ntext")
		}
		return text, nil
	}
	rt, err := codemode.New(codemode.Config{Tools: catalog.Func("classify", "", catalog.ReadOnly, classify), Observer: codemode.Observer{CallStarted: note, CallEnded: note}})
	if err != nil {
		t.Fatal(err)
	}
	if result := rt.Run(t.Context(), script); !result.OK() {
		t.Fatal(result.Text())
	}
	return l
}

const threeCalls = `await Promise.allSettled(["a", "", "日本語".repeat(200)].map((text) => tools.classify(text)))`

func TestRowsShowCostAndDuration(t *testing.T) {
	want := []string{
		`✓ done      1 classify "a"                 cost 0.0001  20ms`,
		`✗ failed    2 classify "" → no\ntext       cost 0.0001  20ms`,
		`✓ done      3 classify "日本語日本語日本…  cost 0.0001  20ms`,
		`3 calls in 1.5s: 2 done, 1 failed; cost 0.0003`,
	}
	if diff := cmp.Diff(want, listOf(t, threeCalls).render(60, maxRows, false)); diff != "" {
		t.Error(diff)
	}
}

func TestRowsFitAnyScreen(t *testing.T) {
	l := listOf(t, threeCalls)
	for width := range 100 {
		for limit := range 4 {
			rows := l.render(width, limit, false)
			for _, row := range rows {
				if terminal.Width(row) > width || strings.Contains(row, "\n") || len(rows) > limit+2 {
					t.Fatalf("at %d by %d: %q", width, limit, rows)
				}
			}
		}
	}
}
