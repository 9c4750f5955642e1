package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/codemode/codemode"
)

const (
	smallInput, largeInput = 8, 2000
	// stepsPerTiming makes a timing long enough to stand out from a process's start.
	stepsPerTiming = 4_000_000
)

// sweepRow is the processor time of one turn, in nanoseconds. The peer's is zero if it lacks the operation.
type sweepRow struct {
	name       string
	ours, peer float64
}

func (row sweepRow) ratio() float64 { return row.peer / row.ours }

// sweep times each built-in and syntax form against C QuickJS, and lists the worst first.
func (s *session) sweep() error {
	rt, err := codemode.New(codemode.Config{})
	if err != nil {
		return err
	}
	cases := readCases()
	operations, err := cases.operations(rt)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	s.cmrepl, err = buildCmrepl(dir)
	if err != nil {
		return err
	}
	var rows []sweepRow
	var untimed []string
	for _, op := range operations {
		if !s.only.MatchString(op.name) {
			continue
		}
		timed, err := s.timeOperation(rt, cases, op)
		if err != nil {
			untimed = append(untimed, fmt.Sprintf("- %s: %.80s", op.name, strings.SplitN(err.Error(), "\n", 2)[0]))
		}
		rows = append(rows, timed...)
	}
	s.printSweep(rows)
	fmt.Fprintf(s.out, "\nNot timed: %d\n%s\n", len(untimed), strings.Join(untimed, "\n"))
	return nil
}

func (s *session) timeOperation(rt *codemode.Runtime, cases sweepCases, op operation) (rows []sweepRow, err error) {
	if op.code == "" {
		return nil, errors.New("sweep/cases.txt has no case for it")
	}
	_, scales := cases.declarations(op.code)
	for _, n := range []int{smallInput, largeInput} {
		script := func(turns int) string { return cases.script(op, n, turns) }
		turns, err := turnsFor(rt, script)
		if err != nil {
			return rows, err
		}
		row := sweepRow{name: op.name}
		row.ours, err = s.timeTurn(s.ourProcess, script, turns)
		if err != nil {
			return rows, err
		}
		row.peer, _ = s.timeTurn(quickJSProcess, script, turns)
		if !scales {
			return []sweepRow{row}, nil
		}
		row.name += fmt.Sprintf(", n = %d", n)
		rows = append(rows, row)
	}
	return rows, nil
}

// turnsFor returns how many turns of a script take stepsPerTiming.
func turnsFor(rt *codemode.Runtime, script func(turns int) string) (int, error) {
	const few = 4
	var steps [2]int64
	for i := range steps {
		result := rt.Run(context.Background(), script(few*(i+1)))
		if !result.OK() {
			return 0, errors.New(result.Text())
		}
		steps[i] = result.Usage.Steps
	}
	return int(1 + stepsPerTiming*few/max(steps[1]-steps[0], few)), nil
}

// timeTurn runs a script with and without its turns. It goes by processor time, the
// collector's too, as that depends little on what else the machine does.
func (s *session) timeTurn(process func(script string) *exec.Cmd, script func(turns int) string, turns int) (float64, error) {
	best := [2]time.Duration{math.MaxInt64, math.MaxInt64}
	for range s.rounds {
		for i := range best {
			cmd := process(script(i * turns))
			out, err := cmd.Output()
			if _, err := outcome(string(out), err); err != nil {
				return 0, err
			}
			best[i] = min(best[i], cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
		}
	}
	return float64(max(best[1]-best[0], 1)) / float64(turns), nil
}

func (s *session) printSweep(rows []sweepRow) {
	slices.SortStableFunc(rows, func(a, b sweepRow) int {
		return cmp.Compare(cmp.Or(a.ratio(), math.Inf(1)), cmp.Or(b.ratio(), math.Inf(1)))
	})
	var ratios []float64
	s.heading("Operation", "Time", "C QuickJS", "Ratio")
	for _, row := range rows {
		cells := []string{row.name, fmt.Sprintf("%.0f ns", row.ours), "–", "–"}
		if row.peer > 0 {
			cells[2], cells[3] = fmt.Sprintf("%.0f ns", row.peer), formatRatio(row.ratio())
			ratios = append(ratios, row.ratio())
		}
		s.row(cells...)
	}
	s.row(fmt.Sprintf("**Geometric mean of %d**", len(ratios)), "", "", geometricMean(ratios))
}

func (s *session) ourProcess(script string) *exec.Cmd {
	return programFrom(exec.Command(s.cmrepl, "run", "-"), script)
}
