package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
	"github.com/codemode/codemode/cmd/cmrepl/internal/host"
	"github.com/codemode/codemode/cmd/cmrepl/internal/terminal"
)

const answerHelp = `For one that needs approval:
  --approve ID               let that call run, with the input that was shown
  --reject ID                deny it
For a write that was interrupted, and may have had its effect:
  --retry ID                 make the call again
  --assume-done ID[=JSON]    it happened; the script gets JSON as the reply
  --assume-failed ID         it did not; the script gets an error
These can be repeated.`

// decisions are by the name of their flag.
var decisions = map[string]codemode.Decision{"approve": codemode.Allow(), "reject": codemode.Deny("the user did not approve it")}

// answers are those of the command line, for pending calls.
type answers []codemode.Answer

func (a *answers) register(c cli.Command) {
	for name, decision := range decisions {
		c.Func(name, "", func(id string) error { return a.add(codemode.Answer{ID: id, Decision: &decision}) })
	}
	for name, recovery := range map[string]codemode.Recovery{"retry": codemode.Retry(), "assume-failed": codemode.AssumeFailed("")} {
		c.Func(name, "", func(id string) error { return a.add(codemode.Answer{ID: id, Recovery: &recovery}) })
	}
	c.Func("assume-done", "", func(text string) error {
		var reply json.RawMessage
		id, value, given := strings.Cut(text, "=")
		if given {
			if err := json.Unmarshal([]byte(value), &reply); err != nil {
				return fmt.Errorf("the reply is not JSON: %w", err)
			}
		}
		return a.add(codemode.Answer{ID: id, Recovery: new(codemode.AssumeDone(reply))})
	})
}

func (a *answers) add(answer codemode.Answer) error {
	if _, given := a.to(answer.ID); given {
		return errors.New("that call has a decision already")
	}
	*a = append(*a, answer)
	return nil
}

func (a answers) to(id string) (answer codemode.Answer, found bool) {
	if i := slices.IndexFunc(a, func(answer codemode.Answer) bool { return answer.ID == id }); i >= 0 {
		return a[i], true
	}
	return answer, false
}

func (a answers) options() (options []codemode.Option) {
	for _, answer := range a {
		if answer.Decision != nil {
			options = append(options, codemode.WithDecision(answer.ID, *answer.Decision))
		} else {
			options = append(options, codemode.WithRecovery(answer.ID, *answer.Recovery))
		}
	}
	return options
}

func printCall(w io.Writer, call codemode.PendingCall) {
	input := host.ShowInput(codemode.Call{Input: call.Input})
	fmt.Fprintf(w, "%s  %s %s\n", call.ID, terminal.EscapeLine(call.Name), strings.ReplaceAll(input, "\n", "\n  "))
}
