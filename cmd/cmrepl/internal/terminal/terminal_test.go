package terminal

import (
	"strings"
	"testing"
)

func TestGuardEscapesWhatATerminalWouldObey(t *testing.T) {
	var out strings.Builder
	if _, err := (guard{&out}).Write([]byte("é\x1b[2J\ra\u009b\u202e\tb\r\n")); err != nil {
		t.Fatal(err)
	}
	if want := `é\u001b[2J\u000da\u009b\u202e` + "\tb\n"; out.String() != want {
		t.Errorf("got %q", &out)
	}
	if Guard(&out) != &out {
		t.Error("output that is not a terminal must stay as it is")
	}
}
