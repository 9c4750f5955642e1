package mcp

import (
	"cmp"
	"context"
	"errors"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/internal/remote"
	"github.com/codemode/codemode/catalog/internal/schema"
	"github.com/codemode/codemode/internal/wire/plain"
)

const (
	methodListTools = "tools/list"
	// headerKeyword marks an input that is also sent as an HTTP header.
	headerKeyword = "x-mcp-header"
)

// refresh lists the server's tools, and publishes them.
func (l *link) refresh(ctx context.Context) error {
	c, about := l.session.client, l.sdk.InitializeResult()
	offers := cmp.Or(about.Capabilities, &sdk.ServerCapabilities{})
	members, err := l.listTools(ctx)
	// A server of only prompts or resources does not know the request.
	if _, refused := errors.AsType[*refusal](err); err != nil && (offers.Tools != nil || !refused || errors.Is(err, ErrSignIn)) {
		return err
	}
	if offers.Resources != nil {
		members = append(members, c.resourceTools()...)
	}
	c.publish(l.session.key, l.session.secrets.redactor().Text(describe(&c.server, about)), members)
	return nil
}

// describe gives the namespace's description, whose start is all that a listing has room for.
func describe(server *Server, about *sdk.InitializeResult) string {
	title, instructions := server.Description, strings.TrimSpace(about.Instructions)
	if about.ServerInfo != nil {
		title = cmp.Or(title, about.ServerInfo.Title)
	}
	// A heading would be all of that start, so it is run into the text beneath it.
	for strings.HasPrefix(instructions, "#") {
		heading, rest, _ := strings.Cut(instructions, "\n")
		title, instructions = joinPhrases(title, strings.Trim(heading, "# \r")), strings.TrimSpace(rest)
	}
	return joinPhrases(title, instructions)
}

func joinPhrases(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return strings.TrimRight(first, ". ") + ": " + second
}

func (l *link) listTools(ctx context.Context) (members []catalog.Member, err error) {
	accepted := map[string]bool{} // by the SDK, which checks the use of headerKeyword
	c := l.session.client
	tools, err := readPages("tools", c.options.MaxReplyBytes, func(cursor string) ([]byte, error) {
		reply := observe(ctx, &exchange{}, func(ctx context.Context) error {
			page, err := l.sdk.ListTools(ctx, &sdk.ListToolsParams{Cursor: cursor})
			if err == nil {
				for _, tool := range page.Tools {
					accepted[tool.Name] = true
				}
			}
			return err
		})
		if reply.result == nil {
			return nil, reply.failure()
		}
		return reply.result, nil
	})
	for i := range tools {
		name := textOf(tools[i].Get("name"))
		switch {
		case !c.server.mounts(name):
		case tools[i].Get("execution").Get("taskSupport").Text() == "required":
			members = append(members, catalog.Skip(name, "it runs only as an MCP task"))
		case !accepted[name] && hasKey(tools[i].Get("inputSchema"), headerKeyword):
			members = append(members, catalog.Skip(name, "its "+headerKeyword+" is invalid: each must be a unique header name, "+
				`on a string, integer or boolean that is reached through "properties" alone`))
		default:
			members = append(members, c.tool(name, &tools[i], l.session.secrets.redactor()))
		}
	}
	return members, err
}

func hasKey(n *plain.Node, key string) bool {
	for _, children := range [][]plain.Node{n.Members(), n.Items()} {
		for i := range children {
			if children[i].Key == key || hasKey(&children[i], key) {
				return true
			}
		}
	}
	return false
}

func (c *client) tool(name string, entry *plain.Node, redactor remote.Redactor) catalog.Member {
	hints := entry.Get("annotations")
	effect, options := catalog.Writes, catalog.AdvisoryOutput
	if hints.Get("readOnlyHint").IsTrue() {
		effect = catalog.ReadOnly
	}
	if hints.Get("idempotentHint").IsTrue() {
		options |= catalog.Idempotent
	}
	output := schemaOf(entry.Get("outputSchema"))
	return catalog.Raw(catalog.Spec{
		Name:        name,
		Description: redactor.Text(cmp.Or(textOf(entry.Get("description")), textOf(entry.Get("title")), textOf(hints.Get("title")))),
		Effect:      effect,
		Input:       schemaOf(entry.Get("inputSchema")),
		Output:      output,
		Handler:     c.handler(effect, callTool(name, output != nil)),
	}, options)
}

// textOf reads an optional string, which servers also write as null.
func textOf(n *plain.Node) string {
	if n.Kind() != plain.String {
		return ""
	}
	return n.Text()
}

func schemaOf(n *plain.Node) *catalog.Schema {
	if n.Kind() != plain.Object {
		return nil
	}
	return schema.NewDocument(plain.NewDocument(n)).Schema(n)
}

// withoutListCache keeps the SDK from answering a listing from memory, which would
// leave no raw reply to read.
func withoutListCache(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		if list, ok := result.(*sdk.ListToolsResult); ok {
			list.TTLMs = 0
		}
		return result, err
	}
}
