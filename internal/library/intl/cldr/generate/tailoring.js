// Reads a language's rules of sorting, such as "&N<ñ<<<Ñ", into the place of each letter that they move.
const { bundle } = require("./icu.js");

const levels = { "<": 0, "<<": 1, "<<<": 2, "<<<<": 3, "=": 3 };

function rulesOf(language, type) {
  const collations = bundle(language, "coll/")?.collations;
  const rules = collations?.[type ?? collations.default ?? "standard"]?.Sequence ?? "";
  // Rules that quote a sign only make its wide form equal to it.
  return rules.replace(/&'[^\u0600-\u06ff].*/s, "").replace(/\[import (\w+)\]/g, (_, other) => rulesOf(other)).replace(/\[(?!before|last)[^\]]*\]+|[\u200e\u200f']/g, "");
}

function range(_, first, last) {
  const start = first.codePointAt(0);
  return String.fromCodePoint(...Array.from({ length: last.codePointAt(0) - start + 1 }, (_, i) => start + i));
}

// tailor gives each letter as: text, what precedes its anchor, the anchor, the level at which it goes before
// the anchor and not after it, its distance at each of three levels, and what follows it.
function tailor(rules) {
  const chains = new Map(); // an anchor's letters, in order
  const placed = new Map();
  for (const rule of rules.normalize("NFD").split("&").slice(1)) {
    let [, before = "", reset, relations] = rule.match(/^(?:\[before (\d)\])?(?:\[last.*?\])?([^<=]*)(.*)$/s);
    const last = [...reset].map((_, i) => reset.slice(i)).find((text) => placed.has(text));
    const prefix = last ? reset.slice(0, -last.length) : "";
    let previous = placed.get(last);
    const chain = previous?.chain ?? chains.getOrInsert(before + reset, Object.assign([], { anchor: reset, before }));
    for (const [, operator, star, operand] of relations.matchAll(/(<+|=)(\*?)([^<=]+)/g)) {
      for (const item of star ? operand.replace(/(.)-(.)/gu, range).match(/.\p{M}*/gu) : [operand]) {
        // "a|b/c" places b where it follows a, and has it stand for a c as well.
        const [, context = "", own, suffix = ""] = item.match(/^(?:(.*)\|)?(.*?)(?:\/(.*))?$/s);
        const text = context + own, level = levels[operator];
        let at = chain.indexOf(previous) + 1;
        while (chain[at]?.level > level) at++;
        previous = { text, prefix: context + prefix, suffix, level, chain };
        chain.splice(at, 0, previous);
        placed.set(text, previous);
      }
    }
  }
  const letters = [];
  for (const chain of chains.values()) {
    let distance = [0, 0, 0];
    for (const letter of chain) {
      const { text, prefix, suffix, level } = letter;
      distance = distance.map((n, i) => (i < level ? n : i === level ? n + 1 : 0));
      // A ligature of whole words would cost more to compare than its length pays for.
      if (placed.get(text) !== letter || (prefix + chain.anchor).length > 4) continue;
      const row = (text, suffix) => letters.push([text, prefix, chain.anchor, chain.before, ...distance, suffix].join(","));
      row(text, suffix);
      // A dot below comes between a letter and its accent, as in Vietnamese ậ.
      if (/^[a-z][\u0300-\u0314]$/i.test(text)) row(`${text[0]}\u0323${text[1]}`, "\u0323");
    }
  }
  return letters;
}

module.exports = { rulesOf, tailor };
