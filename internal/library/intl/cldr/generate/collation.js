// Each locale's order of letters, scripts and Chinese characters, and its defaults for sorting.
const { execFileSync } = require("node:child_process");
const { bundle } = require("./icu.js");
const { rulesOf, tailor } = require("./tailoring.js");

const letters = { Latin: "a", Greek: "α", Cyrillic: "а", Hebrew: "א", Arabic: "ا", Devanagari: "क", Bengali: "ক", Gurmukhi: "ਕ", Gujarati: "ક",
  Oriya: "କ", Tamil: "க", Telugu: "క", Kannada: "ಕ", Malayalam: "ക", Sinhala: "ක", Thai: "ก", Hangul: "가", Hiragana: "あ", Bopomofo: "ㄅ", Han: "一" };

// leadingScripts lists the scripts that a locale moves ahead of the rest.
function leadingScripts({ compare }) {
  const usual = Object.keys(letters), order = usual.toSorted((a, b) => compare(letters[a], letters[b]));
  const isUsualFrom = (i) => String(order.slice(i)) === String(usual.filter((script) => order.indexOf(script) >= i));
  return order.slice(0, order.findIndex((_, i) => isUsualFrom(i)));
}

// longestRun finds the most items that are in order already.
function longestRun(items, rank) {
  const ends = [], before = new Map();
  for (const item of items) {
    const at = ends.findLastIndex((end) => rank.get(end) < rank.get(item)) + 1;
    before.set(item, ends[at - 1]);
    ends[at] = item;
  }
  const run = new Set();
  for (let item = ends.at(-1); item; item = before.get(item)) run.add(item);
  return run;
}

// golang.org/x/text/collate has an older order of Chinese characters. Each field here is a character that
// has kept its place, and then those that have moved to follow it; in the first field, to precede it.
function shared(put) {
  const han = Array.from({ length: 0x5200 }, (_, i) => String.fromCodePoint(0x4e00 + i));
  for (const tag of ["zh", "zh-Hant", "ja"]) {
    const older = execFileSync("go", ["run", `${__dirname}/order.go`, tag], { input: han.join(""), encoding: "utf8" });
    const order = han.toSorted(new Intl.Collator(tag).compare);
    const kept = longestRun(order, new Map([...older].map((character, i) => [character, i])));
    const runs = order.map((character) => (kept.has(character) ? " " : "") + character).join("").split(" ");
    put("han", tag, runs[1][0] + runs[0], runs.slice(1).filter((run) => run.length > 1));
  }
}

const alphabet = [..."abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"];
const pairs = alphabet.flatMap((a) => [a, ...alphabet.map((b) => a + b)]).sort(new Intl.Collator("en").compare);

// A few words sort by a rare reading of their first character, as Chongqing does.
const pinyinWords = bundle("zh", "coll/").collations.pinyin.Sequence.match(/&.<..\/./gu).join("");

function locale(put, id, tag) {
  const collator = new Intl.Collator(tag), { caseFirst, ignorePunctuation } = collator.resolvedOptions();
  const reordersASCII = pairs.some((pair, i) => i > 0 && collator.compare(pairs[i - 1], pair) >= 0);
  put("number", "collation", caseFirst, ignorePunctuation || "", reordersASCII || "", leadingScripts(collator).join(" "));
  const [language] = id.split("_");
  const source = id.startsWith("sr_Latn") ? ["hr"] : id === "fa_AF" ? [id] : ({ nb: ["no"], ja: ["ja", "private-kana"], zh: ["zh", "private-pinyin"] }[language] ?? [language]);
  // Korean's rules only place Chinese characters.
  if (language !== "ko") put("tailoring", "usual", tailor(rulesOf(...source)));
  if (language === "de") put("tailoring", "phonebk", tailor(rulesOf("de", "phonebook")));
  if (language === "zh") put("tailoring", "pinyin", tailor(rulesOf(...source) + pinyinWords));
}

module.exports = { shared, locale };
