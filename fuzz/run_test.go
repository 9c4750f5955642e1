package fuzz

import "testing"

// FuzzRun takes any text from source to result.
func FuzzRun(f *testing.F) {
	addScripts(f)
	l := newLab(f)
	f.Fuzz(func(t *testing.T, script string) { l.runTwice(t, script) })
}
