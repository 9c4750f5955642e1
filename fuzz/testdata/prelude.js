// r is the receiver of the built-in that is being called.
let a = [3, 1, 2], b = {k: 1}, c = "text", d = 1, r, x, y, meddled = 0;
const cyclic = (o) => (o[0] = o);
const meddlings = [
  () => { r.length = 0 },
  () => r.clear(),
  () => r.push(...Array(99).keys()),
  () => { for (const key of r.keys()) r.delete(key) },
  () => r.shift(),
  () => r.next(),
  () => { for (const key in r) delete r[key] },
  () => { r[1e6] = 1 },
  () => r.return(),
  () => Object.freeze(r),
  () => { for (let i = 0; i < 20; i++) (r.add ?? r.append ?? r.set).call(r, i, i) },
  () => Object.defineProperty(r, 0, {get: () => 1}),
  () => { r.lastIndex = 2 ** 40; r.search = "" },
  () => Object.setPrototypeOf(r, null),
];
function meddle() {
  try { meddlings[meddled++ % meddlings.length]() } catch {}
  return meddled;
}
