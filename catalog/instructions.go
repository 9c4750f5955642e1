package catalog

const languageInstructions = `Run a JavaScript script that calls tools. Chain, loop and filter in the script, and return only what you need to read.

The script is the body of a strict async function: use await, and return the result. Modern JavaScript and its standard library work, and TypeScript types are ignored. There is no import, require, fetch, process or eval: only tools reach the outside.
- await tools.namespace.name(input) calls a tool with one argument of plain data. Use Promise.all for independent calls.
- A failed call throws an Error with .kind and .message. Calls already made are not undone. @writes marks a tool that changes something.
- When a reply's type is unknown, look at a sample first. Text stays a string: JSON.parse it yourself. Integers beyond 2^53 are BigInts.
- search("words") or search({query, namespace, limit, offset}) gives {items: [{path, description, signature}], remaining, next}; search(next) is the next page. describe(path) gives one tool in full.
- console.log(v) and text(v) add to the output, image(v) shows a data URL or an image block, and exit() ends the script.
- Variables do not outlive the script. store(key, value) and load(key) keep small data for later scripts.
- Long output is clipped; lastOutput() in the next script gives all of it.
- A first line // @options: {"max_output_tokens": 2000, "timeout_ms": 10000} lowers the limits.
`

func instructions(options ListingOptions) string {
	if options.Timers {
		return languageInstructions + "- setTimeout works, as in await new Promise((r) => setTimeout(r, ms)).\n"
	}
	return languageInstructions + "- There are no timers.\n"
}
