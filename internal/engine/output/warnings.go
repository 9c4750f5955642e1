package output

import (
	"fmt"
	"slices"
	"strings"

	"github.com/codemode/codemode/internal/base/clip"
)

const (
	// MaxAdvice bounds the bytes of one suggestion, or of a warning that quotes someone else.
	MaxAdvice      = 1000
	maxSuggestions = 6
	maxWarnings    = 20
)

// Warnings keeps the first of a run's warnings, and counts the rest.
type Warnings struct {
	kept  []string
	count int
}

// Add adds a warning.
func (w *Warnings) Add(text string) {
	if !w.Full() {
		w.kept = append(w.kept, text)
	}
	w.count++
}

// AddOnce adds a warning unless it has been kept already.
func (w *Warnings) AddOnce(text string) {
	if !slices.Contains(w.kept, text) {
		w.Add(text)
	}
}

// Full reports whether further warnings are only counted.
func (w *Warnings) Full() bool { return w.count >= maxWarnings }

// All returns the warnings as a result has them.
func (w *Warnings) All() []string {
	if w.count > len(w.kept) {
		return append(w.kept, fmt.Sprintf("%d more warnings were left out.", w.count-len(w.kept)))
	}
	return w.kept
}

// Replace sets the warnings to what All once returned.
func (w *Warnings) Replace(all []string) { w.kept, w.count = all, len(all) }

// Brief bounds a piece of advice, which can quote the script or a tool.
func Brief(advice string) string {
	return strings.ToValidUTF8(clip.Shorten(advice, MaxAdvice), "\uFFFD")
}

// BriefSuggestions bounds suggestions, which are outside the output limit.
func BriefSuggestions(hints []string) (brief []string) {
	for _, hint := range hints[:min(len(hints), maxSuggestions)] {
		brief = append(brief, Brief(hint))
	}
	return brief
}
