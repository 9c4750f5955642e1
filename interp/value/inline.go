package value

// These have Go inline a hot function that is too large for it, as interp/inline.go explains.

func inlineValue(body func() Value) Value { return body() }

func inlineFloat(body func() float64) float64 { return body() }

func inlineFrame(body func() *Frame) *Frame { return body() }
