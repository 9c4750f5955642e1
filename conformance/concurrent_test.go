package conformance

import (
	"sync"
	"testing"

	"github.com/codemode/codemode"
)

// This test runs before the others of the package, so its runs race to build the globals.
func TestFirstUseOfAGlobalCostsWhatLaterUsesDo(t *testing.T) {
	rt, err := codemode.New(codemode.Config{})
	if err != nil {
		t.Fatal(err)
	}
	scripts := []string{
		`new TextEncoder().encode("a").toHex()`,
		`Buffer.from("a").readUInt8()`,
		`(await crypto.subtle.digest("SHA-1", await new Blob(["a"]).bytes())).byteLength`,
		`AbortSignal.abort().reason.code`,
		`Reflect.has(new Headers(), "get") && typeof performance.now()`,
	}
	var runs sync.WaitGroup
	for _, script := range append(scripts, scripts...) {
		runs.Go(func() {
			first, later := rt.Run(t.Context(), script), rt.Run(t.Context(), script)
			if !first.OK() || first.Text() != later.Text() || first.Usage.Steps != later.Usage.Steps {
				t.Errorf("%s gave %s in %d steps, and then %s in %d", script, first.Text(), first.Usage.Steps, later.Text(), later.Usage.Steps)
			}
		})
	}
	runs.Wait()
}
