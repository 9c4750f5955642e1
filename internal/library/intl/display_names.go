package intl

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/codemode/codemode/internal/library/datetime"
	"github.com/codemode/codemode/internal/library/intl/cldr"
)

// DisplayNames is an Intl.DisplayNames. It does not change once built.
type DisplayNames struct {
	locale                                     Locale
	style, nameType, fallback, languageDisplay string
}

var displayStyles = []string{"long", "short", "narrow"}

// NewDisplayNames builds the names of one type from options.
func NewDisplayNames(locale Locale, options Options) (*DisplayNames, error) {
	r := &reader{options: options}
	d := &DisplayNames{locale: locale}
	r.localeMatcher()
	d.style = r.choiceOr("style", displayStyles...)
	d.nameType = r.choice("type", "language", "region", "script", "currency", "dateTimeField")
	if d.nameType == "" {
		r.failType(`Intl.DisplayNames needs a type, as in { type: "region" }`)
	}
	d.fallback = r.choiceOr("fallback", "code", "none")
	d.languageDisplay = r.choiceOr("languageDisplay", "dialect", "standard")
	return d, r.err
}

// Of returns the name for a code. It is "" if there is none and the options ask for no fallback.
func (d *DisplayNames) Of(code string) (string, error) {
	var r reader
	var name string
	switch d.nameType {
	case "language":
		tag, err := ParseTag(code)
		if err != nil {
			return "", err
		}
		if tag.String() != joinSubtags(tag.Language, tag.Script, tag.Region) {
			r.fail("Only a language with a script and a region can be named, not %.40q", code)
		}
		code, name = tag.String(), d.languageName(tag)
	case "currency":
		code = r.code("currency", code)
		name = d.locale.Get("currencyName", code).At(0)
	case "dateTimeField":
		name = d.name(d.nameType, code)
		if name == "" {
			r.fail(`Invalid date or time field: %.40q; use a name such as "year" or "weekOfYear"`, code)
		}
	default:
		code = r.code(d.nameType, code)
		name = d.name(d.nameType, cmp.Or(string(cldr.Shared().Get("alias", code)), code))
	}
	if strings.Contains(name, leftOut) {
		r.fail(`The %s %q has no name in the data for %q, which leaves out rare ones; use the locale "en"`, d.nameType, code, d.locale.tag)
	}
	if name == "" && d.fallback == "code" {
		name = code
	}
	return name, r.err
}

func (d *DisplayNames) name(nameType, code string) string {
	record := d.locale.Get("names", nameType+"/"+code)
	return cmp.Or(record.At(slices.Index(displayStyles, d.style)), record.At(0))
}

var toBrackets = sync.OnceValue(func() *strings.Replacer { return strings.NewReplacer("(", "[", ")", "]", "（", "［", "）", "］") })

// languageName gives a name such as "British English" or "German (Italy)".
func (d *DisplayNames) languageName(t Tag) string {
	name := d.name("language", t.Language)
	if dialect := d.name("language", t.BaseName()); dialect != "" && d.languageDisplay == "dialect" {
		return dialect
	}
	script, region := d.name("script", t.Script), d.name("region", t.Region)
	if d.fallback == "code" {
		name, script, region = cmp.Or(name, t.Language), cmp.Or(script, t.Script), cmp.Or(region, t.Region)
	}
	if name == "" || t.Script != "" && script == "" || t.Region != "" && region == "" {
		return ""
	}
	patterns, details := d.locale.Get("names", "pattern"), script+region
	if details == "" {
		return name
	}
	if script != "" && region != "" {
		details = fill(patterns.At(1), script, region)
	}
	return fill(patterns.At(0), name, toBrackets().Replace(details))
}

// Resolved returns the entries of resolvedOptions.
func (d *DisplayNames) Resolved() []Setting {
	s := []Setting{{"locale", d.locale.tag}, {"style", d.style}, {"type", d.nameType}, {"fallback", d.fallback}}
	if d.nameType == "language" {
		s = append(s, Setting{"languageDisplay", d.languageDisplay})
	}
	return s
}

// SupportedValues lists the values that an option can take, for Intl.supportedValuesOf. Do not change the result.
func SupportedValues(key string) ([]string, error) {
	var r reader
	switch r.oneOf("key", key, []string{"calendar", "collation", "currency", "numberingSystem", "timeZone", "unit"}) {
	case "calendar":
		return calendars, nil
	case "collation":
		return collations, nil
	case "currency":
		return slices.DeleteFunc(slices.Clone(cldr.Keys("currencyName")), func(key string) bool { return len(key) != 3 }), nil
	case "numberingSystem":
		return numberingSystems(), nil
	case "timeZone":
		return datetime.ZoneIDs(), nil
	case "unit":
		return units(), nil
	}
	return nil, r.err
}
