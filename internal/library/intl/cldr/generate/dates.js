// Patterns and names of calendars.
const { bundle, reader } = require("./icu.js");
const { plainSpaces } = require("./forms.js");

const DAY = 864e5;
// A calendar other than the Gregorian is kept for English and for the languages that use it.
const calendars = { gregorian: /./, iso8601: /^en/, buddhist: /^(th|en)/, persian: /^(fa|en)/,
  japanese: /^(ja|en)/, roc: /^(zh|en)/, islamic: /^(ar|en|fa|id|ms|tr|ur)/ };
const widths = ["abbreviated", "wide", "narrow"];

// monthLengths writes a calendar from 1800 to 2200: its first year, that year's first day since 1970, and each month's days over 29.
function monthLengths(calendar) {
  const format = new Intl.DateTimeFormat("en", { calendar, timeZone: "UTC" });
  const read = (day) => Object.fromEntries(format.formatToParts(day * DAY).map(({ type, value }) => [type, Number(value)]));
  let first = Date.UTC(1799, 0) / DAY, lengths = "";
  while (read(first).month !== 1 || read(first).day !== 1) first++;
  for (let day = first; day < Date.UTC(2201, 0) / DAY; ) {
    const length = 32 - (read(day + 31).day);
    lengths += length - 29;
    day += length;
  }
  return [read(first).year, first, lengths];
}

function shared(put) {
  for (const calendar of ["persian", "islamic", "islamic-umalqura", "islamic-civil"]) put("months", calendar, monthLengths(calendar));
  for (const [region, [first, , weekendStart, , weekendEnd]] of Object.entries(bundle("supplementalData").weekData)) {
    put("week", region, [first, weekendStart, weekendEnd].map((day) => ((day + 5) % 7) + 1));
  }
}

// periodsByHour names the period of the day, such as "morning1", for each hour and then for noon itself.
function periodsByHour(id) {
  const { locales, rules } = bundle("dayPeriods");
  const periods = rules[locales[id] ?? locales[id.split("_")[0]]] ?? {};
  const covers = ({ from, before }, hour) => from && (hour - parseInt(from) + 24) % 24 < ((parseInt(before) - parseInt(from) + 23) % 24) + 1;
  const at = (hour) => Object.keys(periods).find((name) => covers(periods[name], hour));
  return [...Array.from({ length: 24 }, (_, hour) => at(hour)), periods.noon && "noon"];
}

function calendar(put, id, name) {
  const get = reader(id), c = get(`calendar/${name}`);
  const write = (key, ...fields) => put(name, key, fields.flat().map(plainSpaces));
  const patterns = c.DateTimePatterns.map((pattern) => [pattern].flat()[0]);
  write("styles", patterns.slice(0, 8));
  write("joiners", c["DateTimePatterns%atTime"] ?? get("calendar/gregorian/DateTimePatterns%atTime") ?? patterns.slice(9), get("calendar/gregorian/DateTimePatterns")[8]);
  write("formats", Object.entries(c.availableFormats).filter(([skeleton]) => !/[QwW]/.test(skeleton)).flat());
  const { fallback, ...intervals } = c.intervalFormats;
  write("rangeFallback", fallback);
  write("ranges", Object.entries(intervals).flatMap(([skeleton, byField]) => Object.entries(byField).flatMap(([field, p]) => [`${skeleton} ${field}`, p])));
  const items = { Era: "era", Year: "year", Month: "month", "Day-Of-Week": "weekday", Day: "day", Period: "dayperiod", Hour: "hour", Minute: "minute", Second: "second", Fraction: "", Timezone: "zone" };
  const fieldName = (field) => (field ? get(`fields/${field}/dn`) : "F14").replaceAll("'", "''");
  write("append", Object.entries(items).map(([item, field]) => (c.appendItems[item] ?? "{0} ├{2}: {1}┤").replace("{2}", `'${fieldName(field)}'`)));
  for (const width of widths) {
    write(`months/${width}`, c.monthNames.format[width], c.monthNames["stand-alone"][width]);
    write(`eras/${width}`, Object.values((name === "iso8601" ? get("calendar/gregorian") : c).eras[width]).slice(name === "japanese" ? -5 : 0));
    const weekdays = ({ format, "stand-alone": alone }) => [...format[width], ...alone[width]];
    if (name === "gregorian" || String(weekdays(c.dayNames)) !== String(weekdays(get("calendar/gregorian/dayNames")))) write(`weekdays/${width}`, weekdays(c.dayNames));
    if (name !== "gregorian") continue;
    const halves = c[{ abbreviated: "AmPmMarkersAbbr", wide: "AmPmMarkers", narrow: "AmPmMarkersNarrow" }[width]];
    const period = (key) => c.dayPeriod?.format?.[width]?.[key] ?? c.dayPeriod?.format?.abbreviated?.[key];
    write(`periods/${width}`, halves, periodsByHour(id).map(period));
  }
}

function locale(put, id, tag) {
  const resolved = (options) => new Intl.DateTimeFormat(tag, { hour: "numeric", ...options }).resolvedOptions();
  put("gregorian", "default", resolved().calendar, resolved().hourCycle, resolved({ hour12: true }).hourCycle);
  for (const [name, users] of Object.entries(calendars)) {
    if (users.test(id)) calendar(put, id, name);
  }
}

module.exports = { shared, locale };
