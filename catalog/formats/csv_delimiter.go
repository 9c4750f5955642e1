package formats

import (
	"io"

	"github.com/codemode/codemode/catalog"
)

// splitting is what a delimiter makes of the first rows of a table.
type splitting struct {
	delimiter rune
	// width is that of the first row. Of the rows, alike have that width, and split have several cells.
	width, rows, alike, split int
	clean                     bool
}

func (t csvTable) try(delimiter rune) splitting {
	const sampleRows = 200
	s := splitting{delimiter: delimiter}
	t.delimiter = delimiter
	err := t.each(func(cells []string, _ int) error {
		if s.rows == 0 {
			s.width = len(cells)
		}
		s.rows++
		if len(cells) == s.width {
			s.alike++
		}
		if len(cells) > 1 {
			s.split++
		}
		if s.rows == sampleRows {
			return io.EOF
		}
		return nil
	})
	s.clean = err == nil || err == io.EOF
	return s
}

func (s splitting) fits() bool { return s.width > 1 && s.alike == s.rows && s.clean }

// score is for a table that no delimiter fits, so that the error is about the likeliest.
func (s splitting) score() int {
	switch {
	case s.width > 1:
		return s.split + s.alike
	case 2*s.split > s.rows: // under a title
		return s.split
	}
	return 0
}

// findDelimiter takes the one that splits all rows alike. It does not choose between two.
func (t *csvTable) findDelimiter() error {
	best := t.try(',')
	for _, delimiter := range ";\t|" {
		switch s := t.try(delimiter); {
		case s.fits() && best.fits():
			return catalog.Failf("both %q and %q split every line alike; pass one as the delimiter", best.delimiter, delimiter)
		case s.fits() || !best.fits() && s.score() > best.score():
			best = s
		}
	}
	t.delimiter = best.delimiter
	return nil
}
