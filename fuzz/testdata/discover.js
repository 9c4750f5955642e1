// Lists every function that can be reached from the specimens, which are [source, value] pairs.
const sources = new Map(), found = [];
const visit = (value, source, holder, name) => {
  if (Object(value) !== value || sources.has(value)) return;
  sources.set(value, source);
  if (typeof value !== "function") return;
  const receivers = specimens.filter(([, specimen]) => Object.prototype.isPrototypeOf.call(holder, Object(specimen)));
  found.push({source, name, receivers: receivers.length ? receivers.map(([text]) => text) : [sources.get(holder)]});
};
const explore = () => {
  for (const [object, source] of sources) {
    for (const key of [...Object.getOwnPropertyNames(object), ...Object.getOwnPropertySymbols(object)]) {
      const {value, get, set} = Object.getOwnPropertyDescriptor(object, key);
      const name = typeof key === "string" && /^[a-z]\w*$/i.test(key) ? key : undefined;
      const text = typeof key === "string" ? JSON.stringify(key) : key.description;
      visit(value, name ? `${source}.${name}` : `${source}[${text}]`, object, name);
      // The getter of a global builds it on first use.
      if (get && object === Object.getPrototypeOf(globalThis)) {
        visit(object[key], name, object, name);
        continue;
      }
      visit(get, `Object.getOwnPropertyDescriptor(${source}, ${text}).get`, object);
      visit(set, `Object.getOwnPropertyDescriptor(${source}, ${text}).set`, object);
    }
    visit(Object.getPrototypeOf(object), `Object.getPrototypeOf(${source})`, object);
  }
};
visit(globalThis, "globalThis");
explore();
for (const [source, specimen] of specimens) visit(Object.getPrototypeOf(specimen), `Object.getPrototypeOf(${source})`, globalThis);
explore();
return found;
