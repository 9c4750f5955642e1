// Package nodetest lets tests ask Node what JavaScript does. It is not API.
package nodetest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"testing"
)

// Version is the release of Node whose locale data and URL parser the tests expect.
const Version = 26

// Map calls a JavaScript function on each input in turn, awaiting it and passing
// both ways as JSON. It skips the test unless the node on PATH is of the expected Version.
func Map[Out, In any](t testing.TB, function string, inputs []In) []Out {
	t.Helper()
	version, err := exec.Command("node", "--version").Output()
	if err != nil || !bytes.HasPrefix(version, fmt.Appendf(nil, "v%d.", Version)) {
		t.Skipf("needs Node %d on PATH", Version)
	}
	stdin, err := json.Marshal(inputs)
	if err != nil {
		t.Fatal(err)
	}
	var stderr bytes.Buffer
	node := exec.Command("node", "-e",
		`Array.fromAsync(JSON.parse(fs.readFileSync(0, "utf8")), (input) => (`+function+`)(input)).then((all) => console.log(JSON.stringify(all)))`)
	node.Stdin, node.Stderr = bytes.NewReader(stdin), &stderr
	stdout, err := node.Output()
	if err != nil {
		t.Fatalf("node: %v\n%s", err, &stderr)
	}
	var outputs []Out
	if err := json.Unmarshal(stdout, &outputs); err != nil {
		t.Fatal(err)
	}
	return outputs
}

// Compare checks that ours gives the same text as a JavaScript function for each input.
func Compare[In any](t testing.TB, function string, inputs []In, ours func(In) string) {
	t.Helper()
	const shown = 15
	differences := 0
	for i, want := range Map[string](t, function, inputs) {
		if got := ours(inputs[i]); got != want {
			differences++
			if differences <= shown {
				input, _ := json.Marshal(inputs[i])
				t.Errorf("%s\n got %q\nwant %q", input, got, want)
			}
		}
	}
	if differences > shown {
		t.Errorf("%d of %d differ", differences, len(inputs))
	}
}

// Pick returns one of the choices.
func Pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// Join strings together up to limit of the pieces.
func Join(r *rand.Rand, limit int, pieces ...string) string {
	var text []byte
	for range r.IntN(limit + 1) {
		text = append(text, Pick(r, pieces...)...)
	}
	return string(text)
}
