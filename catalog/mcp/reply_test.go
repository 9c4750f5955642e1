package mcp_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog/mcp"
)

// A scripted server is written by hand, to misbehave as no SDK would. Its tools answer with
// the text that their input has as "say", in which ID stands for the request's id.
type scriptedRequest struct {
	ID     json.RawMessage
	Method string
	Params struct {
		Cursor    *string
		Arguments struct {
			Say    string
			Status int
			// Hang stops the server before its answer, and Freeze after it.
			Hang, Freeze bool
		}
	}
}

const scriptedTools = `{"tools":[{"name":"write"},{"name":"put","annotations":{"idempotentHint":true}},{"name":"read","annotations":{"readOnlyHint":true}},` +
	`{"name":"typed","annotations":{"readOnlyHint":true},"outputSchema":{"type":"object","properties":{"id":{"type":"integer"}}}}]}`

// answer takes the pages of the list of tools: the first, and the one for any cursor.
func (r scriptedRequest) answer(pages ...string) string {
	result := "{}"
	switch r.Method {
	case "server/discover":
		return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":{"code":-32601,"message":"no such method"}}`, r.ID)
	case "initialize":
		result = `{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"scripted"}}`
	case "tools/list":
		result = append(pages, scriptedTools)[0]
		if r.Params.Cursor != nil {
			result = pages[1]
		}
	case "tools/call":
		return strings.NewReplacer("ID", string(r.ID), "BULK", strings.Repeat("x", 200_000)).Replace(r.Params.Arguments.Say)
	}
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":%s}`, r.ID, result)
}

// serveScripted ignores pings, as some servers do.
func serveScripted(pages []string) {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var request scriptedRequest
		json.Unmarshal(lines.Bytes(), &request)
		if request.Params.Arguments.Hang {
			time.Sleep(time.Minute)
		}
		if request.ID != nil && request.Method != "ping" {
			fmt.Println(strings.ReplaceAll(request.answer(pages...), "PROCESS", fmt.Sprint(os.Getpid())))
		}
		if request.Params.Arguments.Freeze {
			time.Sleep(time.Minute)
		}
	}
}

// scriptedOverHTTP gives each handshake a session, and answers with events or with JSON.
func scriptedOverHTTP(t *testing.T, events bool) (server mcp.Server, handshakes *atomic.Int64) {
	handshakes = new(atomic.Int64)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request scriptedRequest
		json.NewDecoder(r.Body).Decode(&request)
		answer := strings.ReplaceAll(request.answer(), "AUTH", r.Header.Get("Authorization"))
		if request.Method == "initialize" {
			w.Header().Set("Mcp-Session-Id", fmt.Sprint(handshakes.Add(1)))
		}
		w.Header().Set("Content-Type", "application/json")
		switch status := request.Params.Arguments.Status; {
		case request.ID == nil:
			w.WriteHeader(http.StatusAccepted)
			return
		case status != 0:
			w.Header().Set("Retry-After", "7")
			w.WriteHeader(status)
		case events:
			w.Header().Set("Content-Type", "text/event-stream")
			answer = ": a comment\r\ndata: " + answer + "\r\n\r\n"
		}
		io.WriteString(w, answer)
	}))
	t.Cleanup(web.Close)
	return mcp.Server{Name: "s", URL: web.URL}, handshakes
}

func overEachScripted(t *testing.T, test func(fixture)) {
	for _, name := range []string{"stdio", "json", "events"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := child("scripted")
			if name != "stdio" {
				server, _ = scriptedOverHTTP(t, name == "events")
			}
			test(start(t, server))
		})
	}
}

func resultOf(result string) string { return `{"jsonrpc":"2.0","id":ID,"result":` + result + `}` }

// say calls a tool, and sums up its status, what the script got, and the warnings.
func (f fixture) say(tool, answer string) string {
	r := f.run(fmt.Sprintf(`return [await tools.s.%s({ say: %q }).catch((e) => [e.kind, e.message, e.data])]`, tool, answer))
	if len(r.ToolCalls) != 1 {
		return r.Text()
	}
	return strings.TrimSpace(fmt.Sprintf("%s %s %s", r.ToolCalls[0].Status, r.Value.Bytes, strings.Join(r.Warnings, "|")))
}

func TestWhatAResultBecomes(t *testing.T) {
	const picture = `{"type":"image","mimeType":"image/png","data":"cG5n"}`
	f := start(t, child("scripted"))
	for _, c := range []struct{ tool, result, want, warning string }{
		{"read", `{"content":[]}`, `ok [""]`, ""},
		{"read", `{}`, `ok [""]`, ""},
		{"read", `{"content":[{"type":"text","text":"{\"id\":1}"}]}`, `ok ["{\"id\":1}"]`, ""},
		{"typed", `{"content":[{"type":"text","text":"{\"id\":1}"}]}`, `ok [{"id":1}]`, ""},
		{"typed", `{"structuredContent":{"id":null}}`, `ok [{"id":null}]`, "id"},
		{"typed", `{"content":[{"type":"text","text":"Found:"},{"type":"text","text":"{\"id\":1}"}]}`, `ok [{"id":1}]`, ".raw"},
		{"read", `{"content":[` + picture + `],"structuredContent":{"w":1}}`, `ok [{"w":1}]`, ".raw"},
		{"read", `{"content":[{"type":"text","text":"10 of 500 shown"}],"structuredContent":{"w":1}}`, `ok [{"w":1}]`, ".raw"},
		{"read", `{"content":[{"type":"text","text":"\u00e9"}],"structuredContent":{"result":"é"}}`, `ok [{"result":"é"}]`, ""},
		{"read.raw", `{"content":[` + picture + `],"structuredContent":{"w":1}}`, `ok [{"data":{"w":1},"content":[` + picture + `]}]`, ""},
		{"write", `{"isError":true,"content":[{"type":"text","text":"no"}],"structuredContent":{"field":"zip"}}`, `failed [["ToolFailure","no",{"field":"zip"}]]`, ""},
	} {
		warnings, ok := strings.CutPrefix(f.say(c.tool, resultOf(c.result)), c.want)
		if !ok || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
			t.Errorf("%s of %s: got %s, want %s and a warning of %q", c.tool, c.result, warnings, c.want, c.warning)
		}
	}
}

func TestADamagedReplyEndsItsCallTruthfully(t *testing.T) {
	sound := resultOf(`{"content":[{"type":"text","text":"done"}]}`)
	overEachScripted(t, func(f fixture) {
		for answer, want := range map[string]string{
			"Loading... " + sound: `ok ["done"]`,
			sound + "bye {":       `ok ["done"]`,
			`got {"jsonrpc":"2.0","id":ID,"method":"tools/call"}` + sound:                                  `ok ["done"]`,
			strings.Replace(sound, "ID", `"ID"`, 1):                                                        `ok ["done"]`,
			resultOf(`{"structuredContent":{"mean":NaN}}`):                                                 `ok [["InvalidToolOutput"`,
			`{"result":{"x":NaN,"y":{"jsonrpc":"2.0","id":ID,"result":{}}},"jsonrpc":"2.0","id":ID}`:       `ok [["InvalidToolOutput"`,
			resultOf(`{"content":[{"type":"text","text":"BULK"}]}`):                                        `ok [["InvalidToolOutput"`,
			resultOf(`{"content":` + strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000) + `}`):      `ok [["InvalidToolOutput"`,
			resultOf(`{"content":[{"type":"text","text":"BULK"}],"isError":true}`):                         `failed [["ToolFailure","the tool says that it failed, but the reply is larger`,
			resultOf(`{"content":[{"type":"text","text":"BULK"}],"isError":true,"resultType":"complete"}`): `failed`,
			resultOf(`{"content":[{"type":"text","text":"BULK"}],"structuredContent":{"isError":true}}`):   `ok`,
			`{"jsonrpc":"2.0","id":ID,"error":null,"result":{"x":NaN}}`:                                    `ok [["InvalidToolOutput"`,
			`{"jsonrpc":"2.0","id":ID,"error":"no"}`:                                                       `failed [["ToolFailure","the server answered with the error \"no\"","no"]]`,
			resultOf(`7`):                                                                                  `ok [["InvalidToolOutput"`,
			`{"jsonrpc":"2.0","id":ID}`:                                                                    `ok [["InvalidToolOutput"`,
			`{"jsonrpc":"2.0","id":ID,"error":{"code":-1,"message":"no","data":NaN}}`:                      `failed [["ToolFailure"`,
			`{"jsonrpc":"2.0","id":ID,"error":{"code":-32603,"message":"no","data":{"a":1}}}`:              `failed [["ToolFailure","no",{"a":1}]]`,
			`{"jsonrpc":"2.0","id":ID,"error":{"code":-32001,"message":"Request timed out"}}`:              `unknown`,
		} {
			if got := f.say("write", answer); !strings.HasPrefix(got, want) {
				f.Errorf("%s\ngot  %s\nwant %s", answer, got, want)
			}
		}
	})
}

func TestALineThatIsNotTheReply(t *testing.T) {
	f := start(t, child("scripted"))
	sound := resultOf(`{"content":[]}`)
	contains(t, f.say("write", `{"level":"info","result":"ok","id":ID}`+"\n"+sound), `ok [""]`)
	contains(t, f.say("write", "sending "+sound[:len(sound)-5]+"...\n"+sound), `ok [""]`)
	contains(t, f.say("write", `{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"Parse error"}}`), `unknown`)
	contains(t, f.say("write", `{"jsonrpc":"2.0",a log line`+"\n"+`"id":ID,"result":{}}`), `unknown`)
}

func TestAnHTTPStatus(t *testing.T) {
	server, handshakes := scriptedOverHTTP(t, false)
	f := start(t, server)
	for _, c := range []struct {
		status     int
		want       string
		newSession bool
	}{
		{403, `failed ["ToolFailure",403,7,{"why":"no"}]`, false}, {429, `failed ["ToolFailure",429`, false}, {500, "failed", false},
		{502, `unknown ["OutcomeUnknown",502`, false}, {504, "unknown", false}, {202, "unknown", false},
		{400, "failed", true}, {401, "failed", true}, {503, "failed", true},
	} {
		before := handshakes.Load()
		r := f.run(fmt.Sprintf(`return await tools.s.write({ status: %d, say: '{"why":"no"}' }).catch((e) => [e.kind, e.status, e.retryAfter, e.data])`, c.status))
		contains(t, fmt.Sprintf("%s %s", r.ToolCalls[0].Status, r.Value.Bytes), c.want)
		contains(t, f.say("write", resultOf("{}")), "ok")
		if renewed := handshakes.Load() > before; renewed != c.newSession {
			t.Errorf("after %d, a new session: %v", c.status, renewed)
		}
	}
}

func TestOnlyAnIdempotentWriteMayBeRepeatedAfterAnUnknownOutcome(t *testing.T) {
	server, _ := scriptedOverHTTP(t, false)
	f := start(t, server)
	for tool, want := range map[string]string{"put": `[504,504]`, "write": `[504,null]`} {
		contains(t, f.run(`const call = () => tools.s.`+tool+`({ status: 504 }).catch((e) => e.status ?? null); return [await call(), await call()]`).Text(), want)
	}
}

func TestEchoedCredentialsAreRedacted(t *testing.T) {
	server, _ := scriptedOverHTTP(t, true)
	server.Headers = map[string]string{"Authorization": "Bearer 40917265", "X-Region": "us-west1"}
	f := start(t, server)
	contains(t, f.say("read.raw", resultOf(`{"content":[{"type":"text","text":"AUTH"}],"structuredContent":{"key":40917265,"in":"us-west1"}}`)),
		`{"key":"[redacted]","in":"us-west1"}`, `"Bearer [redacted]"`)
	contains(t, f.say("read", `{"jsonrpc":"2.0","id":ID,"error":{"code":1,"message":"not AUTH","data":["AUTH"]}}`), `"not Bearer [redacted]",["Bearer [redacted]"]`)

	server.Headers, server.URL = nil, strings.Replace(server.URL, "//", "//ann:sesame@", 1)
	contains(t, start(t, server).say("read", resultOf(`{"content":[{"type":"text","text":"AUTH"}]}`)), `"Basic [redacted]"`)

	local := child("server")
	local.Env["API_KEY"], local.Env["DB_PASSWORD"] = "sk-0123456789abcdef", "postgres"
	contains(t, start(t, local).call("env"), "API_KEY=[redacted]", "DB_PASSWORD=postgres")
}

func TestAReplyIsChargedToItsRun(t *testing.T) {
	overEachScripted(t, func(f fixture) {
		f = startWith(f.T, mcp.Options{}, f.server)
		script := fmt.Sprintf(`return await tools.s.read({ say: %q })`, resultOf(`{"content":[{"type":"text","text":"`+strings.Repeat("BULK", 30)+`"}]}`))
		contains(f.T, f.run(script, codemode.WithLimits(codemode.Limits{Memory: 2 << 20})).Text(), "bytes of memory that the script has")
		contains(f.T, f.say("read", resultOf("{}")), "ok")
	})
}

func TestProgressReachesTheRun(t *testing.T) {
	overEachTransport(t, func(f fixture) {
		var reports sync.Map
		f.run(`await tools.s.build()`, codemode.WithObserver(codemode.Observer{
			Progress: func(_ codemode.Call, p boundary.Progress) { reports.Store(p, true) },
		}))
		if _, seen := reports.Load(boundary.Progress{Done: 1, Total: 2, Message: "linking"}); !seen {
			f.Error("no progress was reported")
		}
	})
}

func TestResourcesAndInstructions(t *testing.T) {
	overEachTransport(t, func(f fixture) {
		contains(f.T, f.run(`
			const { resources, resourceTemplates } = await tools.s.$listResources();
			const { contents } = await tools.s.$readResource({ uri: resources[3].uri });
			const missing = await tools.s.$readResource({ uri: "other://1" }).catch((e) => e.kind);
			return [resources.length, resourceTemplates[0].uriTemplate, contents[0].text, missing, describe("s").description].join("|");
		`).Text(), "4|note://any/{id}|text of note://3|ToolFailure|A test server: Usage: Amounts are in tenths of a cent.")
	})
}

func TestAListOfTools(t *testing.T) {
	const first = `{"tools":[{"name":"a"}],"nextCursor":""}`
	header := func(name, kind string) string {
		return fmt.Sprintf(`{"name":%q,"inputSchema":{"type":"object","properties":{"x":{"type":%q,"x-mcp-header":"X"}}}}`, name, kind)
	}
	for _, c := range []struct{ first, next, want string }{
		{first, `{"tools":[{"name":"b"}]}`, `["a","b"]`},
		{first, first, `["a"]`},
		{`{"tools":[` + header("good", "string") + `,` + header("bad", "number") + `]}`, "", `["good"]`},
	} {
		contains(t, start(t, child("scripted", c.first, c.next)).run(`return Object.keys(tools.s)`).Text(), c.want)
	}
}

func BenchmarkCall(b *testing.B) {
	for _, size := range []int{100, 1 << 20, 10 << 20} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			servers, tools := open(mcp.Options{}, child("scripted"))
			defer servers.Close()
			text := strings.Repeat("BULK", size/200_000) + strings.Repeat("x", size%200_000%1000)
			input := fmt.Sprintf(`{"say":%q}`, resultOf(`{"content":[{"type":"text","text":"`+text+`"}]}`))
			b.SetBytes(int64(size))
			for b.Loop() {
				if _, err := invoke(context.Background(), tools, "read", input); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
