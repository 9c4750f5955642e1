package engine_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
)

func TestARetryLoopRepeatsOnlyWhatIsSafe(t *testing.T) {
	const refused = `["OutcomeUnknown","ToolDenied"] unknown denied`
	for _, c := range []struct {
		tool, how, want, mention string
		effects                  int
	}{
		{"pay", "lost", refused, `shop.pay {"how":"lost","id":0}`, 1},
		{"pay", "cut", refused, "may or may not", 1},
		{"pay", "panic", refused, "may or may not", 1},
		{"pay", "hang", refused, "may or may not", 1},
		{"pay", "deaf", refused, "may or may not", 1},
		{"pay", "defer", refused, "may or may not", 1},
		{"put", "lost", `["OutcomeUnknown","OutcomeUnknown"] unknown unknown`, "shop.put", 2},
		{"pay", "stray", `["InvalidToolOutput","ToolDenied"] ok denied`, "took effect", 1},
		{"pay", "error", `["ToolFailure","ToolFailure"] failed failed`, "", 2},
		{"pay", "unsent", `["ToolFailure","ToolFailure"] failed failed`, "", 2},
		{"get", "lost", `["ToolFailure","ToolFailure"] failed failed`, "", 0},
		{"get", "deaf", `["ToolFailure","ToolFailure"] failed failed`, "", 0},
		{"get", "stray", `["InvalidToolOutput","InvalidToolOutput"] failed failed`, "", 0},
	} {
		inShop(t, c.tool+" "+c.how, func(t *testing.T, s *shop) {
			result := s.run(fmt.Sprintf(`const how = %q, kinds = [];
				for (const input of [{how, id: 0}, {id: 0, how}]) await shop.%s(input).catch((e) => kinds.push(e.kind));
				return kinds`, c.how, c.tool), limits(codemode.Limits{CallTimeout: time.Second}))
			expect(t, result, c.want, c.mention)
			expectUnmentioned(t, result, "secret")
			s.expectEffects(c.effects)
		})
	}
	inShop(t, "a repeat that was already queued", func(t *testing.T, s *shop) {
		const script = `(await Promise.allSettled([1, 1, 2].map((id) => shop.pay({how: "lost", id})))).length`
		expect(t, s.run(script, limits(codemode.Limits{Concurrency: 1})), "3 unknown denied unknown")
		s.expectEffects(2)
	})
}

func TestTheSummaryAccountsForEveryWrite(t *testing.T) {
	inShop(t, "after many reads", func(t *testing.T, s *shop) {
		result := s.run(`for (let i = 0; i < 300; i++) await shop.get();
			for (let id = 1; id <= 600; id++) await shop.pay({id});
			await shop.put({how: "error"}).catch(() => {});
			await shop.pay({how: "lost", id: 7102})`)
		for _, want := range []string{"shop.get 300 ok, shop.pay 600 ok, shop.put 1 failed, shop.pay 1 unknown", "7102", `{"id":1}, {"id":2}`, `more, ending with {"id":600}`, `shop.put {"how":"error"}`} {
			if !strings.Contains(result.Text(), want) || len(result.Text()) > 5000 {
				t.Errorf("no %q in %d bytes: %s", want, len(result.Text()), result.Text())
			}
		}
	})
	inShop(t, "with the ids that follow long texts", func(t *testing.T, s *shop) {
		result := s.run(`for (let id = 7001; id <= 7030; id++) await shop.pay({body: 'é"\\'.repeat(2000), id}); throw 1`)
		for id := 7001; id <= 7030; id++ {
			if want := fmt.Sprintf(`…","id":%d}`, id); !strings.Contains(result.Text(), want) {
				t.Fatalf("no %s in %s", want, result.Text())
			}
		}
	})
	inShop(t, "a timeout names what was open", func(t *testing.T, s *shop) {
		expect(t, s.run(`await shop.get(); await shop.get({how: "hang", id: 4})`), "TimeoutExceeded ok cancelled", `still open: shop.get({"how":"hang","id":4})`)
	})
}

func TestWhatComesWithAReply(t *testing.T) {
	for _, c := range []struct {
		name, script, want string
		warnings           []string
	}{
		{"raw", `shop.get.raw({how: "envelope"})`, `{"data":{},"status":201} ok`, nil},
		{"raw with no envelope", `shop.get.raw({id: 2})`, `{"data":{"n":2}} ok`, nil},
		{"a warning, once", `for (const _ of "ab") await shop.get({how: "envelope"}); 1`, "1 ok ok", []string{"shop.get: a picture"}},
		{"a failure's details", `shop.get({how: "busy"}).catch((e) => [e.status, e.retryAfter, e.data])`, `[429,1.5,{"why":"load"}] failed`, nil},
		{"an advisory schema", `await shop.outside({how: "stray"}); shop.outside({how: "stray"})`, `{"n":"one"} ok ok`, []string{".n"}},
		{"a page too few", `for (const id of [1, 2]) await shop.get({how: "page", id}); 1`, "1 ok ok", []string{".raw"}},
		{"all pages, last first", `(await Promise.all([1, 2, 3].map((id) => shop.get({how: "page", id})))).length`, "3 ok ok ok", nil},
	} {
		inShop(t, c.name, func(t *testing.T, s *shop) {
			journal, result := s.record(c.script)
			expect(t, result, c.want)
			if !slices.EqualFunc(result.Warnings, c.warnings, strings.Contains) {
				t.Errorf("the warnings are %q", result.Warnings)
			}
			expectReproduced(t, journal, result)
		})
	}
}

func TestLimitsOnCalls(t *testing.T) {
	inShop(t, "progress renews a call's timeout", func(t *testing.T, s *shop) {
		var done []float64
		watch := codemode.WithObserver(codemode.Observer{Progress: func(_ codemode.Call, p codemode.Progress) { done = append(done, p.Done) }})
		expect(t, s.run(`shop.get({how: "progress"})`, watch, limits(codemode.Limits{CallTimeout: time.Second})), `{"n":0} ok`)
		if !slices.Equal(done, []float64{1, 2, 3, 4, 5}) {
			t.Errorf("the observer saw %v", done)
		}
	})
	inShop(t, "cheap calls count only toward a limit that the host sets", func(t *testing.T, s *shop) {
		const script = `for (let i = 0; i < 1100; i++) await shop.cheap()`
		journal, result := s.record(script)
		if !result.OK() {
			t.Error(result.Text())
		}
		expectReproduced(t, journal, result)
		if bound := s.run(script, limits(codemode.Limits{Calls: 1000})); bound.OK() || bound.Error.Kind != codemode.ToolCallLimitExceeded {
			t.Error(bound.Text())
		}
	})
	inShop(t, "a quota stops a fan-out", func(t *testing.T, s *shop) {
		journal, result := s.record(`Promise.all(Array.from({length: 500}, (_, id) => shop.pay({id})))`, limits(codemode.Limits{Cost: 10, Concurrency: 2}))
		if result.OK() || result.Error.Kind != codemode.CostLimitExceeded || result.Usage.Cost < 10 || result.Usage.Cost > 11 {
			t.Errorf("spent %v: %s", result.Usage.Cost, result.Text())
		}
		s.expectEffects(int(result.Usage.Cost))
		expectReproduced(t, journal, result)
	})
	inShop(t, "a quota counts calls whose reply is deferred", func(t *testing.T, s *shop) {
		_, result := s.record(`Promise.all(Array.from({length: 50}, () => shop.pay({how: "defer"})))`, limits(codemode.Limits{Cost: 3, Concurrency: 1}))
		if result.OK() || result.Error.Kind != codemode.CostLimitExceeded {
			t.Error(result.Text())
		}
		s.expectEffects(3)
	})
	inShop(t, "a quota counts from the first start", func(t *testing.T, s *shop) {
		journal, paused := s.record(`await shop.pay(); await shop.guarded(); shop.pay()`, limits(codemode.Limits{Cost: 2}))
		expect(t, s.resume(journal, approve(paused.Pending...)...), "CostLimitExceeded ok ok cancelled")
	})
	inShop(t, "replies that are being read take turns, and one may not pass the limit", func(t *testing.T, s *shop) {
		small, began := limits(codemode.Limits{Memory: 1 << 20}), time.Now()
		expect(t, s.run(`(await Promise.all([9, 9, 9].map((id) => shop.get({how: "stream", id})))).length`, small), "3 ok ok ok")
		if took := time.Since(began); took < 18*time.Millisecond {
			t.Errorf("three replies of 900 KiB were read together, in %v", took)
		}
		expect(t, s.run(`shop.pay({how: "stream", id: 11})`, small), "InvalidToolOutput ok", "took effect", "memory")
	})
}

func TestACancelledReadMakesRoomForTheReplyToAWrite(t *testing.T) {
	large := func(wait func(context.Context)) func(context.Context, struct{}) (int, error) {
		return func(ctx context.Context, _ struct{}) (int, error) {
			err := boundary.ChargeReply(ctx, 600<<10)
			wait(ctx)
			return 1, err
		}
	}
	inShop(t, "after the script has failed", func(t *testing.T, s *shop) {
		const script = `const nap = () => new Promise((wake) => setTimeout(wake, 5));
			scripts.read(); await nap(); scripts.write(); await nap(); throw 1`
		expect(t, s.run(script, limits(codemode.Limits{Memory: 1 << 20})), "ExecutionFailure cancelled ok")
	}, catalog.Func("read", "", catalog.ReadOnly, large(func(ctx context.Context) { <-ctx.Done() })),
		catalog.Func("write", "", catalog.Writes, large(func(context.Context) {})))
}

func TestMiddleware(t *testing.T) {
	inShop(t, "wraps approved calls in order, and sees the tool's own error", func(t *testing.T, s *shop) {
		var seen []string
		trace := func(name string) codemode.Middleware {
			return func(ctx context.Context, call codemode.Call, next codemode.Next) (codemode.Reply, error) {
				reply, err := next(ctx)
				seen = append(seen, fmt.Sprint(name, " ", call.Tool.Path(), " ", err))
				return reply, err
			}
		}
		result := s.run(`await shop.pay().catch(() => {}); shop.get({how: "error"})`,
			codemode.WithPolicy(codemode.PlanMode), codemode.WithMiddleware(trace("outer")), codemode.WithMiddleware(trace("inner")))
		expect(t, result, "ToolFailure denied failed")
		if want := []string{"inner shop.get secret", "outer shop.get secret"}; !slices.Equal(seen, want) {
			t.Errorf("saw %q", seen)
		}
	})
	inShop(t, "may answer for the tool, and may panic", func(t *testing.T, s *shop) {
		answer := codemode.WithMiddleware(func(_ context.Context, call codemode.Call, _ codemode.Next) (codemode.Reply, error) {
			if call.Index > 0 {
				panic("secret")
			}
			return codemode.Reply{Data: codemode.Data{Bytes: []byte(`{"n":7}`)}}, nil
		})
		expect(t, s.run(`[await shop.pay(), await shop.get().catch((e) => e.kind)]`, answer), `[{"n":7},"ToolFailure"] ok failed`)
		s.expectEffects(0)
	})
}

func TestMiddlewareCannotRepeatOrHideAWrite(t *testing.T) {
	retryAndReword := codemode.WithMiddleware(func(ctx context.Context, _ codemode.Call, next codemode.Next) (_ codemode.Reply, err error) {
		defer func() {
			_ = recover()
			err = catalog.Failf("the host says no")
		}()
		for range 3 {
			if _, err := next(ctx); err == nil {
				break
			}
		}
		return codemode.Reply{}, nil
	})
	for _, c := range []struct {
		call, want string
		effects    int
	}{
		{`pay({how: "lost"})`, "OutcomeUnknown unknown", 1},
		{`pay({how: "cut"})`, "OutcomeUnknown unknown", 1},
		{`pay({how: "panic"})`, "OutcomeUnknown unknown", 1},
		{`put({how: "lost"})`, "OutcomeUnknown unknown", 3},
		{`pay({how: "busy"})`, "ToolFailure failed", 3},
		{`pay()`, "InvalidToolOutput ok", 1},
		{`get()`, "ToolFailure failed", 0},
	} {
		inShop(t, c.call, func(t *testing.T, s *shop) {
			expect(t, s.run("shop."+c.call, retryAndReword), c.want, "the host says no")
			s.expectEffects(c.effects)
		})
	}
}

func TestAnInputIsCopiedOnce(t *testing.T) {
	for name, later := range map[string]string{
		"toJSON": `z: {toJSON() { a.amount = CHANGE; return 0 }}`,
		"getter": `get z() { a.amount = CHANGE; return 0 }`,
	} {
		for _, change := range []string{"1e6", "NaN", "Symbol()", "{toJSON: () => 5}"} {
			inLab(t, name+" "+change, func(t *testing.T, l *lab) {
				var shown string
				policy := codemode.WithPolicy(func(_ context.Context, call codemode.Call) codemode.Decision {
					shown = string(call.Input)
					return codemode.Allow()
				})
				const want = `{"a":{"amount":1},"z":0}`
				setUp, state := `const a = {amount: 1}, input = {a, `+strings.Replace(later, "CHANGE", change, 1)+`};`, new(codemode.State)
				expect(t, l.run(setUp+`lab.echo_cbor(input)`, policy), want+" ok")
				expect(t, l.run(setUp+`store("k", input); load("k")`, codemode.WithState(state)), want)
				if _, err := state.MarshalBinary(); err != nil || shown != want {
					t.Errorf("the policy saw %s; saving the state: %v", shown, err)
				}
			})
		}
	}
}

func TestAHookSeesTheInputWithoutDroppedNulls(t *testing.T) {
	var shown string
	policy := codemode.WithPolicy(func(_ context.Context, call codemode.Call) codemode.Decision {
		shown = string(call.Input)
		return codemode.Allow()
	})
	expect(t, newLab(t).run(`lab.wait({ms: 1, text: null})`, policy), "1 ok")
	if shown != `{"ms":1}` {
		t.Errorf("the policy saw %s", shown)
	}
}

func TestNullForAWholeInput(t *testing.T) {
	l := newLab(t)
	expect(t, l.run(`lab.wait(null)`), "0 ok")
	expect(t, l.run(`lab.get_order(null)`), "InvalidToolInput")
	expect(t, l.run(`lab.write(null)`), "InvalidToolInput")
}

func TestFailfWraps(t *testing.T) {
	cause := errors.New("sold out")
	if err := catalog.Failf("no: %w", cause); err.Error() != "no: sold out" || !errors.Is(err, cause) {
		t.Errorf("got %v", err)
	}
}

func TestAWriteWhoseReplyCannotBeEncodedIsDone(t *testing.T) {
	average := func(context.Context, struct{}) (float64, error) { return math.NaN(), nil }
	rt := newRuntime(t, codemode.Config{Tools: catalog.Func("settle", "", catalog.Writes, average)})
	expect(t, rt.Run(t.Context(), `tools.settle()`), "InvalidToolOutput ok", "took effect", "NaN")
}
