package roster

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/codemode/codemode"
)

var hashes = strings.NewReplacer("HASH", `"tokenHash": "`+Hash("a").String()+`"`, "OTHER", `"tokenHash": "`+Hash("b").String()+`"`,
	"EMPTY", `"tokenHash": "`+Hash("").String()+`"`)

func TestAFileAsPeopleSaveIt(t *testing.T) {
	got, err := parse([]byte(hashes.Replace("\uFEFF{\"clients\": [\r\n// support\r\n" +
		`{"name": "ada", HASH, "allow": ["a.*"], "deny": ["b"], "limits": {"timeout": "3s", "max-calls": 5, "max-memory": "1MiB"}},` + "\r\n]}\r\n\r\n")))
	want := []Client{{"ada", Hash("a"), []string{"a.*"}, []string{"b"}, codemode.Limits{Timeout: 3 * time.Second, Calls: 5, Memory: 1 << 20}}}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for entries, want := range map[string]string{
		``:                                       "cmrepl token",
		`{"name": "ada", "token": "secret"}`:     `unknown field "token"`,
		`{"name": "ada", "tokenHash": "secret"}`: "64 hex digits",
		`{"name": "ada", EMPTY}`:                 "empty token",
		`{HASH}`:                                 "must be 1 to 64",
		`{"name": "ada/output", HASH}`:           "must be 1 to 64",
		`{"name": "ada", HASH, "denied": ["*"]}`: `unknown field "denied"`,
		`{"name": "ada", HASH}, {"name": "ada", OTHER}`:   "two clients",
		`{"name": "ada", HASH}, {"name": "bo", HASH}`:     "same token",
		`{"name": "ada", HASH, "limits": {"steps": 1}}`:   "max-steps",
		`{"name": "ada", HASH, "limits": {"timeout": 1}}`: "with its unit",
	} {
		_, err := parse([]byte(hashes.Replace(`{"clients": [` + entries + `]}`)))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", entries, err)
		}
	}
}
