package builtins

import (
	"github.com/codemode/codemode/internal/library/intl"
	"github.com/codemode/codemode/interp/value"
)

func defineIntlList() {
	defineIntlClass(intlClass[*intl.ListFormat]{name: "ListFormat", steps: 40, build: intlBuilder(intl.NewListFormat),
		methods: []intlMethod[*intl.ListFormat]{
			{"format", 1, scales(20), listFormat},
			{"formatToParts", 1, scales(20), listFormatToParts},
		}})
}

func listFormat(r *value.Run, format *intl.ListFormat, args value.Args) value.Value {
	items := listItems(r, args.At(0))
	text := r.NewBuilder()
	joinList(r, format, items, text.Text, text.Append)
	return text.String().Value()
}

func listFormatToParts(r *value.Run, format *intl.ListFormat, args value.Args) value.Value {
	items := listItems(r, args.At(0))
	parts := r.NewArray(2 * len(items))
	r.Hold(parts.Value())
	add := func(partType string, s value.String) {
		part := r.NewShaped(plainParts, 2)
		part.Slots()[0], part.Slots()[1] = r.NewString(partType).Value(), s.Value()
		r.Append(parts, part.Value())
	}
	joinList(r, format, items, func(text string) {
		if text != "" {
			add("literal", r.NewString(text))
		}
	}, func(item value.String) { add("element", item) })
	return parts.Value()
}

// listItems returns the strings of an iterable, which stay held.
func listItems(r *value.Run, iterable value.Value) []value.Value {
	items := r.NewArray(0)
	r.Hold(items.Value())
	if iterable.IsUndefined() {
		return nil
	}
	r.Iterate(iterable, func(item value.Value) {
		if !item.IsString() {
			r.Throw(r.Errorf(value.TypeErrorPrototype, "Iterable yielded %s which is not a string", r.Describe(item)).
				Hint("Convert the items first, as in list.map(String).").Value())
		}
		r.Step(10)
		r.Append(items, item)
	})
	return items.Elements
}

func joinList(r *value.Run, format *intl.ListFormat, items []value.Value, text func(string), item func(value.String)) {
	format.Join(len(items), func(i int) string { return intlWord(r, items[i]) }, text, func(i int) { item(items[i].Str()) })
}
