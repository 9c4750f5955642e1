package catalog

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/codemode/codemode/internal/base/meter"
)

// The fields of a tool that are searched.
const (
	nameField = iota
	namespaceField
	summaryField
	parameterField
	fieldCount
)

// The parameters of BM25F: how much a word counts in each field, how much less in a
// longer one, and how soon repeating it stops helping.
var fieldWeights = [fieldCount]float64{nameField: 1, namespaceField: 0.7, summaryField: 1, parameterField: 0.2}

const (
	lengthPenalty = 0.75
	saturation    = 1.2
)

// coverageBonus is how many times its score a tool gains if its whole name or summary
// was asked for.
const coverageBonus = 2

// What a word of a query gives to a term that is not quite it, in percent.
const (
	exactShare   = 100
	prefixShare  = 70 // repo and repository
	relatedShare = 80
)

// index is an inverted index of a tree's tools. Its scores are integers, so that
// they add up to the same order on every machine.
type index struct {
	postings   map[string][]posting
	vocabulary []string // sorted
	// titles are the terms of each tool's name and summary, by rank.
	titles     [][2][]string
	tools      []*Tool
	meanLength [fieldCount]float64
	// base, if set, is the index of the tools that these are searched beside. Their scores go by
	// its statistics, so that the two can be compared.
	base *index
}

type posting struct{ rank, score int32 }

type scoredTool struct {
	tool  *Tool
	score int32
}

func newIndex(tools []*Tool, base *index) *index {
	ix := &index{postings: map[string][]posting{}, titles: make([][2][]string, len(tools)), tools: tools, base: base}
	fields := make([][fieldCount][]string, len(tools))
	for i, t := range tools {
		fields[i] = t.searchFields()
		ix.titles[i] = [2][]string{fields[i][nameField], fields[i][summaryField]}
		for f, words := range fields[i] {
			ix.meanLength[f] += float64(len(words)) / float64(len(tools))
		}
	}
	if base != nil {
		for f, mean := range base.meanLength {
			ix.meanLength[f] = cmp.Or(mean, ix.meanLength[f])
		}
	}
	const scale = 1000
	for rank := range fields {
		for term, frequency := range weighTerms(fields[rank], ix.meanLength) {
			ix.postings[term] = append(ix.postings[term], posting{int32(rank), int32(math.Ceil(scale * frequency / (frequency + saturation)))})
		}
	}
	for term, postings := range ix.postings {
		rarity := ix.rarity(term)
		for i := range postings {
			postings[i].score = int32(math.Ceil(float64(postings[i].score) * rarity))
		}
	}
	ix.vocabulary = slices.Sorted(maps.Keys(ix.postings))
	return ix
}

// rarity is the inverse document frequency of a term.
func (ix *index) rarity(term string) float64 {
	all, with := 0, 0
	for part := ix; part != nil; part = part.base {
		all, with = all+len(part.tools), with+len(part.postings[term])
	}
	return math.Log(1 + (float64(all-with)+0.5)/(float64(with)+0.5))
}

func (t *Tool) searchFields() [fieldCount][]string {
	name := terms(t.node.name)
	tag := slices.DeleteFunc(terms(t.declaration.Tag), func(term string) bool { return slices.Contains(name, term) })
	return [fieldCount][]string{
		nameField:      name,
		namespaceField: append(terms(strings.TrimSuffix(t.node.path, t.node.name)), tag...),
		summaryField:   terms(summary(t.Description())),
		parameterField: terms(strings.Join(t.declaration.Input.PropertyNames(), " ")),
	}
}

func weighTerms(fields [fieldCount][]string, meanLength [fieldCount]float64) map[string]float64 {
	frequencies := map[string]float64{}
	for f, words := range fields {
		for _, term := range words {
			frequencies[term] += fieldWeights[f] / (1 - lengthPenalty + lengthPenalty*float64(len(words))/meanLength[f])
		}
	}
	return frequencies
}

// variants returns the terms in the index that a term of a query may mean, with
// the share of their score that it earns.
func (ix *index) variants(term string) map[string]int32 {
	const shortestPrefix, mostCompletions = 3, 16
	shares := map[string]int32{}
	for _, related := range relatedTerms(term) {
		// A rare synonym, "fetch", says no more than the common word that was asked for, "get".
		rarer := ix.rarity(related) / ix.rarity(term)
		shares[related] = int32(math.Ceil(relatedShare / max(1, rarer)))
	}
	for cut := 2; cut <= len(term)-shortestPrefix; cut++ {
		if ix.postings[term[:cut]] != nil && ix.postings[term[cut:]] != nil {
			shares[term[:cut]], shares[term[cut:]] = prefixShare, prefixShare // rerun and re-run
		}
	}
	for end := shortestPrefix; end <= len(term)-shortestPrefix; end++ {
		shares[term[:end]] = prefixShare
	}
	if len(term) >= shortestPrefix {
		first, _ := slices.BinarySearch(ix.vocabulary, term)
		for _, longer := range ix.vocabulary[first:min(first+mostCompletions, len(ix.vocabulary))] {
			if strings.HasPrefix(longer, term) {
				shares[longer] = prefixShare
			}
		}
	}
	shares[term] = exactShare
	return shares
}

// search returns the tools that match any of the terms, by rank. Implied terms
// find nothing themselves, but count toward coverage.
func (ix *index) search(m meter.Meter, query, implied []string) []scoredTool {
	const stepsPerTerm, bytesPerTool = 2000, 16
	m.Alloc(bytesPerTool * len(ix.titles))
	total, best := make([]int32, len(ix.titles)), make([]int32, len(ix.titles))
	asked := map[string]int32{}
	for _, term := range implied {
		asked[term] = relatedShare
	}
	for _, term := range query {
		visited := len(best)
		for variant, share := range ix.variants(term) {
			visited += len(ix.postings[variant])
			asked[variant] = max(asked[variant], share)
			for _, p := range ix.postings[variant] {
				best[p.rank] = max(best[p.rank], (p.score*share+exactShare-1)/exactShare)
			}
		}
		for rank, score := range best {
			total[rank] += score
		}
		m.Step(stepsPerTerm + visited)
		clear(best)
	}
	var hits []scoredTool
	for rank, score := range total {
		if score > 0 {
			const stepsPerHit = 60
			m.Step(stepsPerHit)
			covered := int64(ix.coverage(rank, asked))
			bonus := int64(score) * coverageBonus * covered * covered / (exactShare * exactShare)
			hits = append(hits, scoredTool{ix.tools[rank], score + int32(bonus)})
		}
	}
	return hits
}

// coverage says, in percent, how much of a tool's name or summary was asked for. It
// puts "Create an issue" above "Create a reaction for an issue comment", for which
// a query would have had more words.
func (ix *index) coverage(rank int, asked map[string]int32) (most int32) {
	for _, title := range ix.titles[rank] {
		var sum int32
		for _, term := range title {
			sum += asked[term]
		}
		most = max(most, sum/int32(max(len(title), 1)))
	}
	return most
}
