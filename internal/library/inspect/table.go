package inspect

import "github.com/codemode/codemode/interp/value"

// grid is a table being gathered, in script memory so that it is counted.
type grid struct {
	r *value.Run
	// columns maps each heading to an array of texts, which has holes for empty cells.
	columns *value.Table
	// chosen is set if the script named the columns.
	chosen       bool
	index, plain *value.Array
}

// Table draws data as console.table does. Columns, if not nil, names the
// properties to show.
func Table(r *value.Run, data *value.Object, columns *value.Array) value.String {
	g := grid{r: r, columns: r.NewTable(value.ClassMap, nil), index: r.NewArray(0), plain: r.NewArray(0)}
	mark := r.Hold(g.columns.Value())
	r.Hold(g.index.Value())
	r.Hold(g.plain.Value())
	heading := "(iteration index)"
	if t := data.Value().Map(); t != nil {
		g.addEntries(t)
	} else if t := data.Value().Set(); t != nil {
		g.addEntries(t)
	} else {
		heading = "(index)"
		g.choose(columns)
		r.EachEntry(data, value.StringKeys, g.addRow)
	}
	text := g.draw(g.arrange(heading))
	r.Release(mark)
	return text
}

func (g *grid) choose(names *value.Array) {
	if names == nil {
		return
	}
	for i := range names.Len() {
		g.column(g.r.ToString(g.r.GetIndex(&names.Object, i)).Value())
	}
	g.chosen = true
}

// column returns the cells under a heading, or nil if it is not to be shown.
func (g *grid) column(heading value.Value) *value.Array {
	cells, ok := g.columns.Get(g.r, heading)
	if !ok && !g.chosen {
		cells = g.r.NewArray(0).Value()
		g.columns.Put(g.r, heading, cells)
	}
	return cells.Array()
}

// put prints v into the last row of a column.
func (g *grid) put(cells *value.Array, v value.Value) {
	if cells != nil {
		g.r.Resize(cells, len(g.index.Elements)-1)
		g.r.Append(cells, Value(g.r, v).Value())
	}
}

func (g *grid) addRow(name value.Key, row value.Value) {
	g.r.Append(g.index, g.r.KeyValue(name))
	if !row.IsObject() || row.IsCallable() {
		g.put(g.plain, row)
		return
	}
	g.r.EachEntry(row.Object(), value.StringKeys, func(key value.Key, v value.Value) {
		g.put(g.column(g.r.KeyValue(key)), v)
	})
}

func (g *grid) addEntries(t *value.Table) {
	var cursor value.Cursor
	for key, v, ok := t.Next(g.r, &cursor); ok; key, v, ok = t.Next(g.r, &cursor) {
		g.r.Append(g.index, g.r.NumberString(float64(len(g.index.Elements))).Value())
		if t.Class() == value.ClassMap {
			g.put(g.column(g.r.NewString("Key").Value()), key)
		} else {
			v = key
		}
		g.put(g.plain, v)
	}
}

type column struct {
	heading value.String
	cells   []value.Value
	width   int
}

func (c *column) cell(row int) value.String {
	if row < len(c.cells) && !c.cells[row].IsHole() {
		return c.cells[row].Str()
	}
	return value.String{}
}

// arrange puts the columns in order and measures them.
func (g *grid) arrange(indexHeading string) []column {
	g.r.Scratch((g.columns.Len() + 2) * value.SizeOf[column]())
	all := append(make([]column, 0, g.columns.Len()+2), column{heading: g.r.NewString(indexHeading), cells: g.index.Elements})
	var cursor value.Cursor
	for heading, cells, ok := g.columns.Next(g.r, &cursor); ok; heading, cells, ok = g.columns.Next(g.r, &cursor) {
		all = append(all, column{heading: heading.Str(), cells: cells.Array().Elements})
	}
	if len(g.plain.Elements) > 0 {
		all = append(all, column{heading: g.r.NewString("Values"), cells: g.plain.Elements})
	}
	for i := range all {
		c := &all[i]
		g.r.Step(len(c.cells))
		c.width = c.heading.Len()
		for row := range c.cells {
			c.width = max(c.width, c.cell(row).Len())
		}
	}
	return all
}

func (g *grid) draw(all []column) value.String {
	b := g.r.NewBuilder()
	line := func(left, between, right, padding rune, content func(*column) value.String) {
		for i := range all {
			g.r.Step(2*valueSteps + all[i].width)
			text := content(&all[i])
			b.Rune(left)
			b.Rune(padding)
			b.Append(text)
			for range all[i].width - text.Len() + 1 {
				b.Rune(padding)
			}
			left = between
		}
		b.Rune(right)
		b.Byte('\n')
	}
	nothing := func(*column) value.String { return value.String{} }
	line('┌', '┬', '┐', '─', nothing)
	line('│', '│', '│', ' ', func(c *column) value.String { return c.heading })
	line('├', '┼', '┤', '─', nothing)
	for row := range g.index.Elements {
		line('│', '│', '│', ' ', func(c *column) value.String { return c.cell(row) })
	}
	line('└', '┴', '┘', '─', nothing)
	b.Truncate(b.Len() - 1)
	return b.String()
}
