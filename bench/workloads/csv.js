// a character-by-character parser, joins and statistics
let seed = 12345;
const rand = (n) => (seed = (seed * 1103515 + 12345) % 2147483647) % n;
const text = Array.from({ length: 8000 }, (_, i) => `${i},"Doe, ${"JKLM"[rand(4)]}${rand(900)}",${rand(40)},${rand(100000) / 100}`).join("\n");
const rows = [];
let row = [], cell = "", quoted = false;
for (const c of text) {
  if (c === '"') quoted = !quoted;
  else if (!quoted && (c === "," || c === "\n")) { row.push(cell); cell = ""; if (c === "\n") { rows.push(row); row = []; } }
  else cell += c;
}
const teams = Array.from({ length: 40 }, (_, id) => ({ id, name: `team ${id}` }));
const joined = rows.map(([id, name, team, amount]) => ({ id: Number(id), name, amount: Number(amount), team: teams.find((t) => t.id === +team).name }));
const stats = Object.entries(Object.groupBy(joined, (r) => r.team)).map(([team, list]) => {
  const amounts = list.map((r) => r.amount).sort((a, b) => a - b), mean = amounts.reduce((a, b) => a + b) / amounts.length;
  return [team, amounts[amounts.length >> 1], Math.round(Math.sqrt(amounts.reduce((s, a) => s + (a - mean) ** 2, 0) / amounts.length))];
});
return [stats.slice(0, 3), [...new Set(joined.map((r) => r.name))].sort().slice(0, 3)];
