package builtins

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/codemode/codemode/interp/value"
)

// sortKeys stand in for the values of a sort. Each is the start of what orders
// a value, above the value's position. Keys whose starts are equal are a tie.
type sortKeys []uint64

func (keys sortKeys) positionBits() int    { return bits.Len(uint(len(keys))) }
func (keys sortKeys) positionMask() uint64 { return 1<<keys.positionBits() - 1 }

// minRadixSort is the length from which a pass for each byte costs less than comparing.
const minRadixSort = 256

// sort takes keys that are in the order of their positions, so a stable sort may skip those bits.
func (keys sortKeys) sort(r *value.Run) {
	r.Step(len(keys) * keys.positionBits() / 2)
	if len(keys) < minRadixSort || slices.IsSorted(keys) {
		slices.Sort(keys)
		return
	}
	var varying uint64
	for _, key := range keys {
		varying |= key ^ keys[0]
	}
	varying &^= keys.positionMask()
	r.Alloc(8 * len(keys))
	from, to := keys, make(sortKeys, len(keys))
	for shift := bits.TrailingZeros64(varying); varying>>shift != 0; shift += 8 {
		from.distribute(to, uint(shift))
		from, to = to, from
	}
	copy(keys, from)
}

// distribute copies keys to sorted, in the order of their eight bits from shift on.
func (keys sortKeys) distribute(sorted sortKeys, shift uint) {
	var next [256]int
	for _, key := range keys {
		next[byte(key>>shift)]++
	}
	start := 0
	for digit, count := range next {
		next[digit] = start
		start += count
	}
	for _, key := range keys {
		digit := byte(key >> shift)
		sorted[next[digit]] = key
		next[digit]++
	}
}

// nextTie returns the first tie among sorted keys from start on, or an empty range.
func (keys sortKeys) nextTie(start int) (int, int) {
	position := keys.positionMask()
	for ; start < len(keys); start++ {
		end := start + 1
		for end < len(keys) && keys[end]^keys[start] <= position {
			end++
		}
		if end-start > 1 {
			return start, end
		}
	}
	return 0, 0
}

// arrange fills values from original, in the order of the keys.
func (keys sortKeys) arrange(values, original []value.Value) {
	position := keys.positionMask()
	for i, key := range keys {
		values[i] = original[key&position]
	}
}

// sortByRank sorts values but for the ties among the keys that it returns. If a value
// has no rank, it changes nothing and returns nil.
func sortByRank(r *value.Run, values []value.Value, ranking *value.Ranking) sortKeys {
	r.Scratch(8 * len(values))
	keys := make(sortKeys, len(values))
	lowest, highest := uint64(math.MaxUint64), uint64(0)
	for i, v := range values {
		rank, ok := ranking.Rank(r, v)
		if !ok {
			return nil
		}
		keys[i] = orderedBits(rank)
		lowest, highest = min(lowest, keys[i]), max(highest, keys[i])
	}
	// Ranks that lie close together, as times do, differ only in their last bits.
	shift, position := bits.LeadingZeros64(highest-lowest), keys.positionMask()
	for i, key := range keys {
		keys[i] = (key-lowest)<<shift&^position | uint64(i)
	}
	keys.sort(r)
	keys.arrange(values, r.NewArrayOf(values...).Elements)
	return keys
}

// orderedBits maps numbers to integers in the same order. It puts -0 before 0, and NaN last.
func orderedBits(x float64) uint64 {
	number := math.Float64bits(x)
	if number&signBit != 0 {
		return ^number
	}
	return number | signBit
}

// sortByText converts each value once, and looks at the texts again only for ties.
func sortByText(r *value.Run, values []value.Value) {
	original := r.NewArrayOf(values...)
	r.Hold(original.Value())
	texts := values // they give way to their texts for a while
	for i, v := range values {
		texts[i] = r.ToString(v).Value()
	}
	keys := textKeys(r, texts)
	keys.sort(r)
	position := keys.positionMask()
	for start, end := keys.nextTie(0); start < end; start, end = keys.nextTie(end) {
		slices.SortFunc(keys[start:end], func(a, b uint64) int {
			r.Step(4) // each string is likely to miss the cache
			return cmp.Or(r.CompareStrings(texts[a&position].Str(), texts[b&position].Str()), cmp.Compare(a, b))
		})
	}
	keys.arrange(values, original.Elements)
}

// textKeys packs the first units of each text that follow what all begin with.
func textKeys(r *value.Run, texts []value.Value) sortKeys {
	first, width := texts[0].Str(), 7
	common := first.Len()
	for _, text := range texts {
		s, same := text.Str(), 0
		for same < min(common, s.Len()) && s.At(same) == first.At(same) {
			same++
		}
		r.Step(2 + same/4)
		common = same
		if !s.IsASCII() {
			width = 16
		}
	}
	r.Alloc(8 * len(texts))
	keys := make(sortKeys, len(texts))
	positionBits := keys.positionBits()
	for i, text := range texts {
		keys[i] = uint64(i)
		for at, shift := common, 64-width; at < text.Str().Len() && shift >= positionBits; at, shift = at+1, shift-width {
			keys[i] |= uint64(text.Str().At(at)) << shift
		}
	}
	return keys
}
