package engine

import (
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/interp/value"
)

// showTools returns the text that a model reads for JSON that holds what search or describe
// gave. It asks nothing of the catalog, which may have changed when a run is resumed.
func (e *execution) showTools(data []byte) (string, bool) {
	const maxBytes, stepsPerByte = 1 << 20, 10
	if !e.machine.searched || len(data) > maxBytes {
		return "", false
	}
	e.r.Step(stepsPerByte * len(data))
	return catalog.Show(data, e.machine.described)
}

// Present is showTools for an argument of console.log.
func (h *host) Present(v value.Value) (string, bool) {
	if !h.searched || h.current == nil || h.settings.Pretty != nil {
		return "", false
	}
	const mostValues = 5000
	walk := dataWalk{r: h.r, valuesLeft: mostValues}
	if !walk.isData(v, 0) {
		return "", false
	}
	return h.current.showTools(encode(h.r, exportNow(h.r, v, destination{name: "value", lenient: true}), boundary.JSON).Bytes)
}

// dataWalk finds out, without running a getter or a toJSON, whether JSON would say all of a value.
type dataWalk struct {
	r          *value.Run
	valuesLeft int
}

func (w *dataWalk) isData(v value.Value, depth int) bool {
	const maxDepth, stepsPerValue = 8, 10
	w.r.Step(stepsPerValue)
	w.valuesLeft--
	o := v.Object()
	switch {
	case w.valuesLeft < 0 || depth > maxDepth:
		return false
	case o == nil:
		return !v.IsUndefined() && !v.IsSymbol()
	case v.Array() == nil && !o.Regular() || o.Proto() != nil && !o.Proto().Shared():
		return false
	case v.Array() != nil && int64(v.Array().Len()) > int64(w.valuesLeft):
		return false
	}
	for _, key := range w.r.OwnKeys(o, value.StringKeys) {
		if p, _ := w.r.GetOwn(o, key); p.Attrs&value.Accessor != 0 || !w.isData(p.Value, depth+1) {
			return false
		}
	}
	return true
}
