package main

import (
	"embed"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/codemode/codemode"
)

//go:embed workloads/*.js
var workloadFiles embed.FS

type workload struct{ name, source string }

// workloads reads the scripts in a folder, or the built-in ones if it is empty.
func workloads(folder string) (all []workload, err error) {
	files, pattern := fs.FS(workloadFiles), "workloads/*.js"
	if folder != "" {
		files, pattern = os.DirFS(folder), "*.js"
	}
	names, _ := fs.Glob(files, pattern) // the pattern is valid
	if len(names) == 0 {
		return nil, fmt.Errorf("%s has no .js files", folder)
	}
	for _, name := range names {
		source, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		all = append(all, workload{strings.TrimSuffix(path.Base(name), ".js"), string(source)})
	}
	return all, nil
}

// peer is another engine.
type peer struct {
	name string
	run  func(script string) trial
}

var allPeers = []peer{
	{"C QuickJS", func(script string) trial { return timed(onQuickJS(script), 1) }},
	{"node --jitless", onNode},
	{"goja", func(script string) trial { return timed(onGoja(script, nil), 1) }},
	{"modernc QuickJS", func(script string) trial { return timed(onModernc(script), 1) }},
}

func (s *session) compareWorkloads() error {
	rt, err := codemode.New(codemode.Config{})
	if err != nil {
		return err
	}
	scripts, err := workloads(s.folder)
	if err != nil {
		return err
	}
	peers := slices.DeleteFunc(slices.Clone(allPeers), func(p peer) bool { return !s.peers.MatchString(p.name) })
	ratios, titles := make([][]float64, len(peers)), []string{"Workload", "Time", "Allocations"}
	for _, p := range peers {
		titles = append(titles, p.name)
	}
	var notes []string
	s.heading(titles...)
	for _, w := range scripts {
		if !s.only.MatchString(w.name) {
			continue
		}
		trials := []trial{timed(ours(rt, w.source), 1)}
		for _, p := range peers {
			trials = append(trials, p.run(w.source))
		}
		times := s.race(trials...)
		us := times[0]
		cells := []string{w.name, us.String(), fmt.Sprint(us.allocs)}
		for i, peer := range times[1:] {
			if us.err == nil && peer.err != nil {
				cells, notes = append(cells, "–"), append(notes, fmt.Sprintf("%s did not run %s: %v", peers[i].name, w.name, peer.err))
				continue
			}
			if err := agree(w.name, us, peer); err != nil {
				return err
			}
			cells, ratios[i] = append(cells, formatRatio(us.ratioTo(peer))), append(ratios[i], us.ratioTo(peer))
		}
		s.row(cells...)
	}
	means := []string{"**Geometric mean**", "", ""}
	for _, column := range ratios {
		means = append(means, geometricMean(column))
	}
	s.row(means...)
	fmt.Fprintf(s.out, "\n%s\n", strings.Join(append(notes, ""), "\n"))
	return nil
}

func geometricMean(ratios []float64) string {
	if len(ratios) == 0 {
		return "–"
	}
	sum := 0.0
	for _, ratio := range ratios {
		sum += math.Log(ratio)
	}
	return "**" + formatRatio(math.Exp(sum/float64(len(ratios)))) + "**"
}
