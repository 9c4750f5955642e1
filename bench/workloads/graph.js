// breadth-first search, a table of numbers and a sieve
let seed = 12345;
const rand = (n) => (seed = (seed * 1103515 + 12345) % 2147483647) % n;
const size = 20000, edges = Array.from({ length: size }, () => [rand(size), rand(size), rand(size)]);
let reached = 0;
for (let start = 0; start < 6; start++) {
  const seen = new Set([start]), queue = [[start, 0]];
  while (queue.length > 0) {
    const [node, depth] = queue.shift();
    reached += depth;
    for (const next of edges[node]) if (!seen.has(next)) { seen.add(next); queue.push([next, depth + 1]); }
  }
}
const best = Array.from({ length: 101 }, () => new Array(2001).fill(0));
for (let i = 1; i <= 100; i++) {
  const weight = 1 + rand(60), worth = rand(100);
  for (let w = 0; w <= 2000; w++) best[i][w] = w < weight ? best[i - 1][w] : Math.max(best[i - 1][w], best[i - 1][w - weight] + worth);
}
const composite = new Array(300000).fill(false);
let primes = 0;
for (let n = 2; n < composite.length; n++) if (!composite[n]) { primes++; for (let m = n * n; m < composite.length; m += n) composite[m] = true; }
return [reached, best[100][2000], primes];
