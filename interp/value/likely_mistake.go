package value

import (
	"cmp"
	"slices"
)

// LikelyMistake is a use of a value that JavaScript allows and a script can hardly have
// meant, such as a promise in a template. The host warns of it.
type LikelyMistake struct {
	Site    Site
	Warning string
	// promise is what was used in place of its result, if that is the mistake.
	promise *Promise
}

const maxMistakes = 3

// likelyMistakes are the first few of a script, one for each place.
type likelyMistakes struct{ list []LikelyMistake }

// dropExcused forgets the promises that were awaited after all: the script knew what it held.
func (s *likelyMistakes) dropExcused() {
	s.list = slices.DeleteFunc(s.list, func(m LikelyMistake) bool { return m.promise != nil && m.promise.Handled })
}

// Trace judges the mistakes so far, so that a warning keeps no promise alive.
func (s *likelyMistakes) Trace(*Walker) {
	s.dropExcused()
	for i := range s.list {
		s.list[i].promise = nil
	}
}

// NoteMistake has the host warn of the place where the script stands.
func (r *Run) NoteMistake(warning string) { r.noteMistake(warning, nil) }

func (r *Run) noteMistake(warning string, p *Promise) {
	r.Step(5)
	s, site := StateOf[likelyMistakes](r), r.Site()
	s.dropExcused()
	if site.Code != nil && len(s.list) < maxMistakes && !slices.ContainsFunc(s.list, func(m LikelyMistake) bool { return m.Site == site }) {
		s.list = append(s.list, LikelyMistake{site, warning, p})
	}
}

// TakeMistakes returns the mistakes since it was last called.
func (r *Run) TakeMistakes() (list []LikelyMistake) {
	s := StateOf[likelyMistakes](r)
	s.dropExcused()
	list, s.list = s.list, nil
	return list
}

// The warnings for a promise that stood in for its result.
const (
	PromiseConverted = "A Promise was turned into text or a number, in place of its result. Await it first."
	PromiseRead      = "A Promise was read as if it were its result, so nothing was found. " +
		"Await it first, as in `(await f()).x`; await an array of them with Promise.all."
	PromiseTested   = "A Promise was used as a condition, where it always counts as true. Await it first."
	PromiseAnswered = "A callback gave a Promise, which always counts as true. " +
		"Get the answers first, with `await Promise.all(items.map(async …))`."
	PromiseDropped = "forEach does not wait for an async callback, so the code after it ran first. " +
		"If that matters, use for…of, or `await Promise.all(items.map(async …))`."
)

// NoteIfPromise notes a likely mistake if v is a promise.
func (r *Run) NoteIfPromise(v Value, warning string) {
	if p := v.Promise(); p != nil {
		r.noteMistake(warning, p)
	}
}

// NoteMiss notes a likely mistake if v lacks a property because it is yet to be awaited or parsed.
func (r *Run) NoteMiss(v Value) {
	r.NoteIfPromise(v, PromiseRead)
	if v.IsString() && looksLikeJSON(v.Str()) {
		r.NoteMistake("A property was read from JSON text, and gave undefined. Call JSON.parse on the text first.")
	}
}

// NoteStringified notes a likely mistake if o has contents that JSON.stringify cannot see.
func (r *Run) NoteStringified(o *Object) {
	if t := cmp.Or(o.Value().Map(), o.Value().Set()); t != nil && t.Len() > 0 {
		r.NoteMistake("JSON.stringify writes a Map or a Set as {}. Convert it with Object.fromEntries(map) or [...set], or return it as it is.")
	}
}
