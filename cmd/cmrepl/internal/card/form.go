package card

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/mcp"
	"github.com/codemode/codemode/cmd/cmrepl/internal/terminal"
	"github.com/codemode/codemode/internal/wire/plain"
)

// AnswerServers returns a context whose runs put the questions of MCP servers to the person
// at the terminal, and reports whether there is one.
func (c *Card) AnswerServers(ctx context.Context) (context.Context, bool) {
	if c.screen == nil || c.keyboard == nil {
		return ctx, false
	}
	return mcp.WithAsker(ctx, c.answerServer), true
}

func (c *Card) answerServer(ctx context.Context, server string, question *sdk.ElicitParams) (*sdk.ElicitResult, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.flushLogs()
	c.replace(nil)
	terminal.DiscardTypeahead(c.keyboard)
	fmt.Fprintf(c.screen, "%s\n  %s\n", c.palette.Paint(terminal.Yellow, "The MCP server "+terminal.EscapeLine(server)+" asks:"),
		strings.ReplaceAll(terminal.Escape(question.Message), "\n", "\n  "))
	return form{c.screen, bufio.NewReader(terminal.Reader(ctx, c.keyboard))}.fill(question)
}

// A form asks for the fields of a server's question, a line each.
type form struct {
	screen  io.Writer
	answers *bufio.Reader
}

func (f form) fill(question *sdk.ElicitParams) (*sdk.ElicitResult, error) {
	text, _ := question.RequestedSchema.(json.RawMessage)
	schema, _ := plain.ParseJSON(text, nil) // without one there are no fields
	fields, prompt := schema.Get("properties").Members(), "Accept?"
	if address, err := url.Parse(question.URL); err == nil && question.Mode == "url" {
		fmt.Fprintf(f.screen, "  %s\n", terminal.EscapeLine(question.URL))
		prompt = fmt.Sprintf("Will you open that address, at %+q?", address.Host)
	} else if len(fields) > 0 {
		prompt = "Answer it?"
	}
	agreed, err := ask(f, prompt+" [y]es, [n]o", parseYes)
	if !agreed {
		return &sdk.ElicitResult{Action: "decline"}, err
	}
	content := map[string]any{}
	for _, field := range fields {
		required := slices.ContainsFunc(schema.Get("required").Items(), func(name plain.Node) bool { return name.Text() == field.Key })
		value, err := f.askField(&field, required)
		if err != nil {
			return nil, err
		}
		if value != nil {
			content[field.Key] = value
		}
	}
	return &sdk.ElicitResult{Action: "accept", Content: content}, nil
}

// ask repeats a prompt until its answer can be read.
func ask[T any](f form, prompt string, parse func(string) (T, error)) (value T, err error) {
	for {
		fmt.Fprintf(f.screen, "%s: ", prompt)
		line, err := f.answers.ReadString('\n')
		if err != nil {
			fmt.Fprintln(f.screen)
			return value, err
		}
		parsed, err := parse(strings.TrimSpace(line))
		if err == nil {
			return parsed, nil
		}
		fmt.Fprintf(f.screen, "  %s\n", terminal.EscapeLine(err.Error()))
	}
}

func parseYes(answer string) (bool, error) {
	switch strings.ToLower(answer) {
	case "y", "yes", "true":
		return true, nil
	case "n", "no", "false":
		return false, nil
	}
	return false, errors.New("answer y or n")
}

// askField returns nil for a field that is left empty, which then has its default, if any.
func (f form) askField(field *plain.Node, required bool) (json.RawMessage, error) {
	fmt.Fprintln(f.screen, terminal.EscapeLine(strings.TrimSuffix(cmp.Or(field.Get("title").Text(), field.Key)+": "+field.Get("description").Text(), ": ")))
	choices, kind := choicesOf(field), cmp.Or(field.Get("type").Text(), "string")
	for i, choice := range choices {
		fmt.Fprintf(f.screen, "  %d. %s\n", i+1, terminal.EscapeLine(choice.title))
	}
	hint := cmp.Or(field.Get("format").Text(), kind)
	switch {
	case kind == "array":
		hint = "numbers, with commas"
	case choices != nil:
		hint = "number"
	case kind == "boolean":
		hint = "y or n"
	}
	fallback := field.Get("default")
	if fallback != nil {
		hint += ", or Enter for " + string(fallback.AppendJSON(nil))
	} else if !required {
		hint += ", or Enter for none"
	}
	return ask(f, "  ("+terminal.EscapeLine(hint)+")", func(answer string) (json.RawMessage, error) {
		if answer == "" && (fallback != nil || !required) {
			return nil, nil
		} else if answer == "" {
			return nil, errors.New("this one is required")
		}
		value, err := parseField(answer, kind, choices)
		if err != nil {
			return nil, err
		}
		return value.AppendJSON(nil), validate(field, &value)
	})
}

type choice struct {
	value plain.Node
	title string
}

func choicesOf(field *plain.Node) (choices []choice) {
	field = cmp.Or(field.Get("items"), field)
	titles := field.Get("enumNames").Items()
	for i, value := range field.Get("enum").Items() {
		choices = append(choices, choice{value, value.Text()})
		if i < len(titles) {
			choices[i].title = titles[i].Text()
		}
	}
	for _, option := range cmp.Or(field.Get("oneOf"), field.Get("anyOf")).Items() {
		if value := option.Get("const"); value != nil {
			choices = append(choices, choice{*value, cmp.Or(option.Get("title").Text(), value.Text())})
		}
	}
	return choices
}

func parseField(answer, kind string, choices []choice) (plain.Node, error) {
	switch {
	case kind == "array":
		var items []plain.Node
		for part := range strings.SplitSeq(answer, ",") {
			item, err := parseField(strings.TrimSpace(part), "string", choices)
			if err != nil {
				return item, err
			}
			items = append(items, item)
		}
		return plain.NewArray(items...), nil
	case choices != nil:
		if number, err := strconv.Atoi(answer); err == nil && number >= 1 && number <= len(choices) {
			return choices[number-1].value, nil
		}
		if i := slices.IndexFunc(choices, func(c choice) bool { return c.value.Text() == answer || c.title == answer }); i >= 0 {
			return choices[i].value, nil
		}
		return plain.Node{}, fmt.Errorf("choose from 1 to %d", len(choices))
	case kind == "boolean":
		yes, err := parseYes(answer)
		return plain.NewBool(yes), err
	case kind == "number" || kind == "integer":
		if number, _ := plain.ParseJSON([]byte(answer), nil); number.Kind() == plain.Number {
			return *number, nil
		}
		return plain.Node{}, errors.New("that is not a number")
	}
	return plain.NewString(answer), nil
}

func validate(field, value *plain.Node) error {
	const asInput = 0
	schema, err := catalog.ParseSchema(field.AppendJSON(nil))
	if err != nil {
		return err
	}
	return schema.Validate(nil, value, asInput)
}
