package main

import (
	"embed"
	"fmt"
	"io/fs"
	"math"
	"path"
	"strings"

	"github.com/codemode/codemode"
)

//go:embed workloads/*.js
var workloadFiles embed.FS

type workload struct{ name, source string }

func workloads() (all []workload) {
	names, _ := fs.Glob(workloadFiles, "workloads/*.js") // embedded files cannot fail to open
	for _, name := range names {
		source, _ := workloadFiles.ReadFile(name)
		all = append(all, workload{strings.TrimSuffix(path.Base(name), ".js"), string(source)})
	}
	return all
}

func (s *session) compareWorkloads() error {
	rt, err := codemode.New(codemode.Config{})
	if err != nil {
		return err
	}
	peers := []string{"C QuickJS", "goja", "modernc QuickJS"}
	ratios := make([][]float64, len(peers))
	var notes []string
	s.heading(append([]string{"Workload", "Time", "Allocations"}, peers...)...)
	for _, w := range workloads() {
		if !s.only.MatchString(w.name) {
			continue
		}
		times := s.race(1, ours(rt, w.source), onQuickJS(w.source), onGoja(w.source, nil), onModernc(w.source))
		us := times[0]
		cells := []string{w.name, us.String(), fmt.Sprint(us.allocs)}
		for i, peer := range times[1:] {
			if us.err == nil && peer.err != nil {
				cells, notes = append(cells, "–"), append(notes, fmt.Sprintf("%s did not run %s: %v", peers[i], w.name, peer.err))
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
