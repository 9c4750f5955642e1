package openapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/codemode/codemode/internal/wire/plain"
)

func parseYAML(document []byte) (*plain.Node, error) {
	var tree yaml.Node
	if err := yaml.Unmarshal(document, &tree); err != nil {
		return nil, err
	}
	root, err := new(yamlReader).value(&tree, 0)
	return &root, err
}

// A yamlReader turns YAML into plain data, with its aliases expanded.
type yamlReader struct {
	openAliases int
	copies      int // values made beneath an alias
}

func (r *yamlReader) value(n *yaml.Node, depth int) (plain.Node, error) {
	r.copies += min(r.openAliases, 1)
	if r.copies > 1_000_000 {
		return plain.Node{}, errors.New("the document's YAML aliases expand to over a million values")
	}
	if depth > plain.MaxDepth {
		return plain.Node{}, fmt.Errorf("line %d: the YAML contains itself, or is nested more than %d levels deep", n.Line, plain.MaxDepth)
	}
	switch n.Kind {
	case yaml.AliasNode:
		r.openAliases++
		defer func() { r.openAliases-- }()
		return r.value(n.Alias, depth+1)
	case yaml.ScalarNode:
		return yamlScalar(n), nil
	}
	children := make([]plain.Node, len(n.Content))
	for i, child := range n.Content {
		var err error
		children[i], err = r.value(child, depth+1)
		if err != nil {
			return plain.Node{}, err
		}
	}
	switch {
	case n.Kind == yaml.MappingNode:
		return yamlMapping(n.Content, children), nil
	case n.Kind == yaml.DocumentNode && len(children) == 1:
		return children[0], nil
	}
	return plain.NewArray(children...), nil
}

// yamlMapping pairs up keys and values, and applies the merge key, <<.
func yamlMapping(source []*yaml.Node, pairs []plain.Node) plain.Node {
	members := make([]plain.Node, 0, len(pairs)/2)
	var merged []plain.Node
	for i := 0; i+1 < len(pairs); i += 2 {
		if value := pairs[i+1]; source[i].ShortTag() != "!!merge" {
			members = append(members, value.Named(pairs[i].Text()))
		} else {
			for _, mapping := range slices.Concat(value.Items(), pairs[i+1:i+2]) {
				merged = append(merged, mapping.Members()...)
			}
		}
	}
	if merged != nil {
		members = firstOfEachKey(append(members, merged...))
	}
	return plain.NewObject(members...)
}

func firstOfEachKey(members []plain.Node) []plain.Node {
	seen := map[string]bool{}
	return slices.DeleteFunc(members, func(member plain.Node) bool {
		repeated := seen[member.Key]
		seen[member.Key] = true
		return repeated
	})
}

// yamlScalar keeps as text whatever JSON has no type for, such as a date.
func yamlScalar(n *yaml.Node) plain.Node {
	switch n.ShortTag() {
	case "!!null":
		return plain.NewNull()
	case "!!bool":
		var b bool
		if n.Decode(&b) == nil {
			return plain.NewBool(b)
		}
	case "!!int", "!!float":
		if exact, _ := plain.ParseJSON([]byte(n.Value), nil); exact.Kind() == plain.Number {
			return *exact
		}
		var number float64
		if n.Decode(&number) == nil {
			if text, err := json.Marshal(number); err == nil {
				return plain.NewNumber(string(text))
			}
		}
	}
	return plain.NewString(n.Value)
}
