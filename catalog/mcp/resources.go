package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/internal/wire/plain"
)

var resourceSchemas = sync.OnceValue(func() *plain.Node {
	const text = `{"type": "string"}`
	const described = `"name": ` + text + `, "description": ` + text + `, "mimeType": ` + text
	schemas, _ := plain.ParseJSON([]byte(`{
		"listInput": {"type": "object", "properties": {}},
		"listOutput": {"type": "object", "required": ["resources", "resourceTemplates"], "properties": {
			"resources": {"type": "array", "items": {"type": "object", "required": ["uri"], "properties": {"uri": `+text+`, `+described+`}}},
			"resourceTemplates": {"type": "array", "items": {"type": "object", "required": ["uriTemplate"], "properties": {"uriTemplate": `+text+`, `+described+`}}}}},
		"readInput": {"type": "object", "required": ["uri"], "properties": {"uri": `+text+`}},
		"readOutput": {"type": "object", "required": ["contents"], "properties": {
			"contents": {"type": "array", "items": {"type": "object", "required": ["uri"], "properties": {
				"uri": `+text+`, "mimeType": `+text+`, "text": `+text+`, "blob": {"type": "string", "description": "base64"}}}}}}
	}`), nil)
	return schemas
})

// resourceTools returns the two tools through which a script reaches a server's resources.
func (c *client) resourceTools() (members []catalog.Member) {
	add := func(name, description, schemas string, operate operation) {
		if c.server.mounts(name) {
			members = append(members, catalog.Raw(catalog.Spec{
				Name: name, Description: description, Effect: catalog.ReadOnly,
				Input: schemaOf(resourceSchemas().Get(schemas + "Input")), Output: schemaOf(resourceSchemas().Get(schemas + "Output")),
				Handler: c.handler(catalog.ReadOnly, operate),
			}, catalog.UncheckedOutput))
		}
	}
	add("$listResources", "List this server's resources, and the templates for the URIs of others.", "list", listResources)
	add("$readResource", "Read a resource of this server, such as one that a resource_link block names.", "read", readResource)
	return members
}

func listResources(c *call, _ json.RawMessage) ([]byte, error) {
	resources, err := c.list("resources", func(ctx context.Context, server *sdk.ClientSession, cursor string) error {
		_, err := server.ListResources(ctx, &sdk.ListResourcesParams{Cursor: cursor})
		return err
	})
	if err != nil {
		return nil, err
	}
	templates, err := c.list("resourceTemplates", func(ctx context.Context, server *sdk.ClientSession, cursor string) error {
		_, err := server.ListResourceTemplates(ctx, &sdk.ListResourceTemplatesParams{Cursor: cursor})
		return err
	})
	if err != nil {
		return nil, err
	}
	both := plain.NewObject(resources, templates)
	return c.session.secrets.redactor().JSON(both.AppendJSON(nil)), nil
}

// list returns every page of a list as one array, which is empty if the server has no such list.
func (c *call) list(key string, page func(ctx context.Context, server *sdk.ClientSession, cursor string) error) (plain.Node, error) {
	items, err := readPages(key, c.session.client.options.MaxReplyBytes, func(cursor string) ([]byte, error) {
		return c.send(func(ctx context.Context, server *sdk.ClientSession, _ sdk.Meta) error {
			return page(ctx, server, cursor)
		})
	})
	if r, ok := errors.AsType[*refusal](err); ok && r.rpc != nil && r.rpc.Code == jsonrpc.CodeMethodNotFound {
		err = nil
	}
	if _, declared := errors.AsType[*boundary.Failure](err); err != nil && !declared {
		err = catalog.Failf("%w", err)
	}
	return plain.NewArray(items...).Named(key), err
}

func readResource(c *call, input json.RawMessage) ([]byte, error) {
	var wanted struct{ URI string }
	if err := json.Unmarshal(input, &wanted); err != nil {
		return nil, err
	}
	result, err := c.converse(func(answers sdk.InputResponseMap, state string) request {
		return func(ctx context.Context, server *sdk.ClientSession, meta sdk.Meta) error {
			_, err := server.ReadResource(ctx, &sdk.ReadResourceParams{Meta: meta, URI: wanted.URI, InputResponses: answers, RequestState: state})
			return err
		}
	})
	if err != nil {
		return nil, err
	}
	if !isPresent(result.Contents) {
		result.Contents = json.RawMessage("[]")
	}
	return slices.Concat([]byte(`{"contents":`), result.Contents, []byte("}")), nil
}
