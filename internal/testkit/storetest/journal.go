// Package storetest holds the tests that every journal and every store must pass.
package storetest

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
)

// Bank is a runtime that puts off every approval, and counts the writes that are made.
type Bank struct {
	*codemode.Runtime
	Payments atomic.Int64
}

// NewBank has the tools pay, which writes, and wire, which needs approval. With {lost: true}
// their outcome is unknown, and with {later: true} their reply is deferred.
func NewBank(t testing.TB) *Bank {
	type payment struct {
		Lost  bool   `json:"lost,omitempty"`
		Later bool   `json:"later,omitempty"`
		Note  string `json:"note,omitempty"`
	}
	b := new(Bank)
	pay := func(_ context.Context, p payment) (int64, error) {
		count := b.Payments.Add(1)
		switch {
		case p.Lost:
			return 0, catalog.Unknownf("the line went dead")
		case p.Later:
			return 0, catalog.Defer("a receipt")
		}
		return count, nil
	}
	var err error
	b.Runtime, err = codemode.New(codemode.Config{Approver: codemode.AskLater, Limits: codemode.Limits{Calls: 1e6},
		Tools: catalog.Join(catalog.Func("pay", "", catalog.Writes, pay), catalog.Func("wire", "", catalog.NeedsApproval, pay))})
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// Expect checks the value of a result, or the kind of its failure.
func Expect(t testing.TB, result *codemode.Result, want string) {
	t.Helper()
	got := result.ValueText()
	if !result.OK() {
		got = string(result.Error.Kind)
	}
	if got != want {
		t.Fatalf("want %s, got %s", want, result.Text())
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Journal tests a kind of journal. Each call of empty gives a new place.
func Journal(t *testing.T, empty func() boundary.Journal) {
	t.Run("keeps what was synced, and is never overwritten", func(t *testing.T) { keepsBytes(t, empty()) })
	t.Run("has one holder", func(t *testing.T) { hasOneHolder(t, empty()) })
	t.Run("takes a run through a pause", func(t *testing.T) {
		bank, journal := NewBank(t), empty()
		paused := bank.Run(t.Context(), `[await tools.pay({note: "x".repeat(3e6)}), await tools.wire()]`, codemode.WithJournal(journal))
		Expect(t, paused, "Paused")
		Expect(t, bank.Resume(t.Context(), journal, codemode.WithDecision(paused.Pending[0].ID, codemode.Allow())), "[1,2]")
		Expect(t, bank.Resume(t.Context(), journal), "[1,2]")
	})
}

func keepsBytes(t *testing.T, journal boundary.Journal) {
	medium, err := journal.Create()
	must(t, err)
	var want []byte
	for _, part := range []string{"first\x00\xff", "second", "third"} {
		_, err := medium.WriteAt([]byte(part), int64(len(want)))
		must(t, errors.Join(err, medium.Sync(), medium.Close()))
		want = append(want, part...)
		if _, err := journal.Create(); !errors.Is(err, boundary.ErrExists) {
			t.Errorf("creating it again: %v", err)
		}
		var got []byte
		got, medium, err = journal.Open()
		if err != nil || string(got) != string(want) {
			t.Fatalf("got %q, %v", got, err)
		}
	}
	must(t, medium.Close())
}

func hasOneHolder(t *testing.T, journal boundary.Journal) {
	first, err := journal.Create()
	must(t, err)
	if _, err := journal.Create(); err == nil {
		t.Error("it was created twice")
	}
	_, err = first.WriteAt([]byte("x"), 0)
	must(t, errors.Join(err, first.Sync(), first.Close()))
	holders := make(chan boundary.JournalMedium, 8)
	var group sync.WaitGroup
	for range cap(holders) {
		group.Go(func() {
			if _, medium, err := journal.Open(); err == nil {
				holders <- medium
			} else if !errors.Is(err, boundary.ErrInUse) {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if len(holders) != 1 {
		t.Fatalf("it has %d holders", len(holders))
	}
	must(t, (<-holders).Close())
}
