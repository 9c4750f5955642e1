// Command classify runs a script that can call a model as a tool, tools.models.classify,
// and reports what that cost.
//
//	export OPENAI_BASE_URL=http://localhost:11434/v1 OPENAI_API_KEY=…
//	go run ./examples/classify -model NAME examples/classify/triage.js
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strings"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/examples/internal/chat"
)

func main() {
	log.SetFlags(0)
	var c classifier
	model := flag.String("model", "", "the model to ask")
	flag.Float64Var(&c.inputPrice, "input-price", 1, "the price of a million input tokens")
	flag.Float64Var(&c.outputPrice, "output-price", 4, "the price of a million output tokens")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: classify -model NAME SCRIPT")
	}
	script, err := os.ReadFile(flag.Arg(0))
	if err == nil {
		c.client, err = chat.FromEnvironment(*model)
	}
	if err != nil {
		log.Fatal(err)
	}
	rt, err := c.runtime()
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	result := rt.Run(ctx, string(script))
	log.Printf("%d calls cost %.6f", result.Usage.ToolCalls, result.Usage.Cost)
	if !result.OK() {
		log.Fatal(result.Text())
	}
	fmt.Println(result.Text())
}

type classifier struct {
	client                  *chat.Client
	inputPrice, outputPrice float64 // of a million tokens
}

func (c classifier) runtime() (*codemode.Runtime, error) {
	return codemode.New(codemode.Config{
		Tools: catalog.Namespace("models", "Language models, for judgements that code cannot make",
			catalog.Func("classify", "Choose the label that best fits a text", catalog.ReadOnly, c.classify)),
		// Calls cost money, so a script gets fewer than the default.
		Limits: codemode.Limits{Calls: 200, Concurrency: 4},
	})
}

type question struct {
	Text   string   `json:"text"`
	Labels []string `json:"labels" jsonschema:"At least two labels to choose from"`
}

type verdict struct {
	Label string `json:"label"`
}

func (c classifier) classify(ctx context.Context, q question) (verdict, error) {
	if len(q.Labels) < 2 {
		return verdict{}, catalog.Failf("give at least two labels")
	}
	reply, usage, err := c.client.Complete(ctx, chat.Request{Messages: []chat.Message{
		{Role: "system", Content: fmt.Sprintf("Classify the user's text. Reply with one of these labels and nothing else: %q", q.Labels)},
		{Role: "user", Content: q.Text},
	}})
	if err != nil {
		return verdict{}, err // it may quote the API, so it goes to the log and not to the script
	}
	boundary.ReportCost(ctx, (float64(usage.Input)*c.inputPrice+float64(usage.Output)*c.outputPrice)/1e6)
	const decoration = " \n\"'`."
	for _, label := range q.Labels {
		if strings.EqualFold(strings.Trim(label, decoration), strings.Trim(reply.Content, decoration)) {
			return verdict{label}, nil
		}
	}
	return verdict{}, catalog.Failf("the model answered %.100q, which is none of the labels", reply.Content)
}
