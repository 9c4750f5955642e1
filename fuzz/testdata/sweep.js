// Calls fn with each of the values in each place. The other places take, in turn, a receiver
// of fn's own kind and arguments that are likely to get past its first checks.
let turn = 0, state = 1;
const places = 4, turns = rounds * places * values.length;
const likely = [() => 1, () => 0, () => "a", () => undefined, () => (x) => x, () => [1, 2], () => meddle, () => r];
const pick = (list) => list[(state = state * 48271 % 2147483647) % list.length];
async function sweep() {
  while (turn < turns) {
    const makers = [pick(receivers), pick(pick([likely, values])), pick(pick([likely, values])), pick(likely)];
    const place = turn % places;
    makers[place] = values[Math.floor(turn++ / places) % values.length];
    r = makers[0]();
    const args = makers.slice(1, 1 + Math.max(place, pick([0, 1, 2, 3, 3]))).map((make) => make());
    try {
      const result = await (fn.prototype && pick([true, true, false]) ? new fn(...args) : fn.apply(r, args));
      result.next?.(), result.next?.();
    } catch {}
  }
  return "done";
}
