package storetest

import (
	"crypto/rand"
	"fmt"
	"testing"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
)

// Benchmark times a journaled write, alone and among others, and a resume, in runs of 10 and of 1,000 calls.
func Benchmark(b *testing.B, store boundary.Store) {
	bank := NewBank(b)
	for _, calls := range []int{10, 1000} {
		inTurn := fmt.Sprintf(`for (let i = 0; i < %d; i++) await tools.pay();`, calls)
		together := fmt.Sprintf(`await Promise.all(Array.from({length: %d}, () => tools.pay()));`, calls)
		for _, way := range [][2]string{{"InTurn", inTurn}, {"Together", together}} {
			b.Run(fmt.Sprint("Writes", way[0], "/", calls), func(b *testing.B) {
				for b.Loop() {
					Expect(b, bank.Run(b.Context(), way[1]+"1", codemode.WithJournal(store.Journal("", rand.Text()))), "1")
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*calls), "µs/write")
			})
		}
		b.Run(fmt.Sprint("Resume/", calls), func(b *testing.B) {
			journal := store.Journal("", rand.Text())
			Expect(b, bank.Run(b.Context(), inTurn+"tools.wire()", codemode.WithJournal(journal)), "Paused")
			for b.Loop() {
				Expect(b, bank.Resume(b.Context(), journal), "Paused")
			}
		})
	}
}
