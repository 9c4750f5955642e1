package formats

import (
	"context"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/internal/encoded"
	"github.com/codemode/codemode/internal/wire/plain"
)

type csvInput struct {
	Text      string `json:"text"`
	Delimiter string `json:"delimiter,omitempty" jsonschema:"Found by default,maxLength=1"`
	Header    *bool  `json:"header,omitempty" jsonschema:"With false, each row is an array."`
	SkipLines int    `json:"skipLines,omitempty" jsonschema:"Lines above the header,minimum=0"`
}

type csvRows = encoded.JSON[[]map[string]string]

func parseCSV(ctx context.Context, in csvInput) (csvRows, error) {
	const bytesPerCell = 32
	table := newCSVTable(in)
	if err := reserveTree(ctx, table.text, ",;\t|"+in.Delimiter, bytesPerCell); err != nil {
		return nil, err
	}
	if table.delimiter == 0 {
		if err := table.findDelimiter(); err != nil {
			return nil, err
		}
	}
	rows, err := table.encode(ctx)
	if errors.Is(err, csv.ErrBareQuote) { // as in: 5" disk
		table.looseQuotes = true
		rows, err = table.encode(ctx)
	}
	return rows, err
}

type csvTable struct {
	text        string
	linesAbove  int
	delimiter   rune
	hasHeader   bool
	looseQuotes bool
}

func newCSVTable(in csvInput) *csvTable {
	t := &csvTable{text: withoutBOM(in.Text), hasHeader: in.Header == nil || *in.Header}
	if !strings.Contains(t.text, "\n") {
		t.text = strings.ReplaceAll(t.text, "\r", "\n") // as Excel for the Mac ends lines
	}
	for ; t.linesAbove < in.SkipLines && t.text != ""; t.linesAbove++ {
		_, t.text, _ = strings.Cut(t.text, "\n")
	}
	first, rest, _ := strings.Cut(t.text, "\n")
	if declared, ok := strings.CutPrefix(strings.Trim(first, "\"\r"), "sep="); ok && len(declared) == 1 { // a hint for Excel
		t.text, t.delimiter = rest, rune(declared[0])
		t.linesAbove++
	}
	for _, delimiter := range in.Delimiter {
		t.delimiter = delimiter
	}
	return t
}

// each visits the rows that have any text, with the line that each starts on.
func (t *csvTable) each(visit func(cells []string, line int) error) error {
	reader := csv.NewReader(strings.NewReader(t.text))
	reader.Comma, reader.LazyQuotes, reader.FieldsPerRecord, reader.ReuseRecord = t.delimiter, t.looseQuotes, -1, true
	reader.TrimLeadingSpace = t.isSpaced()
	for {
		cells, err := reader.Read()
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return catalog.Failf("line %d: %w", t.linesAbove+fault.StartLine, fault.Err)
		}
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return catalog.Failf("%q cannot be a delimiter", t.delimiter)
		}
		line, _ := reader.FieldPos(0)
		if t.looseQuotes && slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, "\n") }) {
			return catalog.Failf("line %d: a quote may not be closed, and the text has other stray quotes", t.linesAbove+line)
		}
		if slices.ContainsFunc(cells, hasText) {
			if err := visit(cells, t.linesAbove+line); err != nil {
				return err
			}
		}
	}
}

// isSpaced reports whether the header has a space after each delimiter, as a person types it.
func (t *csvTable) isSpaced() bool {
	header, _, _ := strings.Cut(strings.TrimSpace(t.text), "\n")
	count := strings.Count(header, string(t.delimiter))
	return t.hasHeader && !unicode.IsSpace(t.delimiter) && count > 0 && count == strings.Count(header, string(t.delimiter)+" ")
}

func hasText(cell string) bool { return strings.TrimSpace(cell) != "" }

func (t *csvTable) encode(ctx context.Context) ([]byte, error) {
	w := rowWriter{out: make([]byte, 1, len(t.text)+2), size: growth{ctx: ctx}, table: t}
	w.out[0] = '['
	if err := t.each(w.row); err != nil {
		return nil, err
	}
	return append(w.out, ']'), nil
}

// rowWriter writes rows as JSON.
type rowWriter struct {
	table *csvTable
	out   []byte
	size  growth
	// width and firstLine are those of the first row.
	width, firstLine int
	// keys has "name": for each column, or "" for one without a name.
	keys []string
}

const skipHint = "If the header is further down, pass skipLines"

func (w *rowWriter) row(cells []string, line int) error {
	if w.width == 0 {
		w.width, w.firstLine = len(cells), line
		if w.table.hasHeader {
			return w.header(cells)
		}
	}
	if len(cells) != w.width {
		return catalog.Failf("line %d has %d cells, but line %d has %d, with the delimiter %q. %s", line, len(cells), w.firstLine, w.width, w.table.delimiter, skipHint)
	}
	if len(w.out) > 1 {
		w.out = append(w.out, ',')
	}
	if w.keys == nil {
		w.out = append(w.out, '[')
		for _, cell := range cells {
			w.out = append(plain.AppendQuoted(w.out, cell), ',')
		}
		w.out[len(w.out)-1] = ']'
		return w.size.reach(len(w.out))
	}
	w.out = append(w.out, '{')
	for i, cell := range cells {
		if w.keys[i] != "" {
			w.out = append(plain.AppendQuoted(append(w.out, w.keys[i]...), cell), ',')
		} else if hasText(cell) {
			return catalog.Failf("line %d has text in column %d, which line %d gives no name. %s; for rows as arrays, header: false", line, i+1, w.firstLine, skipHint)
		}
	}
	w.out[len(w.out)-1] = '}'
	return w.size.reach(len(w.out))
}

// header lets the first column have no name, as an index from pandas or R has none.
func (w *rowWriter) header(names []string) error {
	w.keys = make([]string, len(names))
	seen := map[string]bool{}
	for i, name := range names {
		name = strings.TrimSpace(name)
		if name == "" && i > 0 {
			continue
		}
		if seen[name] {
			return catalog.Failf("line %d names two columns %.80q; pass header: false to get each row as an array", w.firstLine, name)
		}
		seen[name] = true
		w.keys[i] = string(plain.AppendQuoted(nil, name)) + ":"
	}
	return nil
}
