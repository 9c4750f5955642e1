// regular expressions with callbacks
let seed = 12345;
const rand = (n) => (seed = (seed * 1103515 + 12345) % 2147483647) % n;
const names = Array.from({ length: 15000 }, () => `user_${"abcdef"[rand(6)]}name_field_${rand(99)} <b>{{key${rand(5)}}}</b> & more`);
const values = { key0: "zero", key1: "one", key2: "two", key3: "three" };
const entities = { "<": "&lt;", ">": "&gt;", "&": "&amp;" };
let size = 0, valid = 0;
for (const name of names) {
  const text = name.replace(/_(\w)/g, (_, c) => c.toUpperCase()).replace(/\{\{(\w+)\}\}/g, (all, key) => values[key] ?? all).replace(/[<>&]/g, (c) => entities[c]);
  if (/^user[A-C]\w+\d{2}\b/i.test(text)) valid++;
  size += text.length;
}
return [size, valid];
