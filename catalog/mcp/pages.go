package mcp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/internal/wire/plain"
)

const (
	maxPages = 10_000
	// emptyCursor stands for "" on its way through the SDK, which would take that for no cursor.
	emptyCursor = "\x00empty"
)

// readPages returns the items, under a key, of every page of a list.
func readPages(key string, limit int, fetch func(cursor string) ([]byte, error)) (items []plain.Node, err error) {
	size, seen := 0, map[string]bool{}
	var first []plain.Node
	for cursor := ""; ; {
		text, err := fetch(cursor)
		if _, refused := errors.AsType[*refusal](err); refused && cursor == emptyCursor {
			return items, nil // some servers mean "" as the end
		}
		if err != nil {
			return nil, err
		}
		size += len(text)
		if size > limit {
			return nil, fmt.Errorf("the list is larger than the limit of %d bytes", limit)
		}
		page, err := plain.ParseJSON(text, nil)
		if err != nil {
			return nil, err
		}
		found := page.Get(key).Items()
		if cursor == "" {
			first = found
		} else if cursor == emptyCursor && startAlike(first, found) {
			return items, nil // those servers take it for the start
		}
		items = append(items, found...)
		next := page.Get("nextCursor")
		if next.Kind() != plain.String {
			return items, nil
		}
		cursor = cmp.Or(next.Text(), emptyCursor)
		switch {
		case seen[cursor] && cursor != emptyCursor:
			return nil, fmt.Errorf("the list never ends: the cursor %.80q comes round again", cursor)
		case seen[cursor]:
			return items, nil
		case len(seen) == maxPages:
			return nil, fmt.Errorf("the list has more than %d pages", maxPages)
		}
		seen[cursor] = true
	}
}

func startAlike(a, b []plain.Node) bool {
	return len(a) > 0 && len(b) > 0 && bytes.Equal(a[0].AppendJSON(nil), b[0].AppendJSON(nil))
}

// withEmptyCursors sends "" for emptyCursor.
func withEmptyCursors(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if cursorOf(request.GetParams()) == emptyCursor {
			params := &emptyCursorParams{ListToolsParams: &sdk.ListToolsParams{Meta: request.GetParams().GetMeta()}}
			request = &sdk.ClientRequest[sdk.Params]{Session: request.GetSession().(*sdk.ClientSession), Params: params}
		}
		return next(ctx, method, request)
	}
}

// emptyCursorParams serves for every list, since all take the same parameters.
type emptyCursorParams struct {
	*sdk.ListToolsParams
	Cursor string `json:"cursor"`
}

func cursorOf(params sdk.Params) string {
	switch params := params.(type) {
	case *sdk.ListToolsParams:
		return params.Cursor
	case *sdk.ListResourcesParams:
		return params.Cursor
	case *sdk.ListResourceTemplatesParams:
		return params.Cursor
	}
	return ""
}
