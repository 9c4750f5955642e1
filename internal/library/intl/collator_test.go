package intl

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/codemode/codemode/internal/testkit/nodetest"
)

func TestCollatorOrder(t *testing.T) {
	c, _ := NewCollator(DefaultLocale(), object{"numeric": true})
	sorted := []string{"", "_", "😀", "9", "10", "a", "A", "b", "e", "É", "item2", "item10", "Ω", "中"}
	for i := 1; i < len(sorted); i++ {
		if c.Compare(sorted[i-1], sorted[i]) != -1 {
			t.Errorf("%q does not sort before %q", sorted[i-1], sorted[i])
		}
	}
}

func TestCollatorAgainstNode(t *testing.T) {
	type input struct {
		A, B    string
		Options object
	}
	r := rand.New(rand.NewPCG(3, 3))
	pieces := strings.Split("aAbBeEzZ00129 -_.$+\x01éÉèñÑøßæåçüłœ’—€°²яЯйωΩ中文あア한😀🚀🥳🎉٣", "")
	pieces = append(pieces, "e\u0301", "ss", "ae")
	var inputs []input
	for range 10000 {
		o := object{}
		o.maybe(r, 3, "numeric", true)
		o.maybe(r, 5, "ignorePunctuation", true)
		o.maybe(r, 4, "caseFirst", "upper", "lower")
		o.maybe(r, 3, "sensitivity", "base", "accent", "case")
		from := nodetest.Pick(r, pieces, pieces[:19], pieces[r.IntN(len(pieces)-5):][:6])
		common := nodetest.Join(r, 2, from...)
		inputs = append(inputs, input{common + nodetest.Join(r, 3, from...), nodetest.Pick(r, common, strings.ToUpper(common)) + nodetest.Join(r, 3, from...), o})
	}
	for a := range rune(128) {
		for b := range a {
			inputs = append(inputs, input{string(a), string(b), object{"ignorePunctuation": b%2 == 0}})
		}
	}
	nodetest.Compare(t, `({A, B, Options}) => String(A.localeCompare(B, "en-US", Options))`, inputs, func(in input) string {
		c, _ := NewCollator(DefaultLocale(), in.Options)
		order := c.Compare(in.A, in.B)
		if fast, _, ok := c.CompareASCII(in.A, in.B); ok && fast != order {
			text, _ := json.Marshal(in)
			t.Errorf("%s: the fast path gives %d, the general path %d", text, fast, order)
		}
		return strconv.Itoa(order)
	})
}

// Each language sorts words made of the letters of its own names for countries.
func TestEachLanguageSortsAsInNode(t *testing.T) {
	all := samples(1, 12, func(r *rand.Rand, s *sample) {
		s.Options.maybe(r, 4, "numeric", true)
		s.Options.maybe(r, 4, "sensitivity", "base", "accent")
		locale, _ := CommonLocale(s.Locale)
		pieces := []string{"a", "Z", "ä", "Ö", "å", "ch", "ñ", "I", "i", "y", "1", "10", "a b", "-a", "я", "中", "あ", "한"}
		for range 6 {
			region := locale.Get("names", "region/"+nodetest.Pick(r, "AT", "BE", "CH", "CN", "CZ", "DE", "EG", "FR", "GB", "HU", "IS", "JP", "KH", "NZ", "SE", "TR", "US", "ZA")).At(0)
			pieces = append(append(pieces, region), strings.Split(strings.ReplaceAll(region+strings.ToUpper(region), " ", ""), "")...)
		}
		var words []string
		for range 30 {
			words = append(words, nodetest.Pick(r, pieces...)+nodetest.Join(r, 2, pieces...))
		}
		s.Args = []any{words}
	})
	compareSortsWithNode(t, all)
}

func compareSortsWithNode(t *testing.T, all []sample) {
	build := func(locale Locale, options Options) (*Collator, error) {
		c, err := NewCollator(locale, options)
		return &c, err
	}
	compareWithNode(t, "Collator", `a.sort(f.compare).join()`, all, build, func(c *Collator, args []any) (Parts, error) {
		words := slices.SortedStableFunc(slices.Values(args[0].([]string)), func(a, b string) int {
			if order, _, ok := c.CompareASCII(a, b); ok {
				return order
			}
			return c.Compare(a, b)
		})
		return Parts{{Value: strings.Join(words, ",")}}, nil
	})
}

func TestChineseCharactersSortAsInNode(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	var all []sample
	for _, tag := range []string{"zh", "zh-TW", "zh-u-co-stroke", "ja"} {
		words := make([]string, 3000)
		for i := range words {
			words[i] = string(rune(0x4e00 + r.IntN(0x5200)))
		}
		words = append(words, "重庆", "藏文")
		all = append(all, sample{tag, object{}, []any{words}})
	}
	compareSortsWithNode(t, append(all, sample{"ko", object{}, []any{strings.Split("金김李이朴박中주즈가家", "")}}))
}

func BenchmarkCollator(b *testing.B) {
	c, _ := NewCollator(DefaultLocale(), nil)
	b.Run("ASCII", func(b *testing.B) {
		for b.Loop() {
			c.CompareASCII("customer-10432", "customer-10518")
		}
	})
	b.Run("general", func(b *testing.B) {
		for b.Loop() {
			c.Compare("José Álvarez", "José Andrés")
		}
	})
}
