package lexer

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestExtremeNumbersAgreeWithStrconv(t *testing.T) {
	texts := []string{"5e-324", "2.4703282292062327e-324", "2.4703282292062328e-324", "2.2250738585072011e-308",
		"1.7976931348623157e308", "1.7976931348623159E+308", "0e-300", ".5e-300", "5.e300", "1e-800", "1e800"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		texts = append(texts, fmt.Sprintf("%d.%de%d", random.IntN(1000), random.Uint64()>>random.IntN(64), random.IntN(680)-340))
	}
	for _, text := range texts {
		want, _ := strconv.ParseFloat(text, 64)
		if got := NumberValue(text); got != want {
			t.Errorf("%s gave %v, want %v", text, got, want)
		}
	}
}

func BenchmarkNumberValue(b *testing.B) {
	for _, text := range []string{"12.5", "5e-324", "1e309"} {
		b.Run(text, func(b *testing.B) {
			for b.Loop() {
				NumberValue(text)
			}
		})
	}
}
