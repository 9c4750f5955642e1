package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	fastjson "github.com/segmentio/encoding/json"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog/internal/remote"
	"github.com/codemode/codemode/internal/wire/plain"
)

// A result is a server's answer to tools/call or resources/read.
type result struct {
	Content, StructuredContent json.RawMessage
	IsError                    bool

	Contents json.RawMessage // of a resource

	ResultType    string
	InputRequests map[string]struct {
		Method string
		Params json.RawMessage
	}
	RequestState string
}

func parseResult(text []byte, redactor remote.Redactor) (*result, error) {
	var r result
	if decodeInPlace(text, &r) != nil {
		return nil, &boundary.Failure{Kind: boundary.InvalidToolOutput, Message: "the MCP server's reply is not a tool result"}
	}
	r.Content, r.StructuredContent, r.Contents = redactor.JSON(r.Content), redactor.JSON(r.StructuredContent), redactor.JSON(r.Contents)
	return &r, nil
}

// decodeInPlace is json.Unmarshal with the SDK's faster decoder, and without copies. That decoder
// has no bound on nesting, so it is only for parts of a message that the SDK has decoded.
func decodeInPlace(text []byte, into any) error {
	_, err := fastjson.Parse(text, into, fastjson.DontCopyRawMessage)
	return err
}

// data gives what a script sees of a result: its structured content, else its text, else its blocks.
func (r *result) data(ctx context.Context, declaresOutput bool) ([]byte, error) {
	if !isPresent(r.Content) {
		r.Content = json.RawMessage("[]")
	}
	envelope := func() []byte { return slices.Concat([]byte(`{"content":`), r.Content, []byte("}")) }
	texts, onlyText := textBlocks(r.Content)
	if r.IsError {
		return nil, r.failure(texts, onlyText, envelope)
	}
	raw := boundary.WantsEnvelope(ctx)
	if raw {
		boundary.AttachEnvelope(ctx, envelope())
	}
	data := r.StructuredContent
	if !isPresent(data) && declaresOutput {
		data = jsonIn(texts)
	}
	switch {
	case !isPresent(data) && onlyText:
		return joinQuoted(texts), nil
	case !isPresent(data):
		return envelope(), nil
	case raw:
	case !onlyText:
		boundary.Warn(ctx, "the reply also has blocks that are not text, such as a picture or a link; call it with .raw to get {data, content}")
	case addsTo(data, texts):
		boundary.Warn(ctx, "the reply also has text that its data lacks; call it with .raw to get {data, content}")
	}
	return data, nil
}

func (r *result) failure(texts []json.RawMessage, onlyText bool, envelope func() []byte) error {
	f := &boundary.Failure{Message: unquote(joinQuoted(texts))}
	if isPresent(r.StructuredContent) {
		f.Data = r.StructuredContent
	} else if !onlyText {
		f.Data = envelope()
	} else {
		f.Data = jsonIn(texts)
	}
	if f.Message == "" && isPresent(r.StructuredContent) {
		f.Message = string(r.StructuredContent)
	}
	f.Message = cmp.Or(f.Message, "the tool failed without saying why")
	return f
}

func isPresent(field json.RawMessage) bool { return field != nil && string(field) != "null" }

// textBlocks returns the texts, still as JSON strings, and whether there is no other block.
func textBlocks(content json.RawMessage) (texts []json.RawMessage, onlyText bool) {
	var blocks []struct {
		Type string
		Text json.RawMessage
	}
	err := decodeInPlace(content, &blocks)
	for _, block := range blocks {
		if block.Type == "text" && bytes.HasPrefix(block.Text, []byte(`"`)) {
			texts = append(texts, block.Text)
		}
	}
	return texts, err == nil && len(texts) == len(blocks)
}

// joinQuoted makes one JSON string of several, a line each, without decoding them.
func joinQuoted(texts []json.RawMessage) []byte {
	if len(texts) == 1 {
		return texts[0]
	}
	joined := []byte{'"'}
	for i, text := range texts {
		if i > 0 {
			joined = append(joined, `\n`...)
		}
		joined = append(joined, text[1:len(text)-1]...)
	}
	return append(joined, '"')
}

func unquote(quoted []byte) (text string) {
	json.Unmarshal(quoted, &text) // it is a valid string
	return text
}

// jsonIn returns the text of the one block that is JSON, or nil.
func jsonIn(texts []json.RawMessage) (found json.RawMessage) {
	for _, quoted := range texts {
		if text := []byte(unquote(quoted)); json.Valid(text) {
			if found != nil {
				return nil
			}
			found = text
		}
	}
	return found
}

// addsTo reports whether a text block is more than the data over again: as JSON, or as one of its strings.
func addsTo(data json.RawMessage, texts []json.RawMessage) bool {
	var held map[string]bool
	for _, quoted := range texts {
		text := strings.TrimSpace(unquote(quoted))
		if json.Valid([]byte(text)) {
			continue
		}
		if held == nil {
			held = map[string]bool{"": true}
			root, _ := plain.ParseJSON(data, nil)
			gatherScalars(root, held)
		}
		if !held[text] {
			return true
		}
	}
	return false
}

func gatherScalars(n *plain.Node, into map[string]bool) {
	into[strings.TrimSpace(n.Text())] = true
	for _, children := range [][]plain.Node{n.Members(), n.Items()} {
		for i := range children {
			gatherScalars(&children[i], into)
		}
	}
}
