package catalog

import (
	"fmt"
	"strings"

	"github.com/codemode/codemode/boundary"
)

const introduction = "Run a JavaScript script that calls tools. Chain, loop and filter in it, and return only what you need to read.\n"

// languageInstructions are paid for in every request, and take room from the tools. What a
// diagnostic can teach when it is needed does not belong here.
const languageInstructions = `The script is the body of a strict async function; TypeScript types are ignored. The standard library works, with Intl, URL, Buffer and crypto.subtle. There is no import, require, fetch or eval.
- await tools.ns.name({…}) gives the reply's data; tools.ns.name.raw({…}) gives {data} with its status, headers or content blocks. Use Promise.all for independent calls.
- return search("words") shows tools with their signatures, and describe("tools.ns.name") one in full.
- When a reply's type is unknown, look at a sample first. JSON.parse text yourself. Integers beyond 2^53 are BigInts.
- A failed call throws an Error with .kind and .message. After the kind OutcomeUnknown a write may have happened: check, do not repeat it.
- Calls are never undone. After a script fails, lastCalls() in the next gives its calls and replies.
- console.log(v) and image(v) add to the output; exit() ends the script. lastOutput() gives all of an output that was clipped.
- Variables do not outlive a script; store(key, value) and load(key) keep data.
`

func instructions(options ListingOptions) string {
	var text strings.Builder
	text.WriteString(languageInstructions)
	if options.Input {
		text.WriteString("- The global input holds the script's input.\n")
	}
	if options.Timers {
		text.WriteString("- setTimeout works.\n")
	} else {
		text.WriteString("- There are no timers.\n")
	}
	text.WriteString("- Limits: " + describeLimits(options.Limits) + ". ")
	text.WriteString(`A first line // @options: {"max_output_tokens": 2000, "timeout_ms": 9000} lowers them.` + "\n")
	return text.String()
}

func describeLimits(set boundary.Limits) string {
	limits := set.Or(boundary.DefaultLimits())
	text := fmt.Sprintf("%g s", limits.Timeout.Seconds())
	if limits.CallTimeout > 0 {
		text += fmt.Sprintf(" (%g s for a call)", limits.CallTimeout.Seconds())
	}
	text += fmt.Sprintf(", %d tool calls (%d run at once", max(limits.Calls, 0), limits.Concurrency)
	if set.Calls == 0 {
		text += "; cheap local ones are not counted"
	}
	text += fmt.Sprintf("), %s steps, %.4g MiB of memory, %d bytes of output", inMillions(limits.Steps), float64(limits.Memory)/(1<<20), limits.Output)
	if limits.Cost > 0 {
		text += ", a quota on what tools cost" // its size may differ in each run, which would defeat a prompt cache
	}
	return text
}

func inMillions(n int64) string {
	const million = 1_000_000
	if n%million == 0 {
		return fmt.Sprint(n/million, " million")
	}
	return fmt.Sprint(n)
}
