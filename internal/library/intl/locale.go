package intl

import (
	"slices"
	"strings"
	"sync"

	"github.com/codemode/codemode/internal/library/intl/cldr"
)

// Locale is a supported locale, with the keywords of the tag that chose it.
type Locale struct {
	*localeData
	keywords map[string]string // never changed
}

// localeData is what all formats of one locale share. Each part is read on first use.
type localeData struct {
	cldr.Locale
	tag, language     string
	numbers           cache[string, *numberSymbols] // by numbering system
	calendars         cache[string, *calendarData]
	plurals           cache[string, *pluralRules] // by type
	collations        cache[string, *collation]
	system            func() numberingSystem // the usual one
	region            func() string          // the likeliest one, if the tag names none
	usualNumberFormat func() *NumberFormat
	localCurrency     func() cldr.Record
	dateDefaults      func() cldr.Record // the usual calendar, hour cycle, and cycle of twelve hours
}

// cache remembers a value for each key, for all runs. Its keys must come from the
// data and not from a script, which bounds it.
type cache[K comparable, V any] struct{ values sync.Map }

func (c *cache[K, V]) get(key K, build func() V) V {
	value, ok := c.values.Load(key)
	if !ok {
		value, _ = c.values.LoadOrStore(key, build())
	}
	return value.(V)
}

var locales cache[string, *localeData]

// DefaultLocale is the locale of a script that names none.
func DefaultLocale() Locale { return defaultLocale() }

var defaultLocale = sync.OnceValue(func() Locale {
	locale, _ := CommonLocale("en-US")
	return locale
})

// CommonLocale is the fast path of FindLocale, for a tag that is spelled as the data spells it.
func CommonLocale(tag string) (Locale, bool) {
	if data, ok := locales.values.Load(tag); ok {
		return Locale{localeData: data.(*localeData)}, true
	}
	data, ok := cldr.Find(tag)
	if !ok || !data.HasData() {
		return Locale{}, false
	}
	tag = strings.Clone(tag)
	return Locale{localeData: locales.get(tag, func() *localeData { return newLocaleData(tag, data) })}, true
}

func newLocaleData(tag string, data cldr.Locale) *localeData {
	l := &localeData{Locale: data, tag: tag, language: cldr.Field(tag, "-", 0)}
	l.system = sync.OnceValue(l.usualSystem)
	l.region = sync.OnceValue(func() string {
		parsed, _ := parseTag(tag)
		return parsed.Maximize().Region
	})
	l.usualNumberFormat = sync.OnceValue(func() *NumberFormat {
		f, _ := readNumberFormat(Locale{localeData: l}, nil)
		return f
	})
	l.localCurrency = sync.OnceValue(func() cldr.Record { return l.Get("currency", "local") })
	l.dateDefaults = sync.OnceValue(func() cldr.Record { return l.Get("gregorian", "default") })
	return l
}

// FindLocale returns the locale that a tag selects. As in JavaScript, a region
// with no data of its own gets that of its language.
func FindLocale(t Tag) (Locale, error) {
	// Scripts often pass "default": it names no language, so JavaScript falls back.
	if t.Language == "default" || t.Language == "und" {
		return DefaultLocale(), nil
	}
	if locale, ok := t.lookUp(); ok {
		return locale, nil
	}
	return Locale{}, rangeError("Locale %.40q is not supported. These languages are, with any region: %s", t, languages())
}

// Supported reports whether there is data for the tag's language.
func (t Tag) Supported() bool {
	_, ok := t.lookUp()
	return ok
}

func (t Tag) lookUp() (Locale, bool) {
	for name := t.BaseName(); name != ""; name = name[:max(strings.LastIndexByte(name, '-'), 0)] {
		if _, known := cldr.Find(name); known {
			locale, ok := CommonLocale(name)
			locale.keywords = t.keywords
			return locale, ok
		}
	}
	return Locale{}, false
}

var languages = sync.OnceValue(func() string {
	return strings.Join(slices.DeleteFunc(cldr.Tags(), func(tag string) bool { return strings.Contains(tag, "-") }), " ")
})

// resolvedLocale is the locale of a format: the keywords that had an effect show in its name.
type resolvedLocale struct {
	Locale
	used string // such as "-u-ca-gregory"
}

// choose returns an option's value, or else the tag's keyword for it, or "". Call
// it in the order of the keys.
func (l *resolvedLocale) choose(r *reader, key, option string, allowed []string) string {
	keyword := l.keywords[key]
	if keyword == "" || option != "" && option != keyword {
		return option
	}
	if l.used == "" {
		l.used = "-u"
	}
	l.used += strings.TrimSuffix("-"+key+"-"+keyword, "-true")
	return r.oneOf("-u-"+key, keyword, allowed)
}

func (l *resolvedLocale) setting() Setting { return Setting{"locale", l.tag + l.used} }

// The classes that know fewer locales than the others.
const (
	forCollator = iota
	forPluralRules
)

// shortTag is the locale's tag as such a class reports it.
func (l *localeData) shortTag(class int) string {
	subtags := strings.Split(l.tag, "-")
	return strings.Join(subtags[:min(len(subtags), int(l.Get("number", "subtags").At(class)[0]-'0'))], "-")
}
