// Lists, relative times, and the names of regions, languages and scripts.
const { bundle, reader } = require("./icu.js");
const { languages: covered } = require("./languages.js");
const { forms } = require("./forms.js");

const suffixes = { long: "", short: "-short", narrow: "-narrow" };

function phrases(put, id) {
  const get = reader(id);
  for (const [style, suffix] of Object.entries(suffixes)) {
    for (const [type, name] of Object.entries({ conjunction: "standard", disjunction: "or", unit: "unit" })) {
      const list = get(`listPattern/${name}${suffix}`);
      put("phrase", `list/${type}/${style}`, list[2], list.start, list.middle, list.end);
    }
    for (const unit of ["year", "quarter", "month", "week", "day", "hour", "minute", "second"]) {
      const { relative, relativeTime } = get(`fields/${unit}${suffix}`);
      put("phrase", `relative/${unit}/${style}`, forms(relativeTime.future), forms(relativeTime.past), [-2, -1, 0, 1, 2].map((n) => relative?.[n]));
    }
  }
  const fields = { era: "era", year: "year", quarter: "quarter", month: "month", weekOfYear: "week", weekday: "weekday", day: "day",
    dayPeriod: "dayperiod", hour: "hour", minute: "minute", second: "second", timeZoneName: "zone" };
  for (const [code, field] of Object.entries(fields)) {
    const [long, ...shorter] = Object.values(suffixes).map((suffix) => get(`fields/${field}${suffix}/dn`));
    put("names", `dateTimeField/${code}`, long, shorter.map((name) => (name === long ? "" : name)));
  }
}

// Rare languages and scripts are named in English only.
const isCommon = {
  region: /./,
  language: new RegExp(`^(${[...covered, "af am az be bs cy eu ga gl hy is ka kk km la lo mk mn my ne nn si sq uz yue zu"].join(" ").replaceAll(" ", "|")})(_|$)`),
  script: /^(Arab|Cyrl|Deva|Grek|Hans|Hant|Hebr|Jpan|Kore|Latn)$/,
};

function names(put, id) {
  const languages = reader(id, "lang/"), pattern = languages("localeDisplayPattern");
  put("names", "pattern", pattern.pattern, pattern.separator);
  for (const [type, get, table] of [["region", reader(id, "region/"), "Countries"], ["language", languages, "Languages"], ["script", languages, "Scripts"]]) {
    const short = get(`${table}%short`);
    const long = get(table);
    for (const code of Object.keys({ ...long, ...short })) {
      const isKept = id.startsWith("en") || isCommon[type].test(code);
      put("names", `${type}/${code.replaceAll("_", "-")}`, isKept ? [long[code], short?.[code], short?.[code]] : "?");
    }
  }
}

function locale(put, id, tag) {
  phrases(put, id);
  names(put, id);
  // These two classes know fewer locales, and report a shorter tag.
  put("number", "subtags", [Intl.Collator, Intl.PluralRules].map((Class) => new Class(tag).resolvedOptions().locale.split("-").length));
}

function shared(put) {
  const { language, territory } = bundle("metadata").alias;
  for (const [code, { replacement }] of Object.entries({ ...language, ...territory })) {
    if (/^([a-z]{2,3}|[A-Z]{2}|\d{3})$/.test(code)) put("alias", code, replacement.split(" ")[0].replaceAll("_", "-"));
  }
}

module.exports = { shared, locale };
