// Symbols and patterns of numbers, currencies and units, and plural rules.
const { bundle, locales, reader } = require("./icu.js");
const { categories, forms } = require("./forms.js");

const systems = Object.entries(bundle("numberingSystems").numberingSystems).filter(([, system]) => !system.algorithmic);
const units = Intl.supportedValuesOf("unit");
const currencyData = bundle("supplementalData", "curr/");
const currencies = Object.keys(bundle("en", "curr/").Currencies);
// English names every currency. Another language names these, and those of its own regions.
const widelyUsed = `AED ARS AUD BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR JPY KRW MXN MYR NGN NOK NZD PHP PKR PLN
  RON RUB SAR SEK SGD THB TRY TWD UAH USD VND XAF XOF ZAR`.split(/\s+/);
const currenciesIn = (id) => currencyData.CurrencyMap[new Intl.Locale(id.replaceAll("_", "-")).maximize().region]?.slice(0, 2).map(({ id }) => id) ?? [];

function shared(put) {
  for (const [name, { desc }] of systems) put("digits", name, desc);
  for (const [code, [digits]] of Object.entries(currencyData.CurrencyMeta)) put("fractions", code, digits);
}

function numbers(put, id, tag) {
  const get = reader(id);
  put("number", "default", new Intl.NumberFormat(tag).resolvedOptions().numberingSystem, get("NumberElements/minimumGroupingDigits"));
  const latin = get("NumberElements/latn");
  function records(system) {
    const s = { ...latin.symbols, ...system.symbols }, p = { ...latin.patterns, ...system.patterns };
    const compact = (length, format) => {
      const table = system[length]?.[format] ?? (latin[length] ?? latin.patternsShort)[format];
      return Array.from({ length: 18 }, (_, i) => forms(table["1" + "0".repeat(i + 3)]));
    };
    return {
      symbols: [s.decimal, s.group, s.minusSign, s.plusSign, s.percentSign, s.exponential, s.infinity, s.nan, s.approximatelySign,
        s.currencyDecimal, s.currencyGroup, (system.miscPatterns ?? latin.miscPatterns).range, s.timeSeparator === "." ? "." : ":"],
      patterns: [p.decimalFormat, p.percentFormat, p.currencyFormat, p.accountingFormat],
      short: compact("patternsShort", "decimalFormat"),
      long: compact("patternsLong", "decimalFormat"),
      money: compact("patternsShort", "currencyFormat"),
    };
  }
  const usual = records(latin);
  const own = new Set(["latn", "arab", "arabext", get("NumberElements/default"), get("NumberElements/native")]);
  for (const name of own) {
    const all = records(get(`NumberElements/${name}`));
    if (name !== "latn" && JSON.stringify(all) === JSON.stringify(usual)) continue;
    for (const [kind, fields] of Object.entries(all)) {
      if (name === "latn" || kind === "symbols" || String(fields) !== String(usual[kind])) put("number", `${kind}/${name}`, fields);
    }
  }
}

function money(put, id, tag) {
  const get = reader(id, "curr/");
  put("currencyName", "pattern", forms(get("CurrencyUnitPatterns")));
  // The pattern and the separators that are special to the region's currency serve for the others too.
  const [local] = currencyData.CurrencyMap[new Intl.Locale(tag).region] ?? [];
  put("currency", "local", "", "", get(`Currencies/${local?.id}`)?.[2] ?? []);
  const [language] = id.split("_");
  const named = language === "en" ? currencies : [...widelyUsed, ...locales.filter((other) => other.split("_")[0] === language).flatMap(currenciesIn)];
  for (const code of currencies) {
    const [symbol = code, name, special = []] = get(`Currencies/${code}`) ?? [];
    const narrow = get(`Currencies%narrow/${code}`) ?? symbol;
    put("currency", code, symbol === code ? "" : symbol, narrow === symbol ? "" : narrow, special);
    const counted = forms({ other: name, ...get(`CurrencyPlurals/${code}`) });
    if (named.includes(code)) put("currencyName", code, name, counted === name ? "" : counted);
    else if (name) put("currencyName", code, "?");
  }
}

const unitPaths = new Map(
  Object.entries(bundle("en", "unit/").units)
    .flatMap(([type, table]) => Object.keys(table).map((unit) => [unit, `${type}/${unit}`]))
    .filter(([unit]) => unit.split("-per-").every((part) => units.includes(part))),
);

function measures(put, id) {
  const get = reader(id, "unit/");
  for (const [unit, path] of unitPaths) {
    for (const [width, table] of Object.entries({ long: "units", short: "unitsShort", narrow: "unitsNarrow" })) {
      const patterns = get(`${table}/${path}`);
      const name = (patterns.one ?? patterns.other).replace("{0}", "").trim();
      const per = patterns.per ?? get(`${table}/compound/per`).replace("{1}", name);
      put("unit", `${unit}/${width}`, forms(patterns), units.includes(unit) ? per : "");
    }
  }
}

function plurals(put, id) {
  const find = ({ rules, ...tables }, table) => rules[tables[table][id] ?? tables[table][id.split("_")[0]]];
  for (const [type, table] of Object.entries({ cardinal: "locales", ordinal: "locales_ordinals" })) {
    const rules = find(bundle("plurals"), table) ?? {};
    put("number", `plural/${type}`, categories.map((category) => rules[category]?.split("@")[0].trim()));
  }
  const ranges = find(bundle("pluralRanges"), "locales") ?? [];
  put("number", "plural/ranges", ranges.map((range) => range.map((category) => categories.indexOf(category)).join("")));
}

function locale(put, id, tag) {
  for (const write of [numbers, money, measures, plurals]) write(put, id, tag);
}

module.exports = { shared, locale };
