package sdk

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	anthropicoption "github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	openaioption "github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
	"github.com/tidwall/gjson"
	"google.golang.org/genai"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/catalog"
)

const arguments = `{"code": "await tools.total() * 2"}`

func newRuntime(t *testing.T) *codemode.Runtime {
	total := func(ctx context.Context, _ struct{}) (int, error) { return 21, nil }
	rt, err := codemode.New(codemode.Config{Tools: catalog.Func("total", "Add up the orders", catalog.ReadOnly, total)})
	check(t, err)
	return rt
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// mockAPI gives the same response to every request, and passes their bodies on.
func mockAPI(t *testing.T, response string) (url string, requests <-chan []byte) {
	bodies := make(chan []byte, 2)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- body
		w.Header().Set("Content-Type", "application/json")
		io.WriteString(w, response)
	}))
	t.Cleanup(server.Close)
	return server.URL, bodies
}

// expect compares the JSON at a path of a request.
func expect(t *testing.T, request []byte, path, want string) {
	t.Helper()
	if diff := cmp.Diff(gjson.Parse(want).Value(), gjson.GetBytes(request, path).Value()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", path, diff)
	}
}

// toolJSON is the definition with its schema under an API's own key, and any more members.
func toolJSON(d codemode.Definition, schemaKey, more string) string {
	description, _ := json.Marshal(d.Description)
	return `{"name": "execute", "description": ` + string(description) + `, "` + schemaKey + `": ` + string(d.InputSchema) + more + `}`
}

func TestAnthropic(t *testing.T) {
	url, requests := mockAPI(t, `{"role": "assistant", "stop_reason": "tool_use", "content": [
		{"type": "tool_use", "id": "call-1", "name": "execute", "input": `+arguments+`}]}`)
	client := anthropic.NewClient(anthropicoption.WithoutEnvironmentDefaults(), anthropicoption.WithBaseURL(url), anthropicoption.WithAPIKey("key"))
	rt, ctx := newRuntime(t), t.Context()

	request := anthropic.MessageNewParams{Model: "model", MaxTokens: 100, Tools: []anthropic.ToolUnionParam{AnthropicTool(rt.Definition())},
		Messages: []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock("Double the total"))}}
	message, err := client.Messages.New(ctx, request)
	check(t, err)
	reply := AnthropicReply(ctx, rt, message.Content[0].AsToolUse())
	request.Messages = append(request.Messages, message.ToParam(), anthropic.NewUserMessage(reply))
	_, err = client.Messages.New(ctx, request)
	check(t, err)

	expect(t, <-requests, "tools.0", toolJSON(rt.Definition(), "input_schema", ""))
	expect(t, <-requests, "messages.2.content",
		`[{"type": "tool_result", "tool_use_id": "call-1", "is_error": false, "content": [{"type": "text", "text": "42"}]}]`)
}

func TestOpenAI(t *testing.T) {
	quoted, _ := json.Marshal(arguments)
	url, requests := mockAPI(t, `{"id": "response-1", "output": [
		{"type": "function_call", "call_id": "call-1", "name": "execute", "arguments": `+string(quoted)+`}]}`)
	client := responses.NewResponseService(openaioption.WithBaseURL(url), openaioption.WithAPIKey("key"))
	rt, ctx := newRuntime(t), t.Context()

	request := responses.ResponseNewParams{Model: "model", Tools: []responses.ToolUnionParam{OpenAITool(rt.Definition())},
		Input: responses.ResponseNewParamsInputUnion{OfString: param.NewOpt("Double the total")}}
	response, err := client.New(ctx, request)
	check(t, err)
	reply := OpenAIReply(ctx, rt, response.Output[0].AsFunctionCall())
	request.PreviousResponseID = param.NewOpt(response.ID)
	request.Input = responses.ResponseNewParamsInputUnion{OfInputItemList: responses.ResponseInputParam{reply}}
	_, err = client.New(ctx, request)
	check(t, err)

	expect(t, <-requests, "tools.0", toolJSON(rt.Definition(), "parameters", `, "type": "function", "strict": true`))
	expect(t, <-requests, "input", `[{"type": "function_call_output", "call_id": "call-1", "output": "42"}]`)
}

func TestGemini(t *testing.T) {
	url, requests := mockAPI(t, `{"candidates": [{"finishReason": "STOP", "content": {"role": "model", "parts": [
		{"functionCall": {"id": "call-1", "name": "execute", "args": `+arguments+`}}]}}]}`)
	rt, ctx := newRuntime(t), t.Context()
	client, err := genai.NewClient(ctx, &genai.ClientConfig{Backend: genai.BackendGeminiAPI, APIKey: "key",
		HTTPClient: new(http.Client), HTTPOptions: genai.HTTPOptions{BaseURL: url}})
	check(t, err)

	chat, err := client.Chats.Create(ctx, "model", &genai.GenerateContentConfig{Tools: []*genai.Tool{GeminiTool(rt.Definition())}}, nil)
	check(t, err)
	response, err := chat.Send(ctx, genai.NewPartFromText("Double the total"))
	check(t, err)
	_, err = chat.Send(ctx, GeminiReply(ctx, rt, response.FunctionCalls()[0]))
	check(t, err)

	expect(t, <-requests, "tools.0.functionDeclarations.0", toolJSON(rt.Definition(), "parametersJsonSchema", ""))
	expect(t, <-requests, "contents.2.parts", `[{"functionResponse": {"id": "call-1", "name": "execute", "response": {"output": "42"}}}]`)
}

func TestMCPServer(t *testing.T) {
	rt, ctx, server := newRuntime(t), t.Context(), mcp.NewServer(&mcp.Implementation{Name: "host"}, nil)
	AddToMCPServer(server, rt)
	endpoint := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	defer endpoint.Close()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).Connect(ctx, &mcp.StreamableClientTransport{Endpoint: endpoint.URL}, nil)
	check(t, err)
	defer session.Close()

	listed, err := session.ListTools(ctx, nil)
	check(t, err)
	listing, _ := json.Marshal(listed)
	expect(t, listing, "tools.0", toolJSON(rt.Definition(), "inputSchema", ""))

	var picture bytes.Buffer
	check(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1, 1))))
	data := base64.StdEncoding.EncodeToString(picture.Bytes())
	for input, want := range map[string]string{
		arguments:         `{"content": [{"type": "text", "text": "42"}]}`,
		`{"script": "1"}`: `{"isError": true, "content": [{"type": "text", "text": "ParseError: Send {\"code\": \"the script\"}"}]}`,
		`{"code": "image('data:image/png;base64,` + data + `'); 1"}`: `{"content": [
			{"type": "text", "text": "1"}, {"type": "image", "mimeType": "image/png", "data": "` + data + `"}]}`,
	} {
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "execute", Arguments: json.RawMessage(input)})
		check(t, err)
		reply, _ := json.Marshal(result)
		expect(t, reply, "{content,isError}", want)
	}
}

func TestTheDocsQuoteThisPackage(t *testing.T) {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		check(t, err)
		return strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	docs := read("../../../docs/embedding.md")
	files, err := filepath.Glob("*.go")
	check(t, err)
	for _, file := range files {
		_, code, _ := strings.Cut(read(file), "\n)\n\n") // all that follows the imports
		if !strings.HasSuffix(file, "_test.go") && !strings.Contains(docs, "```go\n"+code+"```\n") {
			t.Errorf("docs/embedding.md has no block with the code of %s", file)
		}
	}
}
