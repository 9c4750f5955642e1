package engine_test

import (
	"context"
	"strings"
	"testing"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/catalog"
)

func TestOnlyAGuessedPropertyGetsAWarning(t *testing.T) {
	type author struct {
		Login string `json:"login"`
		Email string `json:"email,omitempty"`
	}
	type commit struct {
		Hash    string   `json:"hash"`
		Author  author   `json:"author"`
		Parents []commit `json:"parents,omitempty"`
	}
	log := func(context.Context, struct{}) ([]commit, error) { return make([]commit, 3), nil }
	rt := newRuntime(t, codemode.Config{Tools: catalog.Func("log", "", catalog.ReadOnly, log)})
	for script, warning := range map[string]string{
		`(await tools.log()).map((c) => [c.author.email, c.parents])`: "",
		`(await tools.log()).map((c) => c.email)`:                     "email was never found",
		`(await tools.log()).map((c) => c.author.name)`:               "{ login: string }",
		`[(await tools.log()).items]`:                                 "items was never found",
		`[(await tools.log.raw()).body]`:                              "{ data: {",
	} {
		warnings := strings.Join(rt.Run(t.Context(), script).Warnings, "\n")
		if !strings.Contains(warnings, warning) || warning == "" && warnings != "" {
			t.Errorf("%s: want %q, got %q", script, warning, warnings)
		}
	}
}
