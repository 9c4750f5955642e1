package formats

import (
	"context"
	"encoding"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/internal/wire/plain"
)

func parseTOML(ctx context.Context, in wholeText) (data, error) {
	const bytesPerMark = 200
	if err := reserveTree(ctx, in.Text, "=,.[{", bytesPerMark); err != nil {
		return nil, err
	}
	text := []byte(withoutBOM(in.Text))
	order, err := surveyTOML(text)
	if err != nil {
		return nil, err
	}
	var document map[string]any
	if err := toml.Unmarshal(text, &document); err != nil {
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := located.Position()
			err = fmt.Errorf("line %d: %w", line, err)
		}
		return nil, catalog.Failf("the text is not valid TOML: %v", err)
	}
	return encode(tomlValue(document, order))
}

// keyOrder is the keys of a table in the order of the text, which a Go map forgets. The
// tables of one array share it.
type keyOrder struct {
	rank, depth int
	inner       map[string]*keyOrder
}

// tomlSurvey reads a text before it is decoded, for the order of its keys and for what the
// decoder would cost: it compares each key with all before it, and cannot be stopped.
type tomlSurvey struct {
	root keyOrder
	// held counts the keys that the decoder has, in all and by the top-level table that they are in.
	held        int
	heldByTable map[*keyOrder]int
	comparisons int64
	deepest     int
}

func surveyTOML(text []byte) (*keyOrder, error) {
	const maxComparisons = 1_000_000_000
	s := tomlSurvey{heldByTable: map[*keyOrder]int{}}
	var parser unstable.Parser
	parser.Reset(text)
	table, top := &s.root, &s.root
	for parser.NextExpression() { // the decoder reports a syntax error
		before := s.held
		switch expression := parser.Expression(); expression.Kind {
		case unstable.KeyValue:
			s.value(table, expression)
		case unstable.Table, unstable.ArrayTable:
			table = s.descend(&s.root, expression.Key())
			keys := expression.Key()
			keys.Next()
			top = s.root.inner[string(keys.Node().Data)]
		}
		s.heldByTable[top] += s.held - before
		s.comparisons += int64(before)
		if parser.Expression().Kind == unstable.ArrayTable && table == top { // the decoder forgets the table before
			s.held -= s.heldByTable[top] - 1
			s.heldByTable[top] = 1
		}
		switch {
		case s.comparisons > maxComparisons:
			return nil, catalog.Failf("the TOML has too many keys: about 40,000 is the limit, outside arrays of tables")
		case s.deepest > plain.MaxDepth:
			return nil, catalog.Failf("the TOML is nested more than %d levels deep", plain.MaxDepth)
		}
	}
	return &s.root, nil
}

func (s *tomlSurvey) descend(table *keyOrder, keys unstable.Iterator) *keyOrder {
	for keys.Next() {
		name := string(keys.Node().Data)
		if table.inner == nil {
			table.inner = map[string]*keyOrder{}
		}
		if table.inner[name] == nil {
			table.inner[name] = &keyOrder{rank: len(table.inner), depth: table.depth + 1}
		}
		table = table.inner[name]
		s.held++
	}
	s.deepest = max(s.deepest, table.depth)
	return table
}

func (s *tomlSurvey) value(table *keyOrder, n *unstable.Node) {
	if n.Kind == unstable.KeyValue {
		s.value(s.descend(table, n.Key()), n.Value())
		return
	}
	if n.Kind == unstable.Array || n.Kind == unstable.InlineTable {
		s.held++
	}
	before := s.held
	for children := n.Children(); children.Next(); {
		if n.Kind == unstable.InlineTable {
			s.comparisons += int64(s.held - before)
		}
		s.value(table, children.Node())
	}
}

// tomlValue keeps as text what JSON has no type for: dates, times, inf and nan.
func tomlValue(value any, order *keyOrder) plain.Node {
	switch value := value.(type) {
	case map[string]any:
		members := make([]plain.Node, 0, len(value))
		for key, member := range value {
			members = append(members, tomlValue(member, order.inner[key]).Named(key))
		}
		slices.SortFunc(members, func(a, b plain.Node) int { return order.inner[a.Key].rank - order.inner[b.Key].rank })
		return plain.NewObject(members...)
	case []any:
		items := make([]plain.Node, len(value))
		for i, item := range value {
			items[i] = tomlValue(item, order)
		}
		return plain.NewArray(items...)
	case bool:
		return plain.NewBool(value)
	case int64:
		return plain.NewNumber(strconv.FormatInt(value, 10))
	case float64:
		if math.IsInf(value, 0) || math.IsNaN(value) {
			return plain.NewString(strings.ToLower(strings.TrimPrefix(fmt.Sprint(value), "+")))
		}
		return plain.NewNumber(strconv.FormatFloat(value, 'g', -1, 64))
	case encoding.TextMarshaler:
		text, _ := value.MarshalText()
		return plain.NewString(string(text))
	}
	return plain.NewString(fmt.Sprint(value))
}
