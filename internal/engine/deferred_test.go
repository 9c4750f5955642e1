package engine_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/catalog"
)

type counted struct {
	N int `json:"n"`
}

// expectListed checks that a journal says, without being run, what the result said.
func expectListed(t *testing.T, journal codemode.Journal, paused *codemode.Result) {
	t.Helper()
	info, err := codemode.InspectJournal(journal)
	if err != nil || info.State != codemode.RunPaused {
		t.Fatalf("got %+v, %v", info, err)
	}
	if diff := cmp.Diff(paused.Pending, info.Pending); diff != "" {
		t.Error(diff)
	}
}

func TestDeferredReplies(t *testing.T) {
	const two = `(await Promise.allSettled([shop.get({how: "defer", id: 1}), shop.pay({how: "defer", id: 2})])).map((r) => r.value?.n ?? r.reason.message)`
	inShop(t, "come one at a time, in any order, and are billed once", func(t *testing.T, s *shop) {
		journal, first := s.record(two)
		expect(t, first, "Paused pending pending", "answered")
		expectListed(t, journal, first)
		if call := first.Pending[1]; call.Needs != codemode.NeedsReply || string(call.Details) != `{"question":2}` {
			t.Errorf("pending: %+v", call)
		}
		second := s.resume(journal, codemode.WithReply(first.Pending[1].ID, catalog.Failf("declined")))
		expect(t, second, "Paused pending failed")
		expectListed(t, journal, second)
		third := s.resume(journal, codemode.WithReply(first.Pending[0].ID, counted{5}))
		expect(t, third, `[5,"declined"] ok failed`)
		s.expectEffects(1)
		expectReproduced(t, journal, third)
		if a, b, c := first.Usage.Own(), second.Usage.Own(), third.Usage.Own(); a.Cost != 2 || b.Cost+c.Cost != 0 || a.ToolCalls != 2 || c.ToolCalls != 0 || third.Usage.Cost != 2 {
			t.Errorf("the runs spent %+v, %+v and %+v", a, b, c)
		}
	})
	inShop(t, "one is enough for a race", func(t *testing.T, s *shop) {
		journal, paused := s.record(`Promise.race([1, 2].map((id) => shop.get({how: "defer", id})))`)
		result := s.resume(journal, codemode.WithReply(paused.Pending[1].ID, counted{2}))
		expect(t, result, `{"n":2} cancelled ok`)
		expectReproduced(t, journal, result)
	})
	inShop(t, "the script gets as far as it can first", func(t *testing.T, s *shop) {
		_, paused := s.record(`const answer = shop.get({how: "defer"}); await shop.get(); await shop.pay(); answer`)
		expect(t, paused, "Paused pending ok ok")
	})
	inShop(t, "after an approval", func(t *testing.T, s *shop) {
		journal, asked := s.record(`shop.guarded({how: "defer"})`)
		expect(t, s.resume(journal, codemode.WithReply(asked.Pending[0].ID, counted{})), "JournalFailure pending", "not deferred")
		paused := s.resume(journal, approve(asked.Pending...)...)
		expectListed(t, journal, paused)
		expect(t, s.resume(journal, codemode.WithReply(paused.Pending[0].ID, counted{3})), `{"n":3} ok`)
		s.expectEffects(1)
	})
	inShop(t, "an answer that does not fit changes nothing", func(t *testing.T, s *shop) {
		journal, paused := s.record(two)
		id, before := paused.Pending[1].ID, string(journal.Bytes())
		expect(t, s.resume(journal, codemode.WithReply(id, map[string]string{"n": "x"})), "JournalFailure pending pending", "expected integer")
		expect(t, s.resume(journal, codemode.WithRecovery(id, codemode.Retry())), "JournalFailure pending pending", "not a write whose outcome is unknown")
		expect(t, s.resume(journal, codemode.WithDecision(id, codemode.Deny("no"))), "JournalFailure pending pending", "cannot be denied")
		expect(t, s.resume(journal, codemode.WithReply(id, func() {})), "InternalError", "WithReply")
		if string(journal.Bytes()) != before {
			t.Error("the journal has changed")
		}
	})
	inShop(t, "an undeclared error is concealed", func(t *testing.T, s *shop) {
		journal, paused := s.record(`shop.get({how: "defer"})`)
		result := s.resume(journal, codemode.WithReply(paused.Pending[0].ID, errors.New("secret")))
		expect(t, result, "ToolFailure failed", "reference")
		expectUnmentioned(t, result, "secret")
	})
	inShop(t, "need a journal", func(t *testing.T, s *shop) {
		expect(t, s.run(`shop.get({how: "defer"})`), "ToolFailure failed", "without a journal")
	})
}

func TestAnUnknownOutcomePausesAJournaledRun(t *testing.T) {
	const script = `for (let i = 0; i < 3; i++) try { return await shop.pay({how: "lost"}) } catch {}`
	inShop(t, "until the host says what happened", func(t *testing.T, s *shop) {
		journal, first := s.record(script)
		expect(t, first, "Paused unknown", "may have had")
		expectListed(t, journal, first)
		second := s.resume(journal, codemode.WithRecovery(first.Pending[0].ID, codemode.Retry()))
		expect(t, second, "Paused unknown")
		expectListed(t, journal, second)
		expect(t, s.resume(journal, codemode.WithRecovery(first.Pending[0].ID, codemode.Retry())), "Paused unknown")
		s.expectEffects(2)
		result := s.resume(journal, codemode.WithRecovery(second.Pending[0].ID, codemode.AssumeDone([]byte(`1`))))
		expect(t, result, "1 ok")
		expectReproduced(t, journal, result)
		if result.Usage.Cost != 2 || second.Usage.Own().Cost != 1 {
			t.Errorf("the usage is %+v, and then %+v", second.Usage, result.Usage)
		}
	})
	inShop(t, "a retry that is refused leaves it unknown", func(t *testing.T, s *shop) {
		journal, paused := s.record(script)
		retry := codemode.WithRecovery(paused.Pending[0].ID, codemode.Retry())
		expect(t, s.resume(journal, retry, codemode.WithPolicy(codemode.PlanMode)), "JournalFailure unknown", "cannot be retried")
	})
	inShop(t, "recoveries may come one at a time", func(t *testing.T, s *shop) {
		journal, paused := s.record(`Promise.all([1, 2].map((id) => shop.pay({how: "lost", id})))`)
		expect(t, s.resume(journal, codemode.WithRecovery(paused.Pending[1].ID, codemode.AssumeDone([]byte(`2`)))), "Paused unknown ok")
		expect(t, s.resume(journal, codemode.WithRecovery(paused.Pending[0].ID, codemode.AssumeDone([]byte(`1`)))), "[1,2] ok ok")
	})
	inShop(t, "even one that has thrown meanwhile", func(t *testing.T, s *shop) {
		journal, paused := s.record(`shop.pay({how: "hang"}); throw 1`, limits(codemode.Limits{CallTimeout: 1e9}))
		expect(t, paused, "Paused unknown")
		result := s.resume(journal, codemode.WithRecovery(paused.Pending[0].ID, codemode.AssumeDone(nil)))
		expect(t, result, "ExecutionFailure ok")
		expectReproduced(t, journal, result)
	})
}

func TestAnAnswerMustFitEvenACallThatIsOver(t *testing.T) {
	inShop(t, "in a paused run and in a finished one", func(t *testing.T, s *shop) {
		journal, first := s.record(`await shop.guarded(); shop.get({how: "defer"})`)
		approved := first.Pending[0].ID
		refusesMisfits := func() {
			for mention, misfit := range map[string]codemode.Option{
				"outcome is unknown":  codemode.WithRecovery(approved, codemode.Retry()),
				"not deferred":        codemode.WithReply(approved, counted{}),
				"no call with the ID": codemode.WithDecision("0123", codemode.Allow()),
			} {
				if result := s.resume(journal, misfit); !errors.Is(result.Error, codemode.ErrBadAnswer) || !strings.Contains(result.Text(), mention) {
					t.Errorf("want %q, got %s", mention, result.Text())
				}
			}
		}
		second := s.resume(journal, approve(first.Pending...)...)
		refusesMisfits()
		answers := append(approve(first.Pending...), codemode.WithReply(second.Pending[0].ID, counted{4}))
		expect(t, s.resume(journal, answers...), `{"n":4} ok ok`)
		refusesMisfits()
		expect(t, s.resume(journal, answers...), `{"n":4} ok ok`)
	})
}

func TestOwners(t *testing.T) {
	inShop(t, "only the owner resumes", func(t *testing.T, s *shop) {
		journal, paused := s.record(`console.log("private"); shop.guarded()`, codemode.WithOwner("acme"))
		for _, stranger := range []string{"", "initech"} {
			result := s.resume(journal, append(approve(paused.Pending...), codemode.WithOwner(stranger))...)
			expect(t, result, "JournalFailure", "another owner")
			expectUnmentioned(t, result, "private")
		}
		expect(t, s.resume(journal, append(approve(paused.Pending...), codemode.WithOwner("acme"))...), `{"n":0} ok`)
		if info, err := codemode.InspectJournal(journal); err != nil || info.Owner != "acme" || info.State != codemode.RunFinished {
			t.Errorf("got %+v, %v", info, err)
		}
	})
}
