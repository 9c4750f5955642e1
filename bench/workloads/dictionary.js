// objects as dictionaries: count, index, invert and delete
let seed = 12345;
const rand = (n) => (seed = (seed * 1103515 + 12345) % 2147483647) % n;
const counts = {}, byId = {};
for (let i = 0; i < 120000; i++) {
  const word = "w" + rand(8000);
  counts[word] = (counts[word] || 0) + 1;
  byId[rand(20000)] = word;
}
let rare = 0;
for (const word in counts) if (counts[word] < 12) { delete counts[word]; rare++; }
const inverted = Object.entries(byId).reduce((all, [id, word]) => { (all[word] ??= []).push(+id); return all; }, {});
const doubled = Object.fromEntries(Object.entries(counts).map(([word, n]) => [word, n * 2]));
return [rare, Object.keys(inverted).length, Object.values(doubled).reduce((a, b) => a + b, 0)];
