package files

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"path"
	"slices"

	"github.com/codemode/codemode/catalog"
)

type listInput struct {
	Path string `json:"path,omitempty" jsonschema:"The root by default."`
}

type listOutput struct {
	Entries []entry `json:"entries"`
}

type entry struct {
	Name string `json:"name"`
	Path string `json:"path"`
	Type string `json:"type" jsonschema:"\"file\", \"directory\", \"symlink\" or \"other\"."`
	Size int64  `json:"size" jsonschema:"A file's bytes."`
}

func (d *Dir) list(ctx context.Context, in listInput) (listOutput, error) {
	dir, err := d.locateDirectory(in.Path)
	if err != nil {
		return listOutput{}, err
	}
	var entries []entry
	err = d.eachEntry(ctx, dir, func(e fs.DirEntry) error {
		if len(entries) == maxResults {
			return tooMany("entries", "use glob with a pattern")
		}
		entries = append(entries, newEntry(dir, e))
		return nil
	})
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.Name, b.Name) })
	return listOutput{entries}, err
}

func newEntry(dir string, e fs.DirEntry) entry {
	listed := entry{Name: e.Name(), Path: path.Join(dir, e.Name()), Type: "other"}
	switch e.Type() {
	case 0:
		listed.Type = "file"
		if info, err := e.Info(); err == nil {
			listed.Size = info.Size()
		}
	case fs.ModeDir:
		listed.Type = "directory"
	case fs.ModeSymlink:
		listed.Type = "symlink"
	}
	return listed
}

func (d *Dir) locateDirectory(path string) (string, error) {
	path, info, err := d.locate(path)
	if err == nil && !info.IsDir() {
		err = catalog.Failf("%q is not a directory", path)
	}
	return path, err
}

// eachEntry visits the entries of a directory in no order, holding few at a time.
func (d *Dir) eachEntry(ctx context.Context, dir string, visit func(fs.DirEntry) error) error {
	const batchSize = 512
	file, err := d.open(dir)
	if err != nil {
		return err
	}
	defer file.Close()
	for {
		batch, err := file.ReadDir(batchSize)
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return explain(dir, err)
		}
		for _, e := range batch {
			if err := cmp.Or(ctx.Err(), visit(e)); err != nil {
				return err
			}
		}
	}
}
