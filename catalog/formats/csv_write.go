package formats

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/internal/wire/plain"
)

type writeInput struct {
	// Rows stay JSON, since a Go map would forget the order of the columns.
	Rows      []json.RawMessage `json:"rows" jsonschema:"Objects, or arrays of cells."`
	Columns   []string          `json:"columns,omitempty" jsonschema:"The header; by default every key."`
	Delimiter string            `json:"delimiter,omitempty" jsonschema:"maxLength=1"`
}

func writeCSV(ctx context.Context, in writeInput) (wholeText, error) {
	var text bytes.Buffer
	writer := csv.NewWriter(&text)
	for _, delimiter := range in.Delimiter {
		writer.Comma = delimiter
	}
	columns, err := in.columns()
	if err != nil {
		return wholeText{}, err
	}
	size := growth{ctx: ctx}
	write := func(cells []string) error {
		if writer.Write(cells) != nil {
			return catalog.Failf("%q cannot be a delimiter", in.Delimiter)
		}
		return size.reach(text.Len())
	}
	position := map[string]int{}
	for i, name := range columns {
		position[name] = i
	}
	if len(columns) > 0 {
		err = write(columns)
	}
	for i := 0; i < len(in.Rows) && err == nil; i++ {
		row, _ := plain.ParseJSON(in.Rows[i], nil)
		err = write(cellsOf(row, position, len(columns)))
	}
	writer.Flush()
	return wholeText{text.String()}, err
}

// columns also checks that the rows are all objects or all arrays.
func (in writeInput) columns() ([]string, error) {
	columns, seen := in.Columns, map[string]bool{}
	for i, text := range in.Rows {
		row, _ := plain.ParseJSON(text, nil)
		if row.Kind() != plain.Object && row.Kind() != plain.Array || text[0] != in.Rows[0][0] {
			return nil, catalog.Failf("rows[%d] does not fit: the rows must be all objects or all arrays", i)
		}
		for _, member := range row.Members() {
			if in.Columns == nil && !seen[member.Key] {
				seen[member.Key] = true
				columns = append(columns, member.Key)
			}
		}
	}
	return columns, nil
}

func cellsOf(row *plain.Node, position map[string]int, width int) []string {
	if row.Kind() == plain.Array {
		cells := make([]string, len(row.Items()))
		for i, item := range row.Items() {
			cells[i] = cellText(&item)
		}
		return cells
	}
	cells := make([]string, width)
	for _, member := range row.Members() {
		if i, wanted := position[member.Key]; wanted {
			cells[i] = cellText(&member)
		}
	}
	return cells
}

func cellText(value *plain.Node) string {
	switch value.Kind() {
	case plain.Null:
		return ""
	case plain.Array, plain.Object:
		return string(value.AppendJSON(nil))
	}
	return value.Text()
}
