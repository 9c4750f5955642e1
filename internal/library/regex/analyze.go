package regex

import (
	"math/bits"
	"unicode/utf16"
)

// analyze builds the sets of n and of all below it, and works out how each node may start.
func (c *compiler) analyze(n *node) {
	if n.kind == nodeEmoji {
		c.expandEmoji(n)
	}
	for _, child := range n.children {
		c.analyze(child)
	}
	switch n.kind {
	case nodeChar:
		c.analyzeChar(n)
	case nodeClass:
		n.set = c.classSet(n.class, n.flags)
		n.first = n.set.filter
	case nodeSequence:
		n.seeThrough, n.canBeEmpty = true, true
		for _, child := range n.children {
			if n.seeThrough {
				n.first, n.seeThrough = n.first.or(child.first), child.seeThrough
			}
			n.canBeEmpty = n.canBeEmpty && child.canBeEmpty
		}
	case nodeAlternation, nodeCapture, nodeRepeat:
		optional := n.kind == nodeRepeat && n.min == 0
		for _, child := range n.children {
			n.first = n.first.or(child.first)
			n.seeThrough = n.seeThrough || child.seeThrough || optional
			n.canBeEmpty = n.canBeEmpty || child.canBeEmpty || optional
		}
	case nodeAssertion:
		analyzeAssertion(n)
	case nodeLookaround:
		n.seeThrough, n.canBeEmpty = true, true
	case nodeReference:
		n.first, n.canBeEmpty = anything, true
	}
}

func (c *compiler) analyzeChar(n *node) {
	hasOtherCases := n.flags.Has(IgnoreCase) && len(foldingFor(n.flags).within(span{n.char, n.char})) > 0
	mayBeHalfOfPair := n.flags.Has(Unicode) && utf16.IsSurrogate(n.char)
	if hasOtherCases || mayBeHalfOfPair {
		n.set = c.setOf(n)
		n.first = n.set.filter
	}
	n.first.add(n.char)
}

func analyzeAssertion(n *node) {
	n.canBeEmpty = true
	switch n.assertion {
	case opLineEnd:
		for _, s := range lineTerminators {
			n.first.add(s.lo)
		}
		n.first.set(atEnd)
	case opInputEnd:
		n.first.set(atEnd)
	default:
		n.seeThrough = true
	}
}

// firstBefore gives what may be next where n starts, given what may be next where it ends.
func (n *node) firstBefore(follow filter) filter {
	if n.seeThrough {
		return n.first.or(follow)
	}
	return n.first
}

// A charKey names the set of one character.
type charKey struct {
	char       rune
	ignoreCase bool
}

// setOf gives the set that a node of one character matches.
func (c *compiler) setOf(n *node) *charSet {
	if n.set != nil {
		return n.set
	}
	key := charKey{n.char, n.flags.Has(IgnoreCase)}
	if c.charSets[key] == nil {
		c.charSets[key] = c.classSet(&class{spans: []span{{n.char, n.char}}}, n.flags)
	}
	return c.charSets[key]
}

func (c *compiler) classSet(class *class, flags Flags) *charSet {
	spans := c.classSpans(class, flags)
	c.meter.Step(charSetSteps)
	c.retain(charSetBytes + len(spans)*spanBytes)
	return newCharSet(spans)
}

// classSpans gives the characters of a class, normalized.
func (c *compiler) classSpans(class *class, flags Flags) (spans []span) {
	if class.operands != nil {
		spans = c.combine(class, flags)
	} else {
		spans = c.appendNamed(class.spans, class.named, false)
		if flags.Has(IgnoreCase) {
			spans = c.addOtherCases(c.normalize(spans), foldingFor(flags))
		}
		spans = c.normalize(c.appendNamed(spans, class.named, true))
	}
	if class.negated {
		return appendComplement(nil, spans)
	}
	return spans
}

const charSetSteps = 60

func (c *compiler) appendNamed(spans []span, sets []namedSet, caseClosed bool) []span {
	for _, set := range sets {
		if set.caseClosed != caseClosed {
			continue
		}
		c.payForSpans(len(set.spans) + 1)
		if set.negated {
			spans = appendComplement(spans, set.spans)
		} else {
			spans = append(spans, set.spans...)
		}
		spans = c.mergeIfLong(spans)
	}
	return spans
}

// mergeIfLong keeps the list for [\p{L}\p{L}…] no larger than that for [\p{L}].
func (c *compiler) mergeIfLong(spans []span) []span {
	if len(spans) > c.mergeAt {
		spans = c.normalize(spans)
		c.mergeAt = max(c.mergeAt, 2*len(spans))
	}
	return spans
}

func (c *compiler) addOtherCases(spans []span, f folding) []span {
	const stepsPerSearch = 10
	for _, s := range spans {
		entries := f.within(s)
		c.meter.Step(stepsPerSearch)
		c.payForSpans(len(entries))
		for _, entry := range entries {
			for _, other := range entry.group {
				if other < s.lo || other > s.hi {
					spans = append(spans, span{other, other})
				}
			}
		}
	}
	return spans
}

func (c *compiler) payForSpans(count int) {
	c.meter.Step(count)
	c.meter.Alloc(2 * count * spanBytes)
}

func (c *compiler) normalize(spans []span) []span {
	c.meter.Step(len(spans) * bits.Len(uint(len(spans))))
	return normalize(spans)
}
