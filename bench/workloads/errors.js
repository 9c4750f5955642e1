// validation that throws, and catches further up
let seed = 12345;
const rand = (n) => (seed = (seed * 1103515 + 12345) % 2147483647) % n;
class Invalid extends Error {
  constructor(field) { super(`bad ${field}`); this.name = "Invalid"; this.field = field; }
}
const check = (row) => {
  if (row.age < 18) throw new Invalid("age");
  if (!row.email.includes("@")) throw new TypeError("no address");
  return row;
};
const parse = (text) => check(JSON.parse(text));
const failures = {};
let good = 0;
for (let i = 0; i < 30000; i++) {
  const text = rand(20) ? `{"age":${rand(80)},"email":"a${rand(5) ? "@" : ""}b"}` : "{oops";
  try { parse(text); good++; } catch (e) { failures[e.name] = (failures[e.name] ?? 0) + 1; }
}
return [good, Object.entries(failures).sort()];
