package regex

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

// The oracle tries each position with the y flag, as the specification does: V8's own
// search also stops inside surrogate pairs.
const oracle = `
const find = ({Pattern, Flags, Subject}) => {
  let re;
  try { re = new RegExp(Pattern, Flags + "dy"); } catch { return null; }
  for (let at = 0; at <= Subject.length; at += re.unicode && Subject.codePointAt(at) > 0xffff ? 2 : 1) {
    re.lastIndex = at;
    const match = re.exec(Subject);
    if (match) return match.indices.flatMap((pair) => pair ?? [-1, -1]);
  }
  return [];
};
console.log(JSON.stringify(JSON.parse(require("fs").readFileSync(0, "utf8")).map(find)));`

type trial struct{ Pattern, Flags, Subject string }

var (
	atoms       = strings.Fields(`a a a b b ab A k - é 😀 . . \w \W \d \s \S [ab] [^a] [a-é] [\w-] [^\W1] [😀b] \p{L} \P{Ll} ^ $ \b \B \1 \2 \k<n> \n \u212a \ud83d \x61 \141 \c { ] |`)
	openers     = strings.Fields(`( ( ( (?: (?: (?= (?! (?<= (?<! (?<n>`)
	quantifiers = strings.Fields(`* * + + ? *? +? ?? {2} {0} {1,2} {0,2}? {2,}`)
	alphabet    = strings.Split("aaabbAk1 -\néK😀", "")
)

func pick(r *rand.Rand, from []string) string { return from[r.IntN(len(from))] }

func randomPattern(r *rand.Rand, depth int) string {
	var b strings.Builder
	for range 1 + r.IntN(3) {
		if depth > 0 && r.IntN(3) == 0 {
			b.WriteString(pick(r, openers) + randomPattern(r, depth-1) + choose(r.IntN(3) == 0, "|"+randomPattern(r, 0), "") + ")")
		} else {
			b.WriteString(pick(r, atoms))
		}
		b.WriteString(choose(r.IntN(3) == 0, pick(r, quantifiers), ""))
	}
	return b.String()
}

func randomTrial(r *rand.Rand) trial {
	c := trial{Pattern: randomPattern(r, 2), Flags: pick(r, []string{"", "", "i", "m", "s", "u", "iu"})}
	letters := alphabet[:len(alphabet)-3*r.IntN(2)]
	for range r.IntN(10) {
		c.Subject += pick(r, letters)
	}
	return c
}

func TestAgreesWithNode(t *testing.T) {
	if exec.Command("node", "-e", `/(?<n>a)|(?<n>b)/`).Run() != nil {
		t.Skip("needs a node with ES2025 regular expressions on PATH")
	}
	r := rand.New(rand.NewPCG(1, 2))
	trials := make([]trial, 30_000)
	for i := range trials {
		trials[i] = randomTrial(r)
	}
	m := NewMatcher(newBudget())
	for i, want := range askNode(t, trials) {
		c := trials[i]
		p, err := Compile(c.Pattern, c.Flags, newBudget())
		if (err != nil) != (want == nil) {
			t.Errorf("%q: error %v, but Node gives %v", c, err, want)
		}
		if err != nil {
			continue
		}
		if got := m.FindUTF16(p, utf16.Encode([]rune(c.Subject)), 0, false); !slices.Equal(got, want) {
			t.Errorf("%q in UTF-16: got %v, want %v", c, got, want)
		}
		if isASCII(c.Subject) && !slices.Equal(m.FindASCII(p, c.Subject, 0, false), want) {
			t.Errorf("%q in ASCII: want %v", c, want)
		}
	}
}

// askNode gives each trial's group bounds: empty for no match, nil for a syntax error.
func askNode(t *testing.T, trials []trial) (answers [][]int) {
	input, err := json.Marshal(trials)
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("node", "-e", oracle)
	cmd.Stdin = bytes.NewReader(input)
	output, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(output, &answers)
	}
	if err != nil || len(answers) != len(trials) {
		t.Fatalf("node gave %d answers: %v", len(answers), err)
	}
	return answers
}
