package engine_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"

	"github.com/codemode/codemode"
)

func TestLastCalls(t *testing.T) {
	inShop(t, "let the next script go on, in any process", func(t *testing.T, s *shop) {
		state := new(codemode.State)
		failed := s.run(`await shop.get.raw({id: 1}); await shop.pay({id: 2}); await shop.get({how: "busy"})`, codemode.WithState(state))
		expect(t, failed, "ToolFailure ok ok failed", "lastCalls()")
		expect(t, s.run(`null.x`, codemode.WithState(state)), "ExecutionFailure")
		expect(t, s.run(`shop.get()`, codemode.WithState(state)), `{"n":0} ok`)
		saved, _ := state.MarshalBinary()
		restored := new(codemode.State)
		if err := restored.UnmarshalBinary(saved); err != nil {
			t.Fatal(err)
		}
		expect(t, s.run(`lastCalls()`, codemode.WithState(restored)), `[{"name":"shop.get","input":{"id":1},"status":"ok","value":{"data":{"n":1}}},`+
			`{"name":"shop.pay","input":{"id":2},"status":"ok","value":{"n":2}},{"name":"shop.get","input":{"how":"busy"},"status":"failed","error":"busy"}]`)
	})
	inShop(t, "keep writes first", func(t *testing.T, s *shop) {
		state := new(codemode.State)
		s.run(`for (const [tool, id] of [["get", 6], ["pay", 6], ["get", 17], ["put", 6], ["get", 6], ["get", 1]]) await shop[tool]({how: "large", id}); throw 1`, codemode.WithState(state))
		expect(t, s.run(`lastCalls().map((c) => c.omitted ? "omitted" : c.value.s.length >> 20)`, codemode.WithState(state)), `["omitted",6,"omitted",6,"omitted",1]`)
		if _, size := state.Size(); size < 13<<20 || size > 16<<20 {
			t.Errorf("the state counts %d bytes", size)
		}
	})
	inShop(t, "keep small replies before large ones, and say what they lack", func(t *testing.T, s *shop) {
		state := codemode.WithState(new(codemode.State))
		failed := s.run(`await shop.get({id: 7}); for (const id of [9, 9]) await shop.get({how: "large", id}); throw 1`, state)
		expect(t, failed, "ExecutionFailure ok ok ok", "1 did not fit")
		expect(t, s.run(`lastCalls().map((c) => c.omitted ?? c.value.n ?? 0)`, state), `[7,true,0]`)
		expect(t, s.run(`shop.get({how: "busy"})`, state), "ToolFailure failed", "lastCalls()")
	})
	inShop(t, "are not promised without a state", func(t *testing.T, s *shop) {
		expectUnmentioned(t, s.run(`await shop.get(); throw 1`), "lastCalls")
		expect(t, s.run(`lastCalls()`), "[]")
	})
}

func TestAHostGetsAndSetsValues(t *testing.T) {
	l, state := newLab(t), new(codemode.State)
	if err := state.Set("user", json.RawMessage(`{"z": 9007199254740993, "a": [1.5, true, null, "é"]}`)); err != nil {
		t.Fatal(err)
	}
	expect(t, l.run(`store("n", {n: 2}); load("user")`, codemode.WithState(state)), `{"z":9007199254740993,"a":[1.5,true,null,"é"]}`)
	var got counted
	if found, err := state.Get("n", &got); !found || err != nil || got.N != 2 {
		t.Errorf("got %v, %v, %v", got, found, err)
	}
	if state.Set("large", strings.Repeat("x", 3e5)) == nil || state.Apply(map[string][]byte{"junk": {0xff}}) == nil {
		t.Error("the state took what a script could not have stored")
	}
	if err := state.Set("user", nil); err != nil || !slices.Equal(state.Keys(), []string{"n"}) {
		t.Errorf("the keys are %q, %v", state.Keys(), err)
	}
}

func TestAReplayGivesWhatWasStored(t *testing.T) {
	l, state := newLab(t), new(codemode.State)
	journal, _ := l.record(`store("n", 5)`, codemode.WithState(new(codemode.State)))
	if err := state.Apply(l.resume(journal, codemode.WithState(state)).Stored); err != nil {
		t.Fatal(err)
	}
	expect(t, l.run(`load("n")`, codemode.WithState(state)), "5")
}

// The state in testdata was saved by the first release.
func TestSavedStatesOfEachVersion(t *testing.T) {
	state := new(codemode.State)
	if err := state.UnmarshalBinary(fixture(t, "state-v1.cbor")); err != nil {
		t.Fatal(err)
	}
	expect(t, newLab(t).run(`[load("a"), lastOutput().length, lastCalls()]`, codemode.WithState(state)), `[{"id":18446744073709551616,"bytes":"AQI="},200,[]]`)
	newer, _ := cbor.Marshal(map[string]int{"version": 3, "more": 1})
	if err := state.UnmarshalBinary(newer); err == nil || !strings.Contains(err.Error(), "newer release") {
		t.Errorf("got %v", err)
	}
}
