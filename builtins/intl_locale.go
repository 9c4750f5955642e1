package builtins

import (
	"github.com/codemode/codemode/internal/library/intl"
	"github.com/codemode/codemode/interp/value"
)

var localePrototype *value.Object

func defineIntlLocale() {
	localePrototype = value.NewSharedPrototype(value.ObjectPrototype)
	constructor := newClass(class{name: "Locale", length: 1, cost: fixed(3 * tagSteps), construct: localeConstruct, prototype: localePrototype})
	defineOnIntl(
		constant("Locale", constructor.Value()),
		method("getCanonicalLocales", 1, scales(5), intlGetCanonicalLocales),
		method("supportedValuesOf", 1, fixed(8000), intlSupportedValuesOf),
	)
	define("Intl.Locale.prototype", localePrototype,
		method("toString", 0, fixed(tagSteps), localeText(intl.Tag.String)),
		method("maximize", 0, fixed(2*tagSteps), localeVariant(intl.Tag.Maximize)),
		method("minimize", 0, fixed(8*tagSteps), localeVariant(intl.Tag.Minimize)),
		method("getWeekInfo", 0, fixed(2*tagSteps), localeGetWeekInfo),
		method("getTextInfo", 0, fixed(2*tagSteps), localeGetTextInfo),
		getter("baseName", fixed(10), localeText(intl.Tag.BaseName)),
		getter("language", fixed(2), localeText(func(t intl.Tag) string { return t.Language })),
		getter("script", fixed(2), localeText(func(t intl.Tag) string { return t.Script })),
		getter("region", fixed(2), localeText(func(t intl.Tag) string { return t.Region })),
		getter("calendar", fixed(4), localeKeyword("ca")),
		getter("caseFirst", fixed(4), localeKeyword("kf")),
		getter("collation", fixed(4), localeKeyword("co")),
		getter("firstDayOfWeek", fixed(4), localeKeyword("fw")),
		getter("hourCycle", fixed(4), localeKeyword("hc")),
		getter("numberingSystem", fixed(4), localeKeyword("nu")),
		getter("numeric", fixed(4), func(r *value.Run, this value.Value, _ value.Args) value.Value {
			return value.Bool(thisTag(r, this).Keyword("kn") == "true")
		}),
		toStringTag("Intl.Locale"),
	)
	defineIntlClass(intlClass[*intl.DisplayNames]{name: "DisplayNames", steps: 30, build: intlBuilder(intl.NewDisplayNames),
		methods: []intlMethod[*intl.DisplayNames]{{"of", 1, fixed(3 * tagSteps), displayNameOf}}})
}

// tagSteps pays for reading or writing a language tag.
const tagSteps = 80

type localeObject struct{ tag intl.Tag }

func (*localeObject) Trace(w *value.Walker) { w.Bytes(intlServiceSize) }

func newLocale(r *value.Run, prototype *value.Object, tag intl.Tag) *value.Object {
	r.Alloc(intlServiceSize)
	o, _ := value.NewOpaque(r, r.InstanceShape(prototype), localeObject{tag})
	return o
}

func thisTag(r *value.Run, this value.Value) intl.Tag {
	return receiver[*localeObject](r, this, "Intl.Locale").tag
}

func localeConstruct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	tag, err := toTag(r, args.At(0)).With(optionsForIntl(r, args.At(1)))
	checkIntl(r, err)
	return newLocale(r, r.ProtoFor(newTarget, localePrototype), tag)
}

func localeText(read func(intl.Tag) string) value.Native {
	return func(r *value.Run, this value.Value, _ value.Args) value.Value {
		return textOrUndefined(r, read(thisTag(r, this)))
	}
}

func textOrUndefined(r *value.Run, text string) value.Value {
	if text == "" {
		return value.Undefined
	}
	return r.NewString(text).Value()
}

func localeKeyword(key string) value.Native {
	return localeText(func(t intl.Tag) string { return t.Keyword(key) })
}

func localeVariant(change func(intl.Tag) intl.Tag) value.Native {
	return func(r *value.Run, this value.Value, _ value.Args) value.Value {
		return newLocale(r, localePrototype, change(thisTag(r, this))).Value()
	}
}

func localeGetWeekInfo(r *value.Run, this value.Value, _ value.Args) value.Value {
	first, weekend := thisTag(r, this).Week()
	info, days := r.NewObject(), r.NewArray(len(weekend))
	for _, day := range weekend {
		r.Append(days, value.Int(day))
	}
	r.CreateData(info, r.NewKey("firstDay"), value.Int(first))
	r.CreateData(info, r.NewKey("weekend"), days.Value())
	return info.Value()
}

func localeGetTextInfo(r *value.Run, this value.Value, _ value.Args) value.Value {
	return settingsObject(r, []intl.Setting{{Name: "direction", Value: thisTag(r, this).Direction()}})
}

func toTag(r *value.Run, v value.Value) intl.Tag {
	if locale, ok := value.DataOf[*localeObject](v); ok {
		return locale.tag
	}
	if !v.IsString() && !v.IsObject() {
		r.ThrowTypeError("Language ID should be string or object.")
	}
	text := intlWord(r, v)
	r.Step(tagSteps + 4*len(text))
	tag, err := intl.ParseTag(text)
	checkIntl(r, err)
	return tag
}

// eachTag visits the tags of a `locales` argument: none, one or a list.
func eachTag(r *value.Run, locales value.Value, visit func(intl.Tag)) {
	_, isLocale := value.DataOf[*localeObject](locales)
	switch {
	case locales.IsUndefined():
	case locales.IsString() || isLocale:
		visit(toTag(r, locales))
	default:
		list := r.ToObject(locales)
		for i := range r.LengthOf(list) {
			r.Step(4)
			if tag, present := r.FindIndex(list, i); present {
				visit(toTag(r, tag))
			}
		}
	}
}

// chooseLocale returns the first locale asked for, or throws: JavaScript would
// use it, so falling back to a later one would give a different answer.
func chooseLocale(r *value.Run, locales value.Value) intl.Locale {
	if locales.IsString() {
		if locale, ok := intl.CommonLocale(intlWord(r, locales)); ok {
			return locale
		}
	}
	locale, isChosen := intl.DefaultLocale(), false
	eachTag(r, locales, func(tag intl.Tag) {
		if !isChosen {
			var err error
			locale, err = intl.FindLocale(tag)
			checkIntl(r, err)
			isChosen = true
		}
	})
	return locale
}

func intlSupportedLocalesOf(r *value.Run, _ value.Value, args value.Args) value.Value {
	return canonicalTags(r, args.At(0), intl.Tag.Supported)
}

func intlGetCanonicalLocales(r *value.Run, _ value.Value, args value.Args) value.Value {
	return canonicalTags(r, args.At(0), func(intl.Tag) bool { return true })
}

// canonicalTags lists each of the wanted tags once.
func canonicalTags(r *value.Run, locales value.Value, isWanted func(intl.Tag) bool) value.Value {
	seen := r.NewObjectWithProto(nil)
	list := r.NewArray(0)
	r.Hold(seen.Value())
	r.Hold(list.Value())
	eachTag(r, locales, func(tag intl.Tag) {
		r.Step(tagSteps)
		if key := r.NewKey(tag.String()); isWanted(tag) && r.Get(seen, key).IsUndefined() {
			r.CreateData(seen, key, value.Bool(true))
			r.Append(list, key.Raw())
		}
	})
	return list.Value()
}

func intlSupportedValuesOf(r *value.Run, _ value.Value, args value.Args) value.Value {
	values, err := intl.SupportedValues(intlWord(r, args.At(0)))
	checkIntl(r, err)
	return intlStrings(r, values)
}

func displayNameOf(r *value.Run, names *intl.DisplayNames, args value.Args) value.Value {
	name, err := names.Of(intlWord(r, args.At(0)))
	checkIntl(r, err)
	return textOrUndefined(r, name)
}
