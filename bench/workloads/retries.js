// retries, a worker pool and allSettled
let seed = 12345;
const rand = (n) => (seed = (seed * 1103515 + 12345) % 2147483647) % n;
const flaky = async (id) => { await null; if (rand(3) === 0) throw new Error("busy"); return { id }; };
async function retry(fn, tries) {
  for (let i = 1; ; i++) try { return await fn(); } catch (e) { if (i === tries) throw e; }
}
const queue = Array.from({ length: 15000 }, (_, id) => id);
let done = 0, lost = 0;
await Promise.all(Array.from({ length: 8 }, async () => {
  while (queue.length) { const id = queue.shift(); await retry(() => flaky(id), 2).then(() => done++, () => lost++); }
}));
const settled = await Promise.allSettled(Array.from({ length: 10000 }, (_, id) => flaky(id)));
return [done + lost, settled.length];
