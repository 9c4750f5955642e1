package builtins

import (
	"strings"
	"sync"
)

func init() {
	realm.Missing = func(name string) (string, bool) {
		hint, ok := missingByName()[name]
		return hint, ok
	}
}

// missing lists names that models reach for and the subset lacks, with what to write instead.
var missing = [...]struct{ names, hint string }{
	{"fetch XMLHttpRequest WebSocket Request axios",
		"A script has no network. Call one of the tools instead, as in `await tools.namespace.name(input)`; search(query) finds them."},
	{"require module exports define importScripts",
		"There are no modules. The standard library is global, with Buffer, URL and crypto.subtle. Everything else is in `tools`; search(query) finds a tool."},
	{"process Deno Bun fs path os child_process __dirname __filename",
		"A script has no files, environment or processes of its own. Use `tools`; search(query) finds one. To stop, return or call exit()."},
	{"window document navigator location", "There is no browser. The global object is globalThis, and the outside world is `tools`."},
	{"self", "In a method, write this. The global object is globalThis, and its members need no prefix, as in crypto.subtle."},
	{"localStorage sessionStorage", "Use store(key, value) and load(key) to keep data between scripts."},
	{"setTimeout setInterval clearTimeout clearInterval",
		"The host has not granted timers, so a script cannot wait. If a tool asks for a delay, return what you have and go on in a later script."},
	{"sleep", "Where the host grants timers, write `await new Promise((done) => setTimeout(done, ms))`."},
	{"requestAnimationFrame requestIdleCallback", "Use setImmediate(fn)."},
	{"Number.prototype.ref Number.prototype.unref", "A timer is a number here. Leave out unref(), and call clearTimeout(timer) when it is no longer needed."},
	{"URL.createObjectURL URL.revokeObjectURL", "There is nothing to download from. Return the Blob or its text, or pass it to a tool."},
	{"URLPattern", "Match new URL(text).pathname with a regular expression."},
	{"print alert echo", "Use console.log(…), or return the value."},
	{"True False None len range str int float dict list enumerate sorted",
		"This is JavaScript, not Python: write true, false, null, x.length, String(x), Number(x) and for (const x of xs)."},
	{"ls cd pwd cat git grep curl npm whoami", "The script must be JavaScript, not a shell command. Reach files and commands through `tools`; search(query) finds them."},
	{"eval", "Code cannot be made from strings. Write it in the script, and use JSON.parse for data."},
	{"Proxy", "Proxy is not supported. Use a Map, or an object with getters and setters."},
	{"FinalizationRegistry", "A script never learns that an object is gone. Clean up in try/finally."},
	{"Atomics SharedArrayBuffer Worker WebAssembly", "A script has one thread. Use plain variables, and Promise.all to run tool calls at once."},
	{"Temporal", "Temporal is not supported. Use Date, and Intl.DateTimeFormat for time zones."},
	{"Float16Array DataView.prototype.getFloat16 DataView.prototype.setFloat16", "Half-precision floats are not supported. Use Float32Array."},
	{"ArrayBuffer.prototype.resize ArrayBuffer.prototype.transfer ArrayBuffer.prototype.transferToFixedLength",
		"An ArrayBuffer keeps its size and its memory. Copy with slice(), or with set() into a larger Uint8Array."},
	{"ArrayBuffer.prototype.length ArrayBuffer.prototype.map ArrayBuffer.prototype.forEach ArrayBuffer.prototype.reduce ArrayBuffer.prototype.toHex ArrayBuffer.prototype.toBase64",
		"An ArrayBuffer is read through a view: wrap it in new Uint8Array(buffer) or Buffer.from(buffer)."},
	{"Uint8Array.prototype.equals Uint8Array.prototype.compare Uint8Array.prototype.copy Uint8Array.prototype.readUInt8 Uint8Array.prototype.readUInt16BE " +
		"Uint8Array.prototype.readUInt16LE Uint8Array.prototype.readUInt32BE Uint8Array.prototype.readUInt32LE Uint8Array.prototype.readInt32BE Uint8Array.prototype.readInt32LE",
		"This method belongs to Buffer: write Buffer.from(bytes) first."},
	{"Uint8Array.prototype.concat Buffer.prototype.concat", "Write Buffer.concat([first, second])."},
	{"ReadableStream WritableStream TransformStream TextDecoderStream TextEncoderStream FileReader Blob.prototype.stream File.prototype.stream",
		"There are no streams. Work on the whole text or bytes, as in `await blob.text()`, or write an async generator."},
	{"CompressionStream", "A script cannot compress. Pass the data as it is, or use a tool."},
	{"Response.prototype.body Response.prototype.formData", "Read the whole body, with `await response.text()`, json() or bytes()."},
	{"Response.error Response.redirect", "Write new Response(null, { status, headers })."},
	{"EventEmitter", "Use EventTarget, or an array of callbacks."},
	{"DisposableStack AsyncDisposableStack SuppressedError Symbol.dispose Symbol.asyncDispose", "Use try/finally to clean up."},
	{"Symbol.species", "Leave it out: the methods of a subclass already make instances of that subclass."},
	{"Symbol.match Symbol.matchAll Symbol.replace Symbol.search Symbol.split", "Pass a RegExp or a string to the String method, or call your own function directly."},
	{"Locale.prototype.getCalendars Locale.prototype.getCollations Locale.prototype.getHourCycles Locale.prototype.getNumberingSystems",
		"Ask a format for the locale's usual one, as in new Intl.DateTimeFormat(locale, { hour: \"numeric\" }).resolvedOptions()."},
	{"Locale.prototype.getTimeZones", `Zones are not listed by region. Intl.supportedValuesOf("timeZone") lists them all.`},
	{"JSON.rawJSON JSON.isRawJSON", "JSON.stringify writes the digits of a BigInt, so pass one for a large integer."},
	{"_ lodash moment dayjs", "There are no libraries. Use Object.groupBy, Set, toSorted, structuredClone, Date and the rest of the standard library."},
	{"JSON.dumps JSON.dump JSON.loads JSON.load", "Use JSON.stringify(value) and JSON.parse(text)."},
	{"Math.sum Math.mean Math.avg Math.average Array.prototype.sum", "Add with xs.reduce((sum, x) => sum + x, 0)."},
	{"Array.prototype.max Array.prototype.min", "Use Math.max(...xs) or Math.min(...xs)."},
	{"Array.prototype.groupBy Array.prototype.group", "Use Object.groupBy(items, (item) => key), or Map.groupBy."},
	{"Array.prototype.first Array.prototype.last", "Use xs[0] or xs.at(-1)."},
	{"Array.prototype.unique Array.prototype.uniq Array.prototype.distinct", "Use [...new Set(xs)]."},
	{"Array.prototype.sortBy Array.prototype.orderBy", "Use xs.toSorted((a, b) => a.key - b.key), with localeCompare for text."},
	{"Array.prototype.remove Array.prototype.insert", "Use splice(index, count, ...items), or filter."},
	{"String.prototype.join", "The array comes first: items.join(separator). This value is already a string."},
	{"String.prototype.format", "Use a template: `${name}: ${count}`."},
	{"String.prototype.splitlines", "Use text.split(/\\r?\\n/)."},
	{"String.prototype.capitalize String.prototype.title", "Use text.charAt(0).toUpperCase() + text.slice(1)."},
	{"Object.prototype.get Object.prototype.set Object.prototype.has", "A plain object is not a Map: use x[key], x[key] = value and Object.hasOwn(x, key)."},
	{"Object.prototype.json", "A tool's reply is already data, not a Response: use it as it is, or JSON.parse a property that holds text."},
	{"Date.prototype.format Date.prototype.strftime Date.prototype.isoformat", "Use toISOString(), or toLocaleString(locale, options)."},
	{"Date.prototype.add Date.prototype.addDays Date.prototype.subtract Date.prototype.diff", "Count in milliseconds: new Date(date.getTime() + days * 86400000)."},
	{"createHash crypto.createHash", `Write Buffer.from(await crypto.subtle.digest("SHA-256", Buffer.from(text))).toString("hex"). There is no MD5.`},
	{"createHmac crypto.createHmac", `Write const key = await crypto.subtle.importKey("raw", Buffer.from(secret), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]), ` +
		`then Buffer.from(await crypto.subtle.sign("HMAC", key, Buffer.from(text))).toString("hex").`},
	{"crypto.randomBytes crypto.randomInt", "Use crypto.getRandomValues(Buffer.alloc(size))."},
	{"crypto.timingSafeEqual", "Use crypto.subtle.verify for a signature, or a.equals(b) for two Buffers."},
	{"crypto.webcrypto", "The global crypto is the web's: use it directly."},
	{"pbkdf2Sync crypto.pbkdf2 crypto.pbkdf2Sync crypto.scrypt crypto.scryptSync", `Write const key = await crypto.subtle.importKey("raw", Buffer.from(password), "PBKDF2", false, ["deriveBits"]), ` +
		`then await crypto.subtle.deriveBits({ name: "PBKDF2", hash: "SHA-256", salt, iterations }, key, 256). There is no scrypt.`},
	{"crypto.createCipheriv crypto.createDecipheriv", `Use crypto.subtle.encrypt or decrypt({ name: "AES-GCM", iv }, key, bytes), with a key from importKey. There is no other cipher.`},
	{"SubtleCrypto.prototype.wrapKey SubtleCrypto.prototype.unwrapKey", "Use exportKey and encrypt, or decrypt and importKey."},
}

var missingByName = sync.OnceValue(func() map[string]string {
	byName := map[string]string{}
	for _, entry := range missing {
		for name := range strings.FieldsSeq(entry.names) {
			byName[name] = entry.hint
		}
	}
	return byName
})
