package card

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
	"github.com/codemode/codemode/cmd/cmrepl/internal/terminal"
)

// state is how a status is shown.
type state struct {
	status     boundary.Status
	mark, word string
	style      terminal.Style
}

// states is in the order of the summary.
var states = [...]state{
	{boundary.StatusOK, "✓", "done", terminal.Green},
	{boundary.StatusPending, "•", "running", terminal.Cyan},
	{boundary.StatusFailed, "✗", "failed", terminal.Red},
	{boundary.StatusDenied, "⊘", "denied", terminal.Yellow},
	{boundary.StatusCancelled, "–", "cancelled", terminal.Grey},
	{boundary.StatusUnknown, "?", "unknown", terminal.Red},
	{statusPaused, "…", "pending", terminal.Yellow},
}

// statusPaused tells a call that waits for a resume from one that is running.
const statusPaused boundary.Status = "paused"

// list is the calls of one run.
type list struct {
	// entries is in call order. A call that waits its turn is not here yet.
	entries []entry
	began   time.Time
	// took is set when the run has ended.
	took time.Duration
}

// entry keeps no more of a call than a row can show.
type entry struct {
	number             int
	tool, input, error string
	progress           string
	state              *state
	started            time.Time // zero if its tool never ran
	duration           time.Duration
	cost               float64
}

func (l *list) entry(call codemode.Call) *entry {
	i, known := slices.BinarySearchFunc(l.entries, call.Index+1, func(e entry, number int) int { return e.number - number })
	if !known {
		l.entries = slices.Insert(l.entries, i, entry{number: call.Index + 1, tool: brief(call.Tool.Path()), input: brief(call.Input)})
	}
	return &l.entries[i]
}

func (l *list) note(call codemode.Call) {
	e := l.entry(call)
	e.state = &states[slices.IndexFunc(states[:], func(s state) bool { return s.status == call.Status })]
	e.duration, e.cost = call.Duration, call.Cost
	if call.Status == boundary.StatusPending {
		e.started = time.Now()
	} else if call.Status == boundary.StatusFailed {
		e.error = brief(call.Error)
	}
}

func describeProgress(report boundary.Progress) string {
	switch {
	case report.Total > 0:
		return strings.TrimSpace(fmt.Sprintf("%.0f%% %s", 100*report.Done/report.Total, brief(report.Message)))
	case report.Message != "":
		return brief(report.Message)
	}
	return fmt.Sprintf("%.10g", report.Done)
}

func brief[Text ~string | ~[]byte](text Text) string {
	const widestRow = 400
	return terminal.EscapeLine(strings.ToValidUTF8(string(text[:min(len(text), widestRow)]), ""))
}

// render gives a row to each of at most limit calls, one to the others, and one to the summary.
func (l *list) render(width, limit int, palette terminal.Palette) (rows []string) {
	shown := l.choose(limit)
	if hidden := l.describeHidden(shown); hidden != "" {
		rows = append(rows, palette.Paint(terminal.Grey, terminal.Clip(hidden, width)))
	}
	digits := len(strconv.Itoa(l.entries[len(l.entries)-1].number))
	for i := range l.entries {
		if shown[i] {
			rows = append(rows, l.entries[i].render(width, digits, palette))
		}
	}
	return append(rows, palette.Paint(terminal.Bold, terminal.Clip(l.summary(), width)))
}

// choose picks the calls most worth a row: the first that went wrong, those that have
// been running longest, and then the latest.
func (l *list) choose(limit int) (shown []bool) {
	shown = make([]bool, len(l.entries))
	pickFirst := func(quota int, statuses ...boundary.Status) {
		for i := 0; i < len(shown) && quota > 0; i++ {
			if !shown[i] && slices.Contains(statuses, l.entries[i].state.status) {
				shown[i], quota, limit = true, quota-1, limit-1
			}
		}
	}
	wrong := []boundary.Status{boundary.StatusFailed, boundary.StatusDenied, boundary.StatusUnknown, statusPaused}
	pickFirst(limit/2, wrong...)
	pickFirst(limit, boundary.StatusPending)
	pickFirst(limit, wrong...)
	for i := len(shown) - 1; i >= 0 && limit > 0; i-- {
		if !shown[i] {
			shown[i], limit = true, limit-1
		}
	}
	return shown
}

// describeHidden counts the calls that have no row by their tool, most first.
func (l *list) describeHidden(shown []bool) string {
	var tools []string
	counts, total := map[string]int{}, 0
	for i, e := range l.entries {
		if !shown[i] {
			counts[e.tool]++
			if counts[e.tool] == 1 {
				tools = append(tools, e.tool)
			}
			total++
		}
	}
	if total == 0 {
		return ""
	}
	slices.SortStableFunc(tools, func(a, b string) int { return counts[b] - counts[a] })
	for i, tool := range tools {
		tools[i] = fmt.Sprintf("%s ×%d", tool, counts[tool])
	}
	return fmt.Sprintf("… %d not shown: %s", total, strings.Join(tools, ", "))
}

func (l *list) summary() string {
	counts, cost := map[*state]int{}, 0.0
	for _, e := range l.entries {
		counts[e.state]++
		cost += e.cost
	}
	var parts []string
	for i := range states {
		if n := counts[&states[i]]; n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", states[i].word))
		}
	}
	text := fmt.Sprintf("%s in %s: %s", cli.Count(len(l.entries), "call"), cli.FormatDuration(cmp.Or(l.took, time.Since(l.began))), strings.Join(parts, ", "))
	if cost != 0 {
		text += "; " + formatCost(cost)
	}
	return text
}

func formatCost(cost float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(cost, 'g', 6, 64), 64)
	return "cost " + strconv.FormatFloat(rounded, 'f', -1, 64)
}

// render lays out a row: the state and number, the call, and its figures at the right.
func (e *entry) render(width, digits int, palette terminal.Palette) string {
	label := fmt.Sprintf("%s %-9s", e.state.mark, e.state.word)
	number, figures := fmt.Sprintf(" %*d ", digits, e.number), e.figures()
	room := width - terminal.Width(label+number+figures)
	if room < 1 {
		return terminal.Clip(label+number+e.tool, width)
	}
	call, reason := e.tool+" "+e.input, ""
	remark, style := e.error, terminal.Red
	if e.state.status == boundary.StatusPending {
		remark, style = e.progress, terminal.Cyan
	}
	if remark != "" {
		reason = terminal.Clip(" → "+remark, max(room/2, room-terminal.Width(call)))
	}
	call = terminal.Clip(call, room-terminal.Width(reason))
	if figures != "" {
		figures = strings.Repeat(" ", max(room-terminal.Width(call+reason), 0)) + palette.Paint(terminal.Grey, figures)
	}
	return palette.Paint(e.state.style, label) + palette.Paint(terminal.Grey, number) + call + palette.Paint(style, reason) + figures
}

func (e *entry) figures() (text string) {
	if e.cost != 0 {
		text = "  " + formatCost(e.cost)
	}
	switch {
	case e.started.IsZero():
		return text
	case e.state.status == boundary.StatusPending:
		return text + "  " + cli.FormatDuration(time.Since(e.started))
	}
	return text + "  " + cli.FormatDuration(e.duration)
}
