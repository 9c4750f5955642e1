package interp

import "github.com/codemode/codemode/interp/value"

// Go inlines only small functions, but it inlines a function literal that is called once at
// ten times that size. A hot helper therefore hands its body to one of these, and all of it
// lands in its caller. None is inlined inside itself, so there is an outer one for a helper
// that calls another. A generic one made scripts 8% slower.

func inlineCase(body func() **tableCase) **tableCase       { return body() }
func inlineFrame(body func() *value.Frame) *value.Frame    { return body() }
func inlineOuterTest(body func() bool) bool                { return body() }
func inlineOuterValue(body func() value.Value) value.Value { return body() }
func inlineTest(body func() bool) bool                     { return body() }
func inlineValue(body func() value.Value) value.Value      { return body() }

func inlinePair(body func() (a, b value.Value)) (a, b value.Value) { return body() }
