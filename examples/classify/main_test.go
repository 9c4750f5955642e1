package main

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/codemode/codemode/examples/internal/chat"
)

func TestTriageReportsItsCost(t *testing.T) {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request chat.Request
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
			t.Error(err)
		}
		answer := "request"
		if strings.Contains(request.Messages[1].Content, "crash") {
			answer = "Bug."
		}
		fmt.Fprintf(w, `{"choices":[{"message":{"content":%q}}],"usage":{"prompt_tokens":40,"completion_tokens":2}}`, answer)
	}))
	defer api.Close()
	rt, err := classifier{&chat.Client{BaseURL: api.URL}, 1, 5}.runtime()
	if err != nil {
		t.Fatal(err)
	}
	triage, err := os.ReadFile("triage.js")
	if err != nil {
		t.Fatal(err)
	}
	const costOfACall = 50e-6
	for _, c := range []struct {
		script, want string
		calls        float64
	}{
		{string(triage), `large files."],"request":["Could you add a dark theme?"]}`, 3},
		{`await models.classify({text: "crash", labels: ["yes", "no"]})`, `answered "Bug.", which is none of the labels`, 1},
		{`await models.classify({text: "", labels: []})`, "at least two labels", 0},
	} {
		if result := rt.Run(t.Context(), c.script); !strings.Contains(result.Text(), c.want) || math.Abs(result.Usage.Cost-c.calls*costOfACall) > 1e-12 {
			t.Errorf("got %s at a cost of %g, want %s", result.Text(), result.Usage.Cost, c.want)
		}
	}
}
