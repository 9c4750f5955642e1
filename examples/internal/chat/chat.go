// Package chat is as much of a client of OpenAI-style chat completions as the examples
// need. It is not API.
package chat

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
)

const maxReplyBytes = 8 << 20

// Client asks one model.
type Client struct{ BaseURL, Key, Model string }

// FromEnvironment returns a client of the API that OPENAI_BASE_URL and OPENAI_API_KEY name.
func FromEnvironment(model string) (*Client, error) {
	c := &Client{os.Getenv("OPENAI_BASE_URL"), os.Getenv("OPENAI_API_KEY"), model}
	if c.BaseURL == "" || model == "" {
		return nil, errors.New("set OPENAI_BASE_URL, as to http://localhost:11434/v1, and name a model with -model")
	}
	return c, nil
}

// Request is a conversation, and the tools that the model may call.
type Request struct {
	Model    string    `json:"model"`
	Messages []Message `json:"messages"`
	Tools    []Tool    `json:"tools,omitempty"`
}

// Message is a turn of a conversation.
type Message struct {
	Role       string     `json:"role"`
	Content    string     `json:"content"`
	ToolCalls  []ToolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

// ToolCall is a model's call of a tool.
type ToolCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name string `json:"name"`
		// Arguments is JSON text, unless the model has made a mistake.
		Arguments string `json:"arguments"`
	} `json:"function"`
}

// Tool is a tool as it is offered to a model.
type Tool struct {
	Type     string `json:"type"`
	Function struct {
		Name        string          `json:"name"`
		Description string          `json:"description"`
		Parameters  json.RawMessage `json:"parameters"`
	} `json:"function"`
}

// Function returns a tool that takes what a JSON Schema describes.
func Function(name, description string, schema json.RawMessage) Tool {
	tool := Tool{Type: "function"}
	tool.Function.Name, tool.Function.Description, tool.Function.Parameters = name, description, schema
	return tool
}

// Usage is the tokens of one request.
type Usage struct {
	Input  int `json:"prompt_tokens"`
	Output int `json:"completion_tokens"`
}

// Complete returns the model's next message.
func (c *Client) Complete(ctx context.Context, request Request) (Message, Usage, error) {
	request.Model = c.Model
	body, err := c.post(ctx, request)
	if err != nil {
		return Message{}, Usage{}, err
	}
	var reply struct {
		Choices []struct{ Message Message }
		Usage   Usage
	}
	if json.Unmarshal(body, &reply) != nil || len(reply.Choices) == 0 {
		return Message{}, Usage{}, fmt.Errorf("the chat API's reply is no completion: %.300q", body)
	}
	return reply.Choices[0].Message, reply.Usage, nil
}

func (c *Client) post(ctx context.Context, request Request) ([]byte, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(c.BaseURL, "/")+"/chat/completions", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	post.Header.Set("Content-Type", "application/json")
	if c.Key != "" {
		post.Header.Set("Authorization", "Bearer "+c.Key)
	}
	response, err := http.DefaultClient.Do(post)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the chat API answered %s: %.300q", response.Status, body)
	}
	return body, err
}
