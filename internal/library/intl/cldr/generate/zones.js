// Names of time zones. A metazone, such as Europe_Central, is a name that several zones share.
const fs = require("node:fs");
const { bundle, reader } = require("./icu.js");
const { plainSpaces } = require("./forms.js");

const { metazoneInfo, mapTimezones, primaryZones } = bundle("metaZones");
const history = new Map(
  fs.readFileSync(`${__dirname}/../../../datetime/zones.txt`, "utf8").split("\n")
    .filter((line) => line.includes("\t"))
    .map((line) => [line.split(/\s/)[0], line.split("\t")[1]]),
);
const keyOf = (zone) => zone.replaceAll("/", ":");

// sources maps each pair of English names in zones.txt to where CLDR keeps it.
const sources = new Map([["UTC,Coordinated Universal Time", { zone: "Etc:UTC", kind: "s" }]]);
const english = reader("en", "zone/")("zoneStrings");
for (const [id, entries] of history) {
  const zone = keyOf(id), metazones = metazoneInfo[zone]?.map(([name]) => `meta:${name}`).reverse() ?? [];
  const candidates = metazones.flatMap((meta) => ["s", "d"].map((kind) => ({ zone, meta, kind })));
  for (const [, names, long] of entries.matchAll(/([^,;]*,([^,;]+))(?:;|$)/g)) {
    const source = candidates.find(({ meta, kind }) => (english[zone]?.["l" + kind] ?? english[meta]?.["l" + kind]) === long);
    if (source) sources.getOrInsert(names, source);
  }
}

const { Names, Regions } = bundle("zoneinfo64");
const regionOf = (zone) => Regions[Names.indexOf(zone)] ?? "001";
const zonesByRegion = Map.groupBy(history.keys(), regionOf);
const isPrimary = (zone) => zonesByRegion.get(regionOf(zone)).length === 1 || primaryZones[regionOf(zone)] === zone;

function shared(put) {
  for (const zone of history.keys()) {
    const minutes = (time = "1970-01-01 00:00") => Date.parse(`${time}Z`) / 6e4;
    const spans = metazoneInfo[keyOf(zone)]?.map(([name, from, to = "9999-12-31 23:59"]) => `${name} ${minutes(from)} ${minutes(to)}`);
    put("metazone", zone, regionOf(zone), isPrimary(zone) || "", spans ?? []);
  }
  for (const [name, byRegion] of Object.entries(mapTimezones)) {
    for (const [region, zone] of Object.entries(byRegion)) put("metazone", `${name} ${region}`, zone);
  }
}

function locale(put, id) {
  const strings = reader(id, "zone/")("zoneStrings");
  put("zone", "offset", strings.gmtFormat, strings.hourFormat.split(";"));
  for (const [names, { zone, meta, kind }] of sources) {
    put("zone", names, ["l", "s"].map((length) => plainSpaces(strings[zone]?.[length + kind] ?? strings[meta]?.[length + kind])));
  }
  if (id.startsWith("en")) genericNames(put, strings);
}

function genericNames(put, strings) {
  put("genericZone", "patterns", strings.regionFormat, strings.fallbackFormat);
  for (const name of Object.keys(mapTimezones)) {
    const { lg, sg } = strings[`meta:${name}`] ?? {};
    put("genericZone", name, lg, sg);
  }
  for (const zone of history.keys()) {
    const { lg, sg, ec: city } = strings[keyOf(zone)] ?? {};
    put("genericZone", zone, lg, sg, city === zone.split("/").at(-1).replaceAll("_", " ") ? "" : city);
  }
}

module.exports = { shared, locale };
