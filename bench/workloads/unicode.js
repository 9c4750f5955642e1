// non-ASCII text: split, case, search and count
let seed = 12345;
const rand = (n) => (seed = (seed * 1103515 + 12345) % 2147483647) % n;
const words = ["größe", "naïve", "données", "Москва", "東京", "café", "résumé", "plain", "niño", "🙂ok"];
const docs = Array.from({ length: 3000 }, () => Array.from({ length: 20 }, () => words[rand(10)] + rand(30)).join(" "));
const counts = new Map();
let letters = 0, report = "";
for (const doc of docs) {
  for (const word of doc.toLowerCase().split(" ")) counts.set(word, (counts.get(word) ?? 0) + 1);
  for (let i = 0; i < doc.length; i++) if (doc.charCodeAt(i) > 127) letters++;
  if (doc.includes("東京1")) report += doc.slice(0, 30).replaceAll("é", "e").toUpperCase() + "…\n";
}
return [counts.size, letters, report.length, [...report].length];
