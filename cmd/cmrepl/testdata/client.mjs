// Drives the gateway with the official TypeScript client.
// Usage: node client.mjs SDK_DIR FILES_DIR (stdio COMMAND ARG... | http URL TOKEN)
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";

const [sdk, dir, kind, target, ...rest] = process.argv.slice(2);
const { Client } = await import(`${sdk}/dist/esm/client/index.js`);
const { StdioClientTransport } = await import(`${sdk}/dist/esm/client/stdio.js`);
const { StreamableHTTPClientTransport } = await import(`${sdk}/dist/esm/client/streamableHttp.js`);
const { ElicitRequestSchema } = await import(`${sdk}/dist/esm/types.js`);

const client = new Client({ name: "typescript", version: "1" }, { capabilities: { elicitation: {} } });
let answer;
client.setRequestHandler(ElicitRequestSchema, (request, { signal }) => answer(request.params.message, signal));
await client.connect(
  kind === "stdio"
    ? new StdioClientTransport({ command: target, args: rest, env: process.env })
    : new StreamableHTTPClientTransport(new URL(target), { requestInit: { headers: { Authorization: `Bearer ${rest[0]}` } } }),
);
const execute = (code, options) => client.callTool({ name: "execute", arguments: { code } }, undefined, options);
const text = async (code, options) => (await execute(code, options)).content[0].text;
const write = (name) => `tools.fs.write_file({path: "${dir}/${name}", content: "written"})`;

const { tools } = await client.listTools();
assert.deepEqual(tools.map((tool) => tool.name), ["execute"]);
assert.match(tools[0].description, /tools\.everything\./);

const picture = await execute(`
  const { content } = await tools.fs.read_text_file({ path: "${dir}/greeting.txt" });
  image((await everything.get_tiny_image()).content.find((block) => block.type === "image"));
  store("greeting", content);
  return everything.echo({ message: content });`);
assert.deepEqual(picture.content.map((block) => block.text ?? block.mimeType), ["Echo: hello", "image/png"]);
assert.equal(await text(`load("greeting")`), "hello");
assert.equal((await execute(`throw new Error("no")`)).isError, true);

answer = (question) => ({ action: question.includes("/yes") ? "accept" : "decline", content: {} });
assert.equal(await text(`(await Promise.allSettled([${write("yes")}, ${write("no")}])).map((r) => r.status).join()`), "fulfilled,rejected");
assert.equal(readFileSync(`${dir}/yes`, "utf8"), "written");
assert.ok(!existsSync(`${dir}/no`));

for (const code of [`await everything.trigger_long_running_operation({ duration: 600, steps: 1 })`, `everything.echo({ message: "" }); for (;;);`]) {
  const stop = new AbortController();
  const onprogress = ({ message }) => stop.abort(message);
  await assert.rejects(execute(code, { signal: stop.signal, onprogress }), /call 1, everything\.\S+: running/);
  assert.equal(await text("1 + 1"), "2");
}

// An approval that comes after the script was cancelled has no effect.
const stop = new AbortController();
const late = Promise.withResolvers();
answer = () => (stop.abort(), late.promise);
await assert.rejects(execute(`await ${write("late")}`, { signal: stop.signal }));
assert.equal(await text("2 + 2"), "4");
late.resolve({ action: "accept", content: {} });
assert.equal(await text("3 + 3"), "6");
assert.ok(!existsSync(`${dir}/late`));

await client.close();
