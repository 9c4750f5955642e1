package files

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"
)

type globInput struct {
	Pattern string `json:"pattern" jsonschema:"Such as \"src/**\" or \"*.{go,md}\". Only ** crosses directories."`
	Path    string `json:"path,omitempty" jsonschema:"The directory to match from; the root by default."`
}

type globOutput struct {
	Paths []string `json:"paths" jsonschema:"Relative to the root."`
}

func (d *Dir) glob(ctx context.Context, in globInput) (globOutput, error) {
	dir, err := d.locateDirectory(in.Path)
	if err != nil {
		return globOutput{}, err
	}
	paths, err := d.find(ctx, dir, strings.TrimPrefix(in.Pattern, path.Join(d.absolute, dir)+"/"))
	return globOutput{paths}, err
}

// find returns the sorted paths of the regular files under dir that match a glob.
func (d *Dir) find(ctx context.Context, dir, glob string) ([]string, error) {
	start, err := compileGlob(glob)
	if err != nil {
		return nil, err
	}
	w := walk{dir: d, pending: []visit{{dir, start}}}
	for len(w.pending) > 0 {
		next := w.pending[len(w.pending)-1]
		w.pending = w.pending[:len(w.pending)-1]
		if err := d.eachEntry(ctx, next.path, func(e fs.DirEntry) error { return w.consider(next, e) }); err != nil {
			return nil, err
		}
	}
	slices.Sort(w.found)
	return w.found, nil
}

type walk struct {
	dir     *Dir
	pending []visit
	found   []string
}

// visit is a directory to look in.
type visit struct {
	path string
	at   position
}

func (w *walk) consider(parent visit, e fs.DirEntry) error {
	child, kind, link := path.Join(parent.path, e.Name()), e.Type(), e.Type() == fs.ModeSymlink
	if link {
		info, err := w.dir.root.Stat(child)
		if err != nil {
			return nil // it leads nowhere, or out of the root
		}
		kind = info.Mode().Type()
	}
	switch {
	case kind.IsDir():
		if inside := parent.at.enter(e.Name(), link); inside != nil {
			w.pending = append(w.pending, visit{child, inside})
		}
	case kind.IsRegular() && parent.at.matchesFile(e.Name()):
		if len(w.found) == maxResults {
			return tooMany("files", "narrow the glob or the path")
		}
		w.found = append(w.found, child)
	}
	return nil
}
