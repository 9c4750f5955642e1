package value

// These have Go inline a hot function that is too large for it, as interp/inline.go explains.

func inlineFloat(body func() float64) float64             { return body() }
func inlineFrame(body func() *Frame) *Frame               { return body() }
func inlineFunction(body func() *Function) *Function      { return body() }
func inlineInt(body func() int) int                       { return body() }
func inlineOuterFrame(body func() *Frame) *Frame          { return body() }
func inlineTest(body func() bool) bool                    { return body() }
func inlineValue(body func() Value) Value                 { return body() }
func inlineHash(body func() uint32) uint32                { return body() }
func inlineStatement(body func())                         { body() }
func inlineFound(body func() (Value, bool)) (Value, bool) { return body() }
func inlineBytes(body func() []byte) []byte               { return body() }
