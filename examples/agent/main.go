// Command agent answers a question about a folder. The model gets one tool, which runs
// scripts that search and read the files.
//
//	export OPENAI_BASE_URL=http://localhost:11434/v1 OPENAI_API_KEY=…
//	go run ./examples/agent -model NAME -root . "Which Go file is the longest?"
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/catalog/files"
	"github.com/codemode/codemode/examples/internal/chat"
)

const maxRequests = 10

func main() {
	log.SetFlags(0)
	model, root := flag.String("model", "", "the model to ask"), flag.String("root", ".", "the folder that it may read")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: agent -model NAME [-root DIR] QUESTION")
	}
	client, err := chat.FromEnvironment(*model)
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	answer, err := ask(ctx, client, *root, flag.Arg(0), os.Stderr)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer)
}

// ask is the agent loop: it runs the model's scripts until the model answers in words.
func ask(ctx context.Context, client *chat.Client, root, question string, trace io.Writer) (string, error) {
	dir, err := files.Open(root)
	if err != nil {
		return "", err
	}
	defer dir.Close()
	rt, err := codemode.New(codemode.Config{Tools: dir})
	if err != nil {
		return "", err
	}
	definition := rt.Definition()
	request := chat.Request{
		Messages: []chat.Message{{Role: "user", Content: question}},
		Tools:    []chat.Tool{chat.Function(definition.Name, definition.Description, definition.InputSchema)},
	}
	state := new(codemode.State) // what one script stores for the next
	for range maxRequests {
		reply, _, err := client.Complete(ctx, request)
		if err != nil || len(reply.ToolCalls) == 0 {
			return reply.Content, err
		}
		request.Messages = append(request.Messages, reply)
		for _, call := range reply.ToolCalls {
			// The model reads every failure, its own malformed call included, and tries again.
			outcome := fmt.Sprintf(`The only tool is %s, and it takes {"code": "…"}.`, definition.Name)
			var input struct{ Code string }
			if call.Function.Name == definition.Name && json.Unmarshal([]byte(call.Function.Arguments), &input) == nil {
				result := rt.Run(ctx, input.Code, codemode.WithState(state))
				fmt.Fprintf(trace, "script: ok=%t, %d calls, %d bytes from tools, %d to the model\n",
					result.OK(), result.Usage.ToolCalls, result.Usage.ToolOutputBytes, result.Usage.OutputBytes)
				outcome = result.Text()
			}
			request.Messages = append(request.Messages, chat.Message{Role: "tool", ToolCallID: call.ID, Content: outcome})
		}
	}
	return "", errors.New("the model gave no answer within the limit of requests")
}
