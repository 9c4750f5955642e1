// Reads the resource bundles of the ICU that Node carries, which hold CLDR's data.
const fs = require("node:fs");

const library = process.report.getReport().sharedObjects.find((path) => path.includes("icudata"));
const file = fs.readFileSync(library ?? process.execPath);
const cString = (at) => file.latin1Slice(at, file.indexOf(0, at));
const u16 = (at) => file.readUInt16LE(at);
const i32 = (at) => file.readInt32LE(at);
const times = (length, item) => Array.from({ length }, (_, i) => item(i));

// entries maps a name such as "curr/de.res" to where its data starts.
const entries = new Map();
for (let at = file.indexOf("CmnD"); at >= 0 && entries.size === 0; at = file.indexOf("CmnD", at + 1)) {
  if (u16(at - 10) !== 0x27da) continue;
  const contents = at - 12 + u16(at - 12);
  for (let i = 0; i < i32(contents); i++) {
    const start = contents + i32(contents + 8 + 8 * i);
    entries.set(cString(contents + i32(contents + 4 + 8 * i)).replace(/^\w+\//, ""), start + u16(start));
  }
}

class Alias {
  constructor(target) {
    this.target = target;
  }
}

function layout(root) {
  const index = (i) => i32(root + 4 + 4 * i);
  const keys = root + 4 + 4 * (index(0) & 0xff), units = root + 4 * index(1);
  return { keys, units, ownKeys: units > keys ? units - root : 0, pooled: (index(0) >>> 8) | ((index(5) & 0xf000) << 12), pooled16: index(5) >>> 16 };
}

function compactString(at) {
  const first = u16(at);
  let end = at;
  if (first >= 0xdc00 && first < 0xdfef) return file.ucs2Slice(at + 2, at + 2 + 2 * (first & 0x3ff));
  if (first === 0xdfef) return file.ucs2Slice(at + 4, at + 4 + 2 * u16(at + 2));
  while (u16(end) !== 0) end += 2;
  return file.ucs2Slice(at, end);
}

// decode turns a bundle into objects, arrays, strings, numbers and aliases.
function decode(tree, name) {
  const root = entries.get(`${tree}${name}.res`);
  if (root === undefined) return undefined;
  const own = layout(root), pool = layout(entries.get(`${tree}pool.res`) ?? root);
  const key16 = (n) => cString(n < own.ownKeys ? root + n : pool.keys + n - own.ownKeys);
  const key32 = (n) => cString(n >= 0 ? root + n : pool.keys + (n & 0x7fffffff));
  const string = (n) => compactString(n < own.pooled ? pool.units + 2 * n : own.units + 2 * (n - own.pooled));
  const string16 = (n) => string(n < own.pooled16 ? n : n - own.pooled16 + own.pooled);
  const table = (length, entry) => Object.fromEntries(times(length, entry));
  function read(resource) {
    const offset = resource & 0xfffffff, at = root + 4 * offset, at16 = own.units + 2 * offset;
    const count = () => (offset ? i32(at) : 0);
    switch (resource >>> 28) {
      case 0: return file.ucs2Slice(at + 4, at + 4 + 2 * count());
      case 2: return table(offset && u16(at), (i) => [key16(u16(at + 2 + 2 * i)), read(i32(at + 4 * ((u16(at) >> 1) + 1 + i)))]);
      case 3: return new Alias(file.ucs2Slice(at + 4, at + 4 + 2 * count()));
      case 4: return table(count(), (i) => [key32(i32(at + 4 + 4 * i)), read(i32(at + 4 + 4 * (count() + i)))]);
      case 5: return table(u16(at16), (i) => [key16(u16(at16 + 2 + 2 * i)), string16(u16(at16 + 2 + 2 * (u16(at16) + i)))]);
      case 6: return string(offset);
      case 7: return (offset << 4) >> 4;
      case 8: return times(count(), (i) => read(i32(at + 4 + 4 * i)));
      case 9: return times(u16(at16), (i) => string16(u16(at16 + 2 + 2 * i)));
      case 14: return times(count(), (i) => i32(at + 4 + 4 * i));
    }
  }
  return read(i32(root));
}

const decoded = new Map();
const bundle = (name, tree = "") => decoded.getOrInsertComputed(tree + name, () => decode(tree, name));

// lineage lists a locale's bundle and those that it inherits from.
function lineage(tree, id) {
  if (id === "root") return [bundle(id, tree)];
  const own = bundle(id, tree) ?? {};
  if (own["%%ALIAS"]) return lineage(tree, own["%%ALIAS"]);
  const parent = own["%%Parent"] ?? bundle(id)?.["%%Parent"] ?? (id.includes("_") ? id.replace(/_[^_]+$/, "") : "root");
  return [own, ...lineage(tree, parent)];
}

const isTable = (value) => value?.constructor === Object;

// reader gives a function from a path to its value in a locale, with inheritance and aliases applied.
// A table has the locale's own keys first.
function reader(id, tree = "") {
  const bundles = lineage(tree, id);
  function* candidates(path) {
    for (let value of bundles) {
      let depth = 0;
      while (depth < path.length && isTable(value)) value = value[path[depth++]];
      if (value instanceof Alias) return yield* candidates([...value.target.split("/").slice(2), ...path.slice(depth)]);
      if (value !== undefined && depth === path.length) yield value;
    }
  }
  function get(path) {
    const first = candidates(path).next().value;
    if (!isTable(first)) return first === "∅∅∅" ? undefined : first;
    const keys = new Set(candidates(path).filter(isTable).flatMap(Object.keys));
    return Object.fromEntries(keys.values().map((key) => [key, get([...path, key])]));
  }
  return (path) => get(path.split("/"));
}

module.exports = { bundle, reader, locales: Object.keys(bundle("res_index").InstalledLocales) };
