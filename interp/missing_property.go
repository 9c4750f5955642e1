package interp

import (
	"fmt"
	"slices"

	"github.com/codemode/codemode/interp/usage"
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// A script that guesses the name of a property in a tool's reply gets undefined, and may
// go on to a wrong answer. So each place that reads a property notes whether it ever found
// one, and the host warns of those that never did.

// readRecord is how the reads at one place have gone. Only their slow path keeps it,
// which the first read of each shape takes.
type readRecord struct {
	found bool
	// misses counts reads of data that lacked the property, up to manyMisses.
	misses uint8
}

const (
	manyMisses = 2
	// maxMissedPlaces bounds the places on record. Most only test for a property.
	maxMissedPlaces = 500
	maxMissWarnings = 3
)

// missedPlace is the first miss at a place that had found nothing until then.
type missedPlace struct {
	miss
	record *readRecord
	script *parser.Script
	site   value.Site
	name   string
	// shape and keys take the place of the object at a heap walk.
	shape string
	keys  []string
}

type missedPlaces struct{ list []missedPlace }

// Trace describes the objects and lets go of them, so that a warning keeps no data alive.
func (m *missedPlaces) Trace(w *value.Walker) {
	for i := range m.list {
		if w.Surveying() {
			w.Value(m.list[i].object)
		} else {
			m.list[i].describe()
		}
		w.Bytes(value.SizeOf[missedPlace]() + 2*len(m.list[i].shape)) // the keys take about as much as the shape
	}
}

func (p *missedPlace) describe() {
	switch {
	case p.shape != "":
	case p.object.IsObject():
		p.shape = shapeHint(p.object, p.name)
		for key := range firstProperties(p.object.Object()) {
			p.keys = append(p.keys, key)
		}
	default:
		p.shape = fmt.Sprintf("It was read from a %s.", value.TypeOf(p.object).ASCII())
	}
	p.object, p.key = value.Undefined, value.Undefined
}

// noteMiss keeps a read that gave undefined for a later diagnostic or warning.
func (u *unit) noteMiss(r *value.Run, object, key value.Value, end int32, record *readRecord) {
	m := &u.state.lastMiss
	m.object, m.key, m.end = object, key, end
	if m.mayBeMistake() {
		r.NoteMiss(object)
	}
	if !record.found && record.misses < manyMisses && m.isAboutData(r) {
		u.recordMiss(r, *m, record)
	}
}

// isAboutData reports whether the object came from outside. A primitive does not say where
// it came from, but `label.name` where labels are strings is as common a guess as any.
func (m *miss) isAboutData(r *value.Run) bool {
	if !m.key.IsString() {
		return false
	}
	if m.object.IsObject() {
		return isData(m.object)
	}
	return r.HasData() && !m.key.Str().Is("length") && value.MisuseHints(m.object) == nil
}

func isData(v value.Value) bool { return v.IsObject() && v.Object().IsData() }

// dataHints shows the shape of an object that came from outside.
func (m *miss) dataHints(r *value.Run) []string {
	if !isData(m.object) {
		return nil
	}
	return []string{shapeHint(m.object, r.KeyText(r.ToKey(m.key)))}
}

func (u *unit) recordMiss(r *value.Run, m miss, record *readRecord) {
	const steps = 200 // for describing the object later
	record.misses++
	if missed := value.StateOf[missedPlaces](r); record.misses == 1 && len(missed.list) < maxMissedPlaces {
		r.Step(steps)
		missed.list = append(missed.list, missedPlace{miss: m, record: record, script: u.script, site: r.Site(), name: value.Shorten(m.key.Str())})
	}
}

// excuseMiss drops the warning for a miss that a diagnostic explains.
func (u *unit) excuseMiss(m miss) {
	missed := value.StateOf[missedPlaces](u.r)
	missed.list = slices.DeleteFunc(missed.list, func(p missedPlace) bool { return p.script == u.script && p.end == m.end })
}

// TakeMissingProperties returns, since it was last called, the places that read a property
// from data, never found it and did more than test for it. It pays no steps, and its work
// is bounded by the size of the script. IsOptional says that an object with certain keys is
// known to have a property at times, so that to read it is no guess.
func TakeMissingProperties(r *value.Run, isOptional func(name string, keys []string) bool) (mistakes []value.LikelyMistake) {
	if !r.HasData() {
		return nil
	}
	missed := value.StateOf[missedPlaces](r)
	places := missed.list
	missed.list = nil

	var warned []string
	usages := map[*parser.Script]*usage.Index{}
	for _, p := range places {
		if p.record.found || slices.Contains(warned, p.name) || len(warned) == maxMissWarnings {
			continue
		}
		if usages[p.script] == nil {
			usages[p.script] = usage.New(p.script)
		}
		// One comparison may be a test, as in `reply.status === "error"`. Many are a search that cannot succeed.
		use := usages[p.script].OfRead(parser.Pos(p.end))
		if use != usage.Used && (use != usage.Compared || p.record.misses < manyMisses) {
			continue
		}
		p.describe()
		if !isOptional(p.name, p.keys) {
			warned = append(warned, p.name)
			warning := fmt.Sprintf("The property %s was never found here, so it gave undefined. %s", quoteKey(p.name), p.shape)
			mistakes = append(mistakes, value.LikelyMistake{Site: p.site, Warning: warning})
		}
	}
	return mistakes
}
