// deep copy, flatten and compare of nested data
let seed = 12345;
const rand = (n) => (seed = (seed * 1103515 + 12345) % 2147483647) % n;
const make = (depth) => depth === 0 ? [rand(9), "s" + rand(9), null, true][rand(4)]
  : rand(3) ? Object.fromEntries(["id", "meta", "spec", "data"].map((key) => [key, make(depth - 1)])) : [make(depth - 1), make(depth - 1), make(depth - 1)];
const doc = make(7);
const copy = (v) => Array.isArray(v) ? v.map(copy) : v && typeof v === "object" ? Object.keys(v).reduce((o, key) => { o[key] = copy(v[key]); return o; }, {}) : v;
function flatten(v, path, out) {
  if (typeof v !== "object" || v === null) out[path] = v;
  else for (const [key, item] of Object.entries(v)) flatten(item, path ? `${path}.${key}` : key, out);
  return out;
}
const same = (a, b) => a === b || (typeof a === "object" && a !== null && Object.keys(a).every((key) => same(a[key], b[key])));
function* leaves(v) { if (v && typeof v === "object") for (const key in v) yield* leaves(v[key]); else yield v; }
let total = 0;
for (let round = 0; round < 5; round++) total += Object.keys(flatten(copy(doc), "", {})).length + (same(doc, copy(doc)) ? 1 : 0);
return [total, [...leaves(doc)].length];
