// Lists each function and getter of the standard library as [owner, name, isGetter].
const owners = new Map();
const add = (name, owner) => owners.has(owner) || owners.set(owner, name);
const library = Object.getPrototypeOf(globalThis);
add("globalThis", library);
for (const [scope, prefix] of [[library, ""], [Intl, "Intl."]]) {
  for (const name of Object.getOwnPropertyNames(scope)) {
    const member = scope[name];
    if (Object(member) !== member) continue;
    add(prefix + name, member);
    if (member.prototype) add(`${prefix}${name}.prototype`, member.prototype);
  }
}
const typedArray = Object.getPrototypeOf(Uint8Array);
add("TypedArray", typedArray);
add("TypedArray.prototype", typedArray.prototype);
add("Generator.prototype", Object.getPrototypeOf(function* () {}).prototype);
add("AsyncGenerator.prototype", Object.getPrototypeOf(async function* () {}).prototype);

return [...owners].flatMap(([owner, ownerName]) =>
  Object.entries(Object.getOwnPropertyDescriptors(owner))
    .filter(([name, { value, get }]) => !["constructor", "prototype", "arguments", "caller"].includes(name) && typeof (value ?? get) === "function")
    .filter(([name]) => owner !== library || typeof library[name] === "function")
    .map(([name, { get }]) => ({ owner: ownerName, name, getter: owner !== library && get !== undefined })),
);
