package jsoncodec

import (
	"fmt"
	"strings"

	"github.com/codemode/codemode/interp/value"
)

// ancestors are the containers being written, outermost first. The first few
// are searched one by one, and the rest are found through a map.
type ancestors struct {
	near    [12]link
	far     []link
	depthOf map[*value.Object]int
	depth   int
}

// link is a container and its name in the one before it.
type link struct {
	object *value.Object
	name   value.Value
}

const farLinkSize = 96

func (a *ancestors) at(depth int) link {
	if depth < len(a.near) {
		return a.near[depth]
	}
	return a.far[depth-len(a.near)]
}

// enter adds o, or throws if it is inside itself.
func (a *ancestors) enter(r *value.Run, o *value.Object, name value.Value) {
	r.Step(itemSteps)
	for depth := range min(a.depth, len(a.near)) {
		if a.near[depth].object == o {
			a.throwCycle(r, depth, name)
		}
	}
	if a.depth < len(a.near) {
		a.near[a.depth] = link{o, name}
	} else if depth, inside := a.depthOf[o]; inside {
		a.throwCycle(r, depth, name)
	} else {
		r.Alloc(farLinkSize)
		if a.depthOf == nil {
			a.depthOf = map[*value.Object]int{}
		}
		a.far, a.depthOf[o] = append(a.far, link{o, name}), a.depth
	}
	a.depth++
}

func (a *ancestors) leave() {
	a.depth--
	if a.depth >= len(a.near) {
		delete(a.depthOf, a.at(a.depth).object)
		a.far = a.far[:len(a.far)-1]
	}
}

// throwCycle shows, as V8 does, the first and last links of the cycle from start.
func (a *ancestors) throwCycle(r *value.Run, start int, closing value.Value) {
	describe := func(depth int) string {
		return "object with constructor '" + value.Shorten(r.ConstructorName(a.at(depth).object)) + "'"
	}
	var path strings.Builder
	for depth := start + 1; depth < a.depth; depth++ {
		if depth == start+3 && depth < a.depth-1 {
			path.WriteString("\n    |     ...")
			depth = a.depth - 1
		}
		fmt.Fprintf(&path, "\n    |     %s -> %s", describeName(r, a.at(depth).name), describe(depth))
	}
	r.Step(4 * errorSteps)
	r.ThrowTypeError("Converting circular structure to JSON\n    --> starting at %s%s\n    --- %s closes the circle",
		describe(start), &path, describeName(r, closing))
}

func describeName(r *value.Run, name value.Value) string {
	if name.IsNumber() {
		return "index " + r.Describe(name)
	}
	return "property '" + value.Shorten(name.Str()) + "'"
}
