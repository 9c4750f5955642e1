package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/codemode/codemode/examples/internal/chat"
)

func TestAgentCorrectsItselfAndAnswers(t *testing.T) {
	root := t.TempDir()
	for name, text := range map[string]string{"short.txt": "1\n", "long.txt": "1\n2\n3\n"} {
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	// Each turn is what the model must have read, and the arguments of its next call.
	turns := []struct{ read, arguments string }{
		{"longest?", `{"code": `},
		{"The only tool is execute", `{"code": "await tools.files.glb({pattern: '*'})"}`},
		{"Did you mean tools.files.glob", `{"code": "store('paths', (await tools.files.glob({pattern: '*'})).paths); load('paths').length"}`},
		{"2", `{"code": "for (const path of load('paths')) if ((await files.read({path})).text.length > 2) return path"}`},
	}
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request chat.Request
		if json.NewDecoder(r.Body).Decode(&request) != nil || r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer key" ||
			request.Model != "scripted" || !strings.Contains(request.Tools[0].Function.Description, "tools.files.read") {
			http.Error(w, "bad request", http.StatusBadRequest)
			return
		}
		turn, last := len(request.Messages)/2, request.Messages[len(request.Messages)-1]
		if turn > 0 && last.ToolCallID != fmt.Sprint("call", turn-1) || turn < len(turns) && !strings.Contains(last.Content, turns[turn].read) {
			t.Errorf("in turn %d the model read %+v", turn, last)
		}
		if turn == len(turns) {
			fmt.Fprintf(w, `{"choices":[{"message":{"role":"assistant","content":%q}}]}`, "It is "+last.Content)
			return
		}
		fmt.Fprintf(w, `{"choices":[{"message":{"role":"assistant","content":null,"tool_calls":[{"id":"call%d","type":"function","function":{"name":"execute","arguments":%q}}]}}]}`,
			turn, turns[turn].arguments)
	}))
	defer api.Close()

	client := &chat.Client{BaseURL: api.URL + "/v1/", Key: "key", Model: "scripted"}
	if answer, err := ask(t.Context(), client, root, "Which file is longest?", io.Discard); answer != "It is long.txt" || err != nil {
		t.Errorf("got %q, %v", answer, err)
	}
	client.Key = "wrong"
	if _, err := ask(t.Context(), client, root, "Which file is longest?", io.Discard); err == nil || !strings.Contains(err.Error(), "400") {
		t.Errorf("a refused request gave %v", err)
	}
}
