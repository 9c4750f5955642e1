package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/dop251/goja"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
)

//go:embed small-script.js
var smallScript string

//go:embed workloads/group.js
var groupWorkload string

// contest is one cost of embedding, beside the way that a host would otherwise pay it.
type contest struct {
	name, peerName string
	repeats        int
	// prepare returns our job and the peer's. They may use ctx, which ends with the contest.
	prepare func(ctx context.Context) (us, peer job, err error)
}

var contests = []contest{
	{"Small script, source to result", "goja, fresh VM", 2000, smallScriptJobs},
	{"1,000 tool calls in sequence", "goja through JSON", 20, callJobs(
		`let sum = 0; for (let id = 0; id < 1000; id++) sum += (await tools.orders.lookup({ id })).total; return sum;`)},
	{"1,000 tool calls at once", "goja through JSON", 20, callJobs(
		`const all = await Promise.all(Array.from({ length: 1000 }, (_, id) => tools.orders.lookup({ id })));
		return all.reduce((sum, order) => sum + order.total, 0);`)},
	{"10 MB reply as JSON", "encoding/json", 3, replyJobs(boundary.JSON)},
	{"The same reply as CBOR", "encoding/json", 3, replyJobs(boundary.CBOR)},
	{"4,000 small scripts on two cores", "ourselves on one", 1, coreJobs(smallScript, 4000)},
	{"8 group workloads on two cores", "ourselves on one", 1, coreJobs(groupWorkload, 8)},
	{"One call through the gateway", "a direct MCP call", 500, gatewayJobs},
}

func (s *session) compareEmbedding() error {
	s.heading("Work", "Time", "Allocations", "Peer", "Its time", "Ratio")
	for _, c := range contests {
		if s.only.MatchString(c.name) {
			if err := s.hold(c); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *session) hold(c contest) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	us, peer, err := c.prepare(ctx)
	if err != nil {
		return fmt.Errorf("%s: %w", c.name, err)
	}
	t := s.race(timed(us, c.repeats), timed(peer, c.repeats))
	if err := agree(c.name, t[0], t[1]); err != nil {
		return err
	}
	s.row(c.name, t[0].String(), fmt.Sprint(t[0].allocs), c.peerName, t[1].String(), formatRatio(t[0].ratioTo(t[1])))
	return nil
}

func smallScriptJobs(context.Context) (us, peer job, err error) {
	rt, err := codemode.New(codemode.Config{})
	return ours(rt, smallScript), onGoja(smallScript, nil), err
}

type query struct {
	ID int `json:"id"`
}

type order struct {
	ID       int      `json:"id"`
	Customer string   `json:"customer"`
	Total    float64  `json:"total"`
	Items    []string `json:"items"`
}

func lookup(_ context.Context, q query) (order, error) {
	return order{q.ID, "customer", float64(q.ID) / 4, []string{"book", "lamp"}}, nil
}

func callJobs(script string) func(context.Context) (us, peer job, err error) {
	return func(context.Context) (us, peer job, err error) {
		rt, err := codemode.New(codemode.Config{Tools: catalog.Namespace("orders", "", catalog.Func("lookup", "", catalog.ReadOnly, lookup))})
		const tools = `const tools = { orders: { lookup: (input) => bridge(JSON.stringify(input)).then(JSON.parse) } };`
		return ours(rt, script), onGoja(tools+script, bridgeLookup), err
	}
}

// bridgeLookup is the least that a goja host could do: it answers on the script's
// own goroutine, and validates and records nothing.
func bridgeLookup(vm *goja.Runtime) error {
	return vm.Set("bridge", func(input string) (*goja.Promise, error) {
		var q query
		if err := json.Unmarshal([]byte(input), &q); err != nil {
			return nil, err
		}
		found, _ := lookup(context.Background(), q)
		reply, err := json.Marshal(found)
		promise, resolve, _ := vm.NewPromise()
		return promise, errors.Join(err, resolve(string(reply)))
	})
}

// bigReply makes about 10 MB of records.
const bigReply = `return Array.from({ length: 48000 }, (_, id) => ({
	id, title: 'Fix "thing" ' + id * 7919 % 100003 + (id % 10 ? "" : " in café"), score: id % 1000 / 8, open: id % 3 === 0, milestone: null,
	user: { login: "user" + id % 400, url: "https://example.test/users/" + id % 400 }, tags: ["a", "b" + id % 9], created: "2026-03-04T05:06:07Z",
}))`

func replyJobs(format boundary.Format) func(context.Context) (us, peer job, err error) {
	return func(ctx context.Context) (us, peer job, err error) {
		maker, err := codemode.New(codemode.Config{})
		if err != nil {
			return nil, nil, err
		}
		text := maker.Run(ctx, bigReply).Value
		reply := text
		if format == boundary.CBOR {
			reply = maker.Run(ctx, bigReply, codemode.WithCBOR()).Value
		}
		rt, err := codemode.New(codemode.Config{Tools: catalog.Namespace("api", "", catalog.Raw(catalog.Spec{
			Name: "list", Effect: catalog.ReadOnly, Format: format,
			Handler: func(context.Context, boundary.Data) (boundary.Data, error) { return reply, nil },
		}))})
		return ours(rt, `(await tools.api.list()).length`), func() (string, error) {
			var records any
			err := json.Unmarshal(text.Bytes, &records)
			list, _ := records.([]any)
			return fmt.Sprint(len(list)), err
		}, err
	}
}

func coreJobs(script string, runs int) func(context.Context) (us, peer job, err error) {
	return func(context.Context) (us, peer job, err error) {
		rt, err := codemode.New(codemode.Config{})
		return onCores(2, ours(rt, script), runs), onCores(1, ours(rt, script), runs), err
	}
}

// onCores shares some runs of j among goroutines, one for each core that Go may use.
func onCores(cores int, j job, runs int) job {
	return func() (string, error) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		results := make([]timing, cores)
		var workers sync.WaitGroup
		for i := range results {
			workers.Go(func() { results[i] = repeat(j, runs/cores) })
		}
		workers.Wait()
		return results[0].result, errors.Join(results[0].err, results[cores-1].err)
	}
}
