package engine_test

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/wire/journal"
)

// The journals in testdata were written by the first release. Every later
// release must replay them, so they are never made again.
const fixtureValue = `{"hour":16,"luck":[0.5629078995519354,"e7114ff1-6fe4-4652-a207-018826b59bd2"],"order":["failure","write","timer","slow"],"bytes":[1,2],"found":"tools.lab.get_order","reply":"done"}`

func fixture(t *testing.T, name string) []byte {
	data, err := os.ReadFile("../../testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestVersion1Journals(t *testing.T) {
	const calls = " ok ok failed ok ok"
	expect(t, resumeWithoutTools(t, codemode.LoadJournal(fixture(t, "journal-v1-finished.cbor"))), fixtureValue+calls)
	expect(t, resumeWithoutTools(t, codemode.LoadJournal(fixture(t, "journal-v1-rounding.cbor"))), `["number",9007199254740992]`)
	expect(t, resumeWithoutTools(t, codemode.LoadJournal(fixture(t, "journal-v1-math.cbor"))), `548.317035155212`)
	inLab(t, "paused", func(t *testing.T, l *lab) {
		paused := codemode.LoadJournal(fixture(t, "journal-v1-paused.cbor"))
		expect(t, l.resume(paused, codemode.WithDecision("c10d648bcba7195a", codemode.Allow())), fixtureValue+calls)
		l.expectWritten("approved")
	})
}

func TestAJournalIsACBORSequence(t *testing.T) {
	var header []any
	rest, err := cbor.UnmarshalFirst(fixture(t, "journal-v1-finished.cbor"), &header)
	kinds := map[string]bool{}
	for err == nil && len(rest) > 0 {
		var frame struct {
			_          struct{} `cbor:",toarray"`
			Check, Sum uint32
			Payload    []byte
		}
		var record map[string]any
		rest, err = cbor.UnmarshalFirst(rest, &frame)
		if err == nil {
			err = cbor.Unmarshal(frame.Payload, &record)
		}
		for kind := range record {
			kinds[kind] = true
		}
	}
	if err != nil || !slices.Equal(header, []any{"codemode journal", uint64(1)}) || len(kinds) != 9 {
		t.Errorf("header %v, records %v, error %v", header, kinds, err)
	}
}

func TestEveryDamagedByteIsNoticed(t *testing.T) {
	data, l := fixture(t, "journal-v1-paused.cbor"), newLab(t)
	for i := range data {
		damaged := bytes.Clone(data)
		damaged[i] ^= 1 << (i % 8)
		if result := l.resume(codemode.LoadJournal(damaged)); result.OK() || result.Error.Kind != boundary.JournalFailure {
			t.Fatalf("byte %d: %s", i, result.Text())
		}
	}
	newer := bytes.Replace(data, []byte("journal\x01"), []byte("journal\x03"), 1)
	expect(t, l.resume(codemode.LoadJournal(newer)), "JournalFailure", "version 3", "newer release")
	expect(t, l.resume(codemode.LoadJournal([]byte("return 1 + 1 // a script, by mistake"))), "JournalFailure", "not a journal")
}

func TestAJournalTornAnywhereGoesOn(t *testing.T) {
	data := fixture(t, "journal-v1-finished.cbor")
	inLab(t, "torn", func(t *testing.T, l *lab) {
		for size := 0; size < len(data); size += 7 {
			torn := codemode.LoadJournal(data[:size])
			result := l.resume(torn)
			for result.Paused() {
				answer := approve(result.Pending[0])[0]
				if call := result.Pending[0]; call.Needs == codemode.NeedsRecovery {
					answer = codemode.WithRecovery(call.ID, codemode.AssumeDone([]byte(`"done"`)))
				}
				result = l.resume(torn, answer)
			}
			if result.OK() {
				expectReproduced(t, torn, result)
			} else if !strings.Contains(result.Text(), "holds no run") || size > len(data)/2 {
				t.Fatalf("%d bytes: %s", size, result.Text())
			}
		}
	})
	inLab(t, "grown but not written", func(t *testing.T, l *lab) {
		grown := codemode.LoadJournal(append(fixture(t, "journal-v1-paused.cbor"), make([]byte, 4096)...))
		expectReproduced(t, grown, l.resume(grown, approve(l.resume(grown).Pending...)...))
	})
}

// withScript stands in for a release in which a script behaves differently. The run must have called no tool.
func withScript(t *testing.T, original codemode.Journal, script string) codemode.Journal {
	history, reader, err := journal.Open(original)
	if err != nil {
		t.Fatal(err)
	}
	reader.Close()
	history.Start.Script = []byte(script)
	changed := new(codemode.MemoryJournal)
	writer, _ := journal.Create(changed, history.Start)

	for ; !history.Exhausted(); history.Advance() {
		writer.Add(history.Peek())
	}
	if history.End != nil {
		writer.Add(journal.Record{End: history.End})
	}
	writer.Flush()
	<-writer.Close()
	return changed
}

func TestDivergenceStopsBeforeAnyEffect(t *testing.T) {
	const original = `Date.now(); await Promise.all([lab.guarded({text: "a"}), lab.guarded({text: "b"})])`
	for _, c := range []struct{ original, changed, mention string }{
		{original, strings.Replace(original, `"b"`, `"c"`, 1), `{"text":"c"}`},
		{original, strings.Replace(original, "Date.now();", "", 1), "read the clock"},
		{original, `Date.now(); await lab.guarded({text: "a"})`, "waited"},
		{original, `Date.now(); lab.guarded({text: "a"}); throw 1`, "Uncaught 1"},
		{original, `(`, "ParseError"},
		{`1`, `2`, "ended otherwise"},
		{`1`, `lab.write()`, "went on"},
	} {
		inLab(t, c.changed, func(t *testing.T, l *lab) {
			recorded, paused := l.record(c.original)
			result := l.resume(withScript(t, recorded, c.changed), approve(paused.Pending...)...)
			if result.OK() || result.Error.Kind != boundary.ReplayDiverged || !strings.Contains(result.Error.Message, c.mention) || l.peak > 0 {
				t.Errorf("%d calls ran, and the result is %s", l.peak, result.Text())
			}
		})
	}
}
