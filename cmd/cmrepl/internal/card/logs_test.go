package card

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
)

type writes []string

func (w *writes) Write(text []byte) (int, error) {
	*w = append(*w, string(text))
	return len(text), nil
}

func TestLogsAreBatchedAndKeepTheirPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var got writes
		c := New(cli.Streams{Err: &got})
		c.Log("a")
		c.Log("b")
		time.Sleep(2 * logDelay)
		c.Log("c")
		c.Above(&got).Write([]byte("other\n"))
		c.Log("d")
		c.Finish()
		if want := (writes{"a\nb\n", "c\n", "other\n", "d\n"}); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
