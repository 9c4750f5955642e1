package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/internal/schema"
	"github.com/codemode/codemode/internal/wire/plain"
)

const maxPages = 10_000

// refresh replaces the members of the namespace with the server's tools.
func (c *client) refresh(ctx context.Context, l *link) error {
	about := l.session.InitializeResult()
	members, err := c.listTools(ctx, l)
	if err != nil {
		// A server of only prompts or resources does not know the request.
		_, refused := errors.AsType[*refusal](err)
		if offersTools := about.Capabilities != nil && about.Capabilities.Tools != nil; offersTools || !refused {
			return err
		}
	}
	description := c.server.Description
	if about.ServerInfo != nil {
		description = cmp.Or(description, about.ServerInfo.Title)
	}
	c.namespace.Set(description, members...)
	c.options.OnChange()
	return nil
}

func (c *client) listTools(ctx context.Context, l *link) (members []catalog.Member, err error) {
	seen := map[string]bool{}
	size := 0
	for cursor := ""; ; {
		reply := observe(ctx, func(ctx context.Context) error {
			_, err := l.session.ListTools(ctx, &sdk.ListToolsParams{Cursor: cursor})
			return err
		})
		if reply.result == nil {
			return nil, reply.failure()
		}
		size += len(reply.result)
		if size > c.options.MaxReplyBytes {
			return nil, fmt.Errorf("the list is larger than the limit of %d bytes", c.options.MaxReplyBytes)
		}
		page, err := plain.ParseJSON(reply.result, nil)
		if err != nil {
			return nil, err
		}
		tools := page.Get("tools").Items()
		for i := range tools {
			members = append(members, c.tool(&tools[i]))
		}
		cursor = textOf(page.Get("nextCursor"))
		switch {
		case cursor == "":
			return members, nil
		case seen[cursor]:
			return nil, fmt.Errorf("the list never ends: the cursor %.80q comes round again", cursor)
		case len(seen) == maxPages:
			return nil, fmt.Errorf("the list has more than %d pages", maxPages)
		}
		seen[cursor] = true
	}
}

func (c *client) tool(entry *plain.Node) catalog.Member {
	name := textOf(entry.Get("name"))
	if entry.Get("execution").Get("taskSupport").Text() == "required" {
		return catalog.Skip(name, "it runs only as an MCP task")
	}
	effect := catalog.Writes
	if entry.Get("annotations").Get("readOnlyHint").IsTrue() {
		effect = catalog.ReadOnly
	}
	return catalog.Raw(catalog.Spec{
		Name:        name,
		Description: cmp.Or(textOf(entry.Get("description")), textOf(entry.Get("title"))),
		Effect:      effect,
		Input:       schemaOf(entry.Get("inputSchema")),
		Output:      schemaOf(entry.Get("outputSchema")),
		Handler:     c.handler(name),
	})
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
