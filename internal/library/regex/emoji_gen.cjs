// Writes emoji.txt: a pattern for the flag u that matches what \p{RGI_Emoji} does in the Node that runs it.
//
//   npm install --prefix "$dir" regenerate-unicode-properties@10
//   NODE_PATH="$dir/node_modules" node emoji_gen.cjs > emoji.txt
const { characters, strings } = require("regenerate-unicode-properties/Property_of_Strings/RGI_Emoji.js");

// The package may know a later Unicode than Node does.
const all = [...characters.toArray().map((c) => String.fromCodePoint(c)), ...strings].filter((s) => /^\p{RGI_Emoji}$/v.test(s));

function classOf(chars) {
  const spans = [];
  for (const c of chars.map((char) => char.codePointAt(0)).sort((a, b) => a - b)) {
    if (spans.at(-1)?.[1] === c - 1) spans.at(-1)[1] = c;
    else spans.push([c, c]);
  }
  return `[${spans.map(([lo, hi]) => (lo === hi ? String.fromCodePoint(lo) : String.fromCodePoint(lo, 0x2d, hi))).join("")}]`;
}

// Characters that the same rest may follow share a class. The longest sequence matches first.
function patternOf(sequences) {
  const byFirst = Map.groupBy(sequences.filter((s) => s.length > 0), (s) => s[0]);
  const byRest = Map.groupBy([...byFirst.keys()].sort(), (first) => patternOf(byFirst.get(first).map((s) => s.slice(1))));
  const alternatives = [...byRest].sort((a, b) => b[1].length - a[1].length).map(([rest, firsts]) => classOf(firsts) + rest);
  const optional = sequences.some((s) => s.length === 0);
  if (alternatives.length === 0 || (alternatives.length === 1 && !optional)) return alternatives.join("");
  return `(?:${alternatives.join("|")})${optional ? "?" : ""}`;
}

// The lookahead spares other text the alternatives.
process.stdout.write(`(?=\\p{Emoji})${patternOf(all.map((s) => [...s]))}`);
