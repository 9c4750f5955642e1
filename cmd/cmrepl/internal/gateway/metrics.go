package gateway

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"net/http"
	runtimemetrics "runtime/metrics"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
)

// pingTimeout leaves a scrape time to finish when the store does not answer.
const pingTimeout = 2 * time.Second

// limitFlags gives the flag that sets the limit which a run has passed.
var limitFlags = map[boundary.Kind]string{
	boundary.StepLimitExceeded: "max-steps", boundary.MemoryLimitExceeded: "max-memory",
	boundary.TimeoutExceeded: "timeout", boundary.ToolCallLimitExceeded: "max-calls",
}

// metrics counts what has happened, for Prometheus. Its text format is written here, as loading
// the client library would slow the start of every cmrepl command.
type metrics struct {
	mu                              sync.Mutex
	runs, runSeconds, calls, limits series
}

// series holds the values of one metric, by their labels as they are written.
type series map[string]float64

func newMetrics() *metrics {
	return &metrics{runs: series{}, runSeconds: series{}, calls: series{}, limits: series{}}
}

var labelEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// labels takes names and values in turn.
func labels(pairs ...string) string {
	var written []string
	for pair := range slices.Chunk(pairs, 2) {
		written = append(written, pair[0]+`="`+labelEscapes.Replace(pair[1])+`"`)
	}
	return "{" + strings.Join(written, ",") + "}"
}

func (m *metrics) add(s series, amount float64, pairs ...string) {
	key := labels(pairs...)
	m.mu.Lock()
	defer m.mu.Unlock()
	s[key] += amount
}

// observer counts the calls of a run. One that is pending is counted when it ends for good.
func (m *metrics) observer(who *identity) codemode.Option {
	return codemode.WithObserver(codemode.Observer{CallEnded: func(call codemode.Call) {
		if !call.Replayed && call.Status != boundary.StatusPending {
			namespace, _, _ := strings.Cut(call.Tool.Path(), ".")
			m.add(m.calls, 1, "client", who.Name, "namespace", namespace, "status", string(call.Status))
		}
	}})
}

func (m *metrics) countRefusal(who *identity) {
	m.add(m.runs, 1, "client", who.Name, "outcome", "refused")
}

func (m *metrics) countRun(who *identity, result *codemode.Result, took time.Duration) {
	outcome := boundary.Kind("ok")
	if !result.OK() {
		outcome = result.Error.Kind
	}
	m.add(m.runs, 1, "client", who.Name, "outcome", string(outcome))
	m.add(m.runSeconds, took.Seconds(), "client", who.Name)
	if limit := limitFlags[outcome]; limit != "" {
		m.add(m.limits, 1, "client", who.Name, "limit", limit)
	}
}

// page is the answer to a scrape.
type page struct{ bytes.Buffer }

func (p *page) add(name, kind, help string, values series) {
	fmt.Fprintf(p, "# HELP cmrepl_%s %s\n# TYPE cmrepl_%[1]s %[3]s\n", name, help, kind)
	for _, key := range slices.Sorted(maps.Keys(values)) {
		fmt.Fprintf(p, "cmrepl_%s%s %.15g\n", name, key, values[key])
	}
}

func (p *page) addGauge(name, help string, value float64) {
	p.add(name, "gauge", help, series{"": value})
}

func (m *metrics) writeCounters(p *page) {
	m.mu.Lock()
	defer m.mu.Unlock()
	p.add("runs_total", "counter", "Runs and resumes, by how they ended.", m.runs)
	p.add("run_seconds_total", "counter", "The time that they took, waits included.", m.runSeconds)
	p.add("calls_total", "counter", "Tool calls, by how they ended.", m.calls)
	p.add("limits_passed_total", "counter", "Runs that a limit ended.", m.limits)
}

func (g *gateway) serveMetrics(w http.ResponseWriter, r *http.Request) {
	p, load := new(page), g.pool.load()
	g.metrics.writeCounters(p)
	p.addGauge("scripts_open", "Requests that are not yet answered.", float64(load.open))
	p.addGauge("scripts_computing", "Those that have a place among --max-runs.", float64(load.computing))
	p.addGauge("scripts_queued", "Those that wait for a place or for memory.", float64(load.queued))
	p.addGauge("pool_held_bytes", "The memory that scripts hold.", float64(load.held))
	p.addGauge("pool_capacity_bytes", "The memory that they may hold.", float64(g.pool.capacity))
	p.addGauge("memory_bytes", "The memory that Go has from the system.", goMemory())
	p.addGauge("memory_bound_bytes", "The memory that the gateway stays within.", float64(g.MemoryBound()))
	connected := series{}
	for name, is := range g.Upstream.ServersConnected() {
		connected[labels("server", name)] = oneIf(is)
	}
	p.add("upstream_up", "gauge", "Whether an MCP server is connected.", connected)
	if g.Store != nil {
		ctx, cancel := context.WithTimeout(r.Context(), pingTimeout)
		defer cancel()
		p.addGauge("store_up", "Whether the store answers.", oneIf(g.Store.Ping(ctx) == nil))
	}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	p.WriteTo(w)
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func goMemory() float64 {
	samples := []runtimemetrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	runtimemetrics.Read(samples)
	return float64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}

// serveHealth does not ask the store or the servers. Replicas share those, so all would be
// taken out of service at once, and no client would be told why.
func (g *gateway) serveHealth(w http.ResponseWriter) {
	switch {
	case g.intake.isClosed():
		http.Error(w, errDraining.Error(), http.StatusServiceUnavailable)
	case g.audit.failure() != nil:
		http.Error(w, errAuditFailed.Error(), http.StatusServiceUnavailable)
	default:
		fmt.Fprintln(w, "ok")
	}
}
