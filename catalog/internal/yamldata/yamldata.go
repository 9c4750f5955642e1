// Package yamldata reads YAML as plain data, with its keys in order and its aliases expanded.
package yamldata

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/codemode/codemode/internal/wire/plain"
)

// What aliases may expand to.
const (
	maxCopiedValues = 1_000_000
	maxCopiedBytes  = 32 << 20
)

// Reader reads the documents of a stream.
type Reader struct {
	// Strict refuses a key that is repeated or is not a scalar, and keeps a tag of the
	// document's own, as {"!Ref": value}.
	Strict bool

	openAliases               int
	copiedValues, copiedBytes int
}

// All returns every document.
func (r *Reader) All(stream io.Reader) (documents []plain.Node, err error) {
	for decoder := yaml.NewDecoder(stream); ; {
		var tree yaml.Node
		if err := decoder.Decode(&tree); err == io.EOF {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		document, err := r.value(&tree, 0)
		if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
}

func (r *Reader) value(n *yaml.Node, depth int) (plain.Node, error) {
	if r.openAliases > 0 {
		r.copiedValues++
		r.copiedBytes += len(n.Value) + len(n.Tag)
	}
	switch {
	case r.copiedValues > maxCopiedValues || r.copiedBytes > maxCopiedBytes:
		return plain.Node{}, errors.New("the document's YAML aliases expand to over a million values or 32 MiB")
	case depth > plain.MaxDepth:
		return plain.Node{}, fmt.Errorf("line %d: the YAML contains itself, or is nested more than %d levels deep", n.Line, plain.MaxDepth)
	case n.Kind == yaml.AliasNode:
		r.openAliases++
		defer func() { r.openAliases-- }()
		return r.value(n.Alias, depth+1)
	}
	value, err := r.untagged(n, depth)
	if r.Strict && len(n.Tag) > 1 && !strings.HasPrefix(n.ShortTag(), "!!") {
		value = plain.NewObject(value.Named(n.Tag))
	}
	return value, err
}

func (r *Reader) untagged(n *yaml.Node, depth int) (_ plain.Node, err error) {
	children := make([]plain.Node, len(n.Content))
	for i, child := range n.Content {
		children[i], err = r.value(child, depth+1)
		if err != nil {
			return plain.Node{}, err
		}
	}
	switch {
	case n.Kind == yaml.ScalarNode:
		return scalar(n), nil
	case n.Kind == yaml.MappingNode && r.Strict:
		return mapping(n.Content, children), checkKeys(n.Content, children)
	case n.Kind == yaml.MappingNode:
		return mapping(n.Content, children), nil
	case n.Kind == yaml.DocumentNode && len(children) == 1:
		return children[0], nil
	}
	return plain.NewArray(children...), nil
}

func checkKeys(source []*yaml.Node, pairs []plain.Node) error {
	seen := map[string]bool{}
	for i := 0; i < len(pairs); i += 2 {
		switch key := &pairs[i]; {
		case key.Kind() == plain.Array || key.Kind() == plain.Object:
			return fmt.Errorf("line %d: a key is not text; put a template such as {{ x }} in quotes", source[i].Line)
		case seen[key.Text()] && !isMerge(source[i]):
			return fmt.Errorf("line %d: the key %.80q is there twice", source[i].Line, key.Text())
		default:
			seen[key.Text()] = true
		}
	}
	return nil
}

func isMerge(key *yaml.Node) bool { return key.ShortTag() == "!!merge" }

// mapping pairs up keys and values, and applies the merge key, <<.
func mapping(source []*yaml.Node, pairs []plain.Node) plain.Node {
	members := make([]plain.Node, 0, len(pairs)/2)
	var merged []plain.Node
	for i := 0; i+1 < len(pairs); i += 2 {
		if value := pairs[i+1]; !isMerge(source[i]) {
			members = append(members, value.Named(pairs[i].Text()))
		} else {
			for _, mapping := range slices.Concat(value.Items(), pairs[i+1:i+2]) {
				merged = append(merged, mapping.Members()...)
			}
		}
	}
	if merged != nil {
		members = plain.FirstOfEachKey(append(members, merged...))
	}
	return plain.NewObject(members...)
}

// scalar keeps as text whatever JSON has no type for, such as a date.
func scalar(n *yaml.Node) plain.Node {
	switch n.ShortTag() {
	case "!!null":
		return plain.NewNull()
	case "!!bool":
		var b bool
		if n.Decode(&b) == nil {
			return plain.NewBool(b)
		}
	case "!!int", "!!float":
		if literal := number(n); literal != "" {
			return plain.NewNumber(literal)
		}
	}
	return plain.NewString(n.Value)
}

// number returns the JSON of a number, or "". There is none for 0644, which is octal in YAML 1.1,
// decimal in 1.2 and often a postal code.
func number(n *yaml.Node) string {
	const longestInteger = 100
	if exact, _ := plain.ParseJSON([]byte(n.Value), nil); exact.Kind() == plain.Number {
		return exact.Text()
	}
	if digits := strings.TrimLeft(n.Value, "+-"); len(digits) > 1 && digits[0] == '0' && strings.Trim(digits, "0123456789_") == "" {
		return ""
	}
	if len(n.Value) <= longestInteger {
		if integer, ok := new(big.Int).SetString(n.Value, 0); ok {
			return integer.String()
		}
	}
	var float float64
	if n.Decode(&float) != nil {
		return ""
	}
	literal, _ := json.Marshal(float) // there is none for .inf or .nan
	return string(literal)
}
