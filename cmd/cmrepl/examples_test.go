package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const repository = "../.."

func TestExampleScriptsRunOnThisRepository(t *testing.T) {
	scripts, _ := filepath.Glob(filepath.Join(repository, "examples", "*.js"))
	if len(scripts) == 0 {
		t.Fatal("there are no example scripts")
	}
	for _, script := range scripts {
		invocation{args: args("run", "--root", repository, script), stderr: "tool calls"}.check(t, ".")
	}
}

type todos struct {
	Files, FilesWithNotes, Notes int
	Most                         map[string]int
	Unreadable                   []string
}

func runTodos(t *testing.T, root string) (answer todos) {
	t.Helper()
	out := invocation{args: args("run", "--root", root, "examples/todos.js")}.check(t, repository)
	if err := json.Unmarshal([]byte(out), &answer); err != nil {
		t.Fatal(err)
	}
	return answer
}

func TestTodosAgreesWithGrep(t *testing.T) {
	if _, err := exec.LookPath("grep"); err != nil {
		t.Skip("needs grep on PATH")
	}
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	grep := exec.Command("grep", "-rcwE", "--include=*.go", "TODO|FIXME", ".")
	grep.Dir = filepath.Join(strings.TrimSpace(string(goroot)), "src", "net", "http")
	out, err := grep.Output()
	if err != nil {
		t.Fatal(err)
	}
	got := runTodos(t, grep.Dir)
	var want todos
	var counts []int
	for line := range strings.Lines(string(out)) {
		path, number, _ := strings.Cut(strings.TrimSpace(strings.TrimPrefix(line, "./")), ":")
		count, _ := strconv.Atoi(number)
		if listed, ok := got.Most[path]; ok && listed != count {
			t.Errorf("%s has %d notes, not %d", path, count, listed)
		} else if !ok {
			counts = append(counts, count)
		}
		want.Files, want.FilesWithNotes, want.Notes = want.Files+1, want.FilesWithNotes+min(count, 1), want.Notes+count
	}
	if got.Files != want.Files || got.FilesWithNotes != want.FilesWithNotes || got.Notes != want.Notes || len(got.Most) != 5 {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for path, count := range got.Most {
		if count < slices.Max(counts) {
			t.Errorf("%s is not among the files with the most notes", path)
		}
	}
}

func TestTodosOnEitherSideOfTheCallLimit(t *testing.T) {
	for _, size := range []int{999, 1000} {
		files := map[string]string{"binary.c": "\x00"}
		for i := range size - 1 {
			files[fmt.Sprint(i, ".go")] = "\uFEFF// TODO: this\r\n// TODOS\r\n"
		}
		if got := runTodos(t, writeFiles(t, files)); got.Files != size || got.Notes != size-1 {
			t.Errorf("of %d files: got %+v", size, got)
		}
	}
}
