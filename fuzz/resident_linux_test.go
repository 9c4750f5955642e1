//go:build !race

package fuzz

import (
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/internal/testkit/scripttest"
)

const (
	scatteredCases, honestCases = "testdata/runaway/scattered.txt", "testdata/runaway/honest.txt"
	smallBudget                 = 16 << 20
	// fixedCost is the pages of code and the tables of the collector that any first script brings in.
	fixedCost    = 4 << 20
	inOwnProcess = "CODEMODE_TEST_IN_OWN_PROCESS"
)

// runAlone runs a test again in a process of its own, with Go's default collector.
func runAlone(t *testing.T, pattern string) {
	t.Parallel()
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run", pattern)
	child.Env = append(os.Environ(), inOwnProcess+"=1", "GOGC=100", "GOMEMLIMIT=off")
	out, err := child.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Logf("%s", regexp.MustCompile(`grew by .*`).Find(out))
}

func peakResidentBytes(t *testing.T) int {
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		t.Fatal(err)
	}
	kibibytes, _ := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
	return kibibytes << 10
}

func TestResidentMemory(t *testing.T) {
	if os.Getenv(inOwnProcess) != "" {
		before := peakResidentBytes(t)
		scripttest.RunFile(t, scatteredCases, codemode.Limits{Memory: smallBudget})
		ratio := float64(peakResidentBytes(t)-before) / smallBudget
		t.Logf("grew by %.1f times the budget", ratio)
		if ratio > 4+fixedCost/float64(smallBudget) {
			t.Fail()
		}
		return
	}
	cases, err := os.ReadFile(scatteredCases)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(cases)) {
		if name, ok := strings.CutPrefix(strings.TrimSpace(line), "=== "); ok {
			t.Run(name, func(t *testing.T) { runAlone(t, "^"+t.Name()+"$") })
		}
	}
}

// fragmentedHeap is 2 GB of spans that are partly in use.
type fragmentedHeap struct {
	// records are of the sizes that a script's objects have, with few gaps, which scatters those most.
	records [][]*byte
	buffers [][]byte
}

func newFragmentedHeap() *fragmentedHeap {
	h := new(fragmentedHeap)
	for i := range 2_000_000 {
		h.records = append(h.records, make([]*byte, 6+2*(i%6)))
	}
	for i := range 450_000 {
		h.buffers = append(h.buffers, make([]byte, 2048+i%5*1024))
	}
	for i := 0; i < len(h.records); i += 17 {
		h.records[i] = nil
	}
	h.dropBuffers(2)
	return h
}

// dropBuffers keeps one in so many.
func (h *fragmentedHeap) dropBuffers(kept int) {
	for i := range h.buffers {
		if i%kept != 0 {
			h.buffers[i] = nil
		}
	}
	runtime.GC()
}

func TestHonestScriptsInAFragmentedHost(t *testing.T) {
	if os.Getenv(inOwnProcess) == "" {
		runAlone(t, "^"+t.Name()+"$")
		return
	}
	heap := newFragmentedHeap()
	// The host goes on fragmenting while the scripts run.
	time.AfterFunc(200*time.Millisecond, func() { heap.dropBuffers(6) })
	scripttest.RunFile(t, honestCases, codemode.Limits{Memory: smallBudget})
	runtime.KeepAlive(heap)
}
