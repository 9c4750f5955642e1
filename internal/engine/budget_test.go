package engine_test

import (
	"context"
	"strings"
	"testing"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
)

// fadingContext is cancelled once it has been asked so many times.
type fadingContext struct {
	context.Context
	answers int
}

func (c *fadingContext) Err() error {
	c.answers--
	if c.answers < 0 {
		return context.Canceled
	}
	return nil
}

func TestParsingNoticesCancellation(t *testing.T) {
	rt, err := codemode.New(codemode.Config{})
	if err != nil {
		t.Fatal(err)
	}
	// A parser that read to the end would report the syntax error.
	source := "[" + strings.Repeat("5e-324,", 20_000) + "] oops"
	result := rt.Run(&fadingContext{t.Context(), 5}, source)
	if result.OK() || result.Error.Kind != boundary.Cancelled {
		t.Errorf("got %.300s", result.Text())
	}
}

func TestLinesOfALargeReplyWithOneAccent(t *testing.T) {
	// An eighth of the default limit, and of a reply of 30 MB.
	const limit, lines = 16 << 20, 30_000_000 / 8 / 40
	text := strings.Repeat(strings.Repeat("x", 39)+"\n", lines) + "é"
	read := catalog.Func("read", "Read the text", catalog.ReadOnly, func(context.Context, struct{}) (string, error) { return text, nil })
	rt, err := codemode.New(codemode.Config{Tools: catalog.Namespace("files", "Files", read), Limits: codemode.Limits{Memory: limit}})
	if err != nil {
		t.Fatal(err)
	}
	if result := rt.Run(t.Context(), `return (await files.read()).split("\n").at(-1)`); string(result.Value.Bytes) != `"é"` {
		t.Errorf("got %.300s", result.Text())
	}
}

func TestCompactionKeepsStepsTheSame(t *testing.T) {
	rt, err := codemode.New(codemode.Config{Limits: codemode.Limits{Memory: 4 << 20}})
	if err != nil {
		t.Fatal(err)
	}
	const source = `const keep = new Map();
		for (let i = 0; i < 6e4; i++) {
			const text = String(i).padEnd(100 + (i >> 7), "x"), row = new Array(10 + (i >> 12)).fill(text);
			if (i % 40 === 0) keep.set(text, [row, text.repeat(99).slice(-70)]);
		}
		return [...keep].every(([text, [row, end]]) => row[0] === text && text.endsWith(end));`
	first := rt.Run(t.Context(), source)
	for range 2 {
		again := rt.Run(t.Context(), source)
		if string(again.Value.Bytes) != "true" || again.Usage.Steps != first.Usage.Steps || again.Usage.PeakMemory != first.Usage.PeakMemory {
			t.Fatalf("got %.300s with %+v, after %+v", again.Text(), again.Usage, first.Usage)
		}
	}
}
