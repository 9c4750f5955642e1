package study

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
)

// A table has a row for each model; several narrow ones fit a terminal however
// many models there are.
type table struct {
	title   string
	columns string
	row     func(f *figures) string
}

func tables() []table {
	return []table{
		{"Shares", "sessions\trequests\tin chains\ttokens in chains\tremovable", func(f *figures) string {
			return fmt.Sprintf("%d\t%d\t%.1f%%\t%.1f%%\t%.1f%%",
				f.Sessions, f.Total.Requests, 100*f.RequestShare, 100*f.InputTokenShare, 100*f.RemovableShare)
		}},
		{"Chain length", "chains\tmedian\t90th percentile\tlongest", func(f *figures) string {
			return fmt.Sprintf("%d\t%g\t%d\t%d", f.Chains.Count, f.Chains.Median, f.Chains.P90, f.Chains.Longest)
		}},
		{"Inside chains", "requests\tresult characters\tmodel time\ttool time", func(f *figures) string {
			in := f.InChains
			return fmt.Sprintf("%d\t%d\t%.1fs\t%.1fs", in.Requests, in.ResultChars, in.ModelMs/1000, in.ToolMs/1000)
		}},
		{"Input tokens", "total\tin chains\tcache read\tcache creation", func(f *figures) string {
			return fmt.Sprintf("%d\t%d\t%d\t%d",
				f.Total.InputTokens, f.InChains.InputTokens, f.Total.CacheReadTokens, f.Total.CacheCreationTokens)
		}},
	}
}

func (r *report) writeText(w io.Writer) error {
	out := bufio.NewWriter(w)
	overall := r.Overall
	overall.Model = "overall"
	rows := append(slices.Clone(r.Models), overall)
	for _, t := range tables() {
		cells := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
		fmt.Fprintf(cells, "%s\t%s\n", t.title, t.columns)
		for i := range rows {
			fmt.Fprintf(cells, "  %s\t%s\n", printable(rows[i].Model), t.row(&rows[i]))
		}
		cells.Flush()
		fmt.Fprintln(out)
	}
	fmt.Fprintf(out, "Verdict: %s (%s)\n", r.Verdict, r.Reason)
	for _, s := range overall.shares {
		fmt.Fprintf(out, "  %5.1f%% against a bar of %d%%: %s\n", 100*s.fraction(), s.bar, s.name)
	}
	fmt.Fprintf(out, "\n%s\n", strings.Join(slices.Concat(r.Notes, r.omissions()), "\n"))
	return out.Flush()
}

// omissions says what of the input is not in the figures.
func (r *report) omissions() []string {
	var lines []string
	if r.FilesWithoutData > 0 {
		lines = append(lines, fmt.Sprintf("Files with no request, not counted as sessions: %d", r.FilesWithoutData))
	}
	if r.CopiedRequests > 0 {
		lines = append(lines, fmt.Sprintf("Requests that a resumed or forked session repeats, counted once: %d", r.CopiedRequests))
	}
	if r.StrayCalls > 0 {
		lines = append(lines, fmt.Sprintf("Tool calls that follow no request, left out: %d", r.StrayCalls))
	}
	if r.UnreadableLines > 0 {
		lines = append(lines, "Left out: "+describeUnreadable(r.UnreadableLines, r.UnreadableExamples))
	}
	return lines
}

func describeUnreadable(count int64, examples []string) string {
	text := fmt.Sprintf("%d unreadable lines", count)
	if count == 1 {
		text = "1 unreadable line"
	}
	for _, example := range examples {
		text += "\n  " + printable(example)
	}
	return text
}

// printable quotes text that would otherwise steer the terminal or the table.
func printable(text string) string {
	if strings.ContainsFunc(text, func(c rune) bool { return !strconv.IsPrint(c) }) {
		return strconv.Quote(text)
	}
	return text
}
