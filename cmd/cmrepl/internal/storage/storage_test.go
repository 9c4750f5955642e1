package storage

import (
	"os"
	"strings"
	"testing"
)

func TestAURLIsShownWithoutItsPassword(t *testing.T) {
	for url, want := range map[string]string{
		"postgres://ada:hunter2@db:5432/runs?sslmode=require":   "postgres://ada@db:5432/runs?sslmode=require",
		"postgres://ada:hunter%402@a:1,b:2/runs":                "postgres://ada@a:1,b:2/runs",
		"postgres://ada:hun@ter2@db/runs":                       "postgres://ada@db/runs",
		"postgresql://db/runs?user=ada&password=hunter2":        "postgresql://db/runs?user=ada",
		"postgres:///runs?host=/tmp&ssl%70assword=hunter2&rest": "postgres:///runs?host=/tmp",
	} {
		if got, err := withoutPassword(url); got != want || err != nil {
			t.Errorf("%s: got %s, %v", url, got, err)
		}
	}
}

func TestAMistakenLocationIsNeitherRepeatedNorMadeAFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, location := range []string{
		"postgres://ada:12/hunter2@127.0.0.1/runs", "postgres://ada:12?hunter2@127.0.0.1/runs", "postgres://ada:12#hunter2@127.0.0.1/runs",
		"postgres://ada:%hunter2@127.0.0.1/runs", "postgres://ada:hunter2@127.0.0.1:port/runs",
		"postgres://ada:hunter2@127.0.0.1/runs?sslmode=nonsense", "postgres://127.0.0.1/runs?password=hunter2&pool_max_conns=x",
		"postgress://ada:hunter2@db/runs", "postgres:/ada:hunter2@db/runs", "host=db password=hunter2",
	} {
		if _, err := Open(t.Context(), location, Options{Create: true}); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", location, err)
		}
	}
	if made, _ := os.ReadDir("."); len(made) > 0 {
		t.Errorf("made %v", made)
	}
}
