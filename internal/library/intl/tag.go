package intl

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/codemode/codemode/internal/library/intl/cldr"
)

// MaxTagLength is far above the length of any language tag in use.
const MaxTagLength = 100

// Tag is a well-formed language tag in canonical form, and an Intl.Locale.
type Tag struct {
	Language, Script, Region string
	variants                 string
	keywords                 map[string]string // of the -u- extension, such as "ca": "buddhist"
	extensions               string            // all the others
}

// ParseTag reads a language tag such as "zh-Hant-TW" or "th-u-nu-thai".
func ParseTag(text string) (Tag, error) {
	t, ok := parseTag(text)
	if !ok {
		return t, rangeError(`Invalid language tag: %.40q; write it like "en-US" or "pt-BR", with a hyphen`, text)
	}
	return t, nil
}

const (
	letters      = "abcdefghijklmnopqrstuvwxyz"
	digits       = "0123456789"
	alphanumeric = letters + digits
)

// subtags is what remains to be read of a tag.
type subtags []string

// take removes and returns the next subtag if it has such a length and such characters.
func (s *subtags) take(shortest, longest int, characters string) string {
	if len(*s) == 0 {
		return ""
	}
	next := (*s)[0]
	if len(next) < shortest || len(next) > longest || strings.Trim(next, characters) != "" {
		return ""
	}
	*s = (*s)[1:]
	return next
}

// takeAll takes subtags for as long as they have such a length.
func (s *subtags) takeAll(shortest, longest int) []string {
	all := *s
	for s.take(shortest, longest, alphanumeric) != "" {
	}
	return all[:len(all)-len(*s)]
}

func parseTag(text string) (t Tag, ok bool) {
	if len(text) > MaxTagLength {
		return t, false
	}
	rest := subtags(strings.Split(strings.Clone(strings.ToLower(text)), "-"))
	t.Language = rest.take(2, 8, letters)
	if script := rest.take(4, 4, letters); script != "" {
		t.Script = titleCase(script)
	}
	t.Region = strings.ToUpper(rest.take(2, 2, letters))
	if t.Region == "" {
		t.Region = rest.take(3, 3, digits)
	}
	t.variants = strings.Join(slices.Sorted(slices.Values(rest.takeAll(4, 8))), "-")
	for {
		singleton := rest.take(1, 1, alphanumeric)
		if singleton == "" {
			break
		}
		shortest := 2
		if singleton == "x" {
			shortest = 1
		}
		extension := rest.takeAll(shortest, 8)
		switch {
		case len(extension) == 0:
			return t, false
		case singleton == "u":
			t.readKeywords(extension)
		default:
			t.extensions += "-" + singleton + "-" + strings.Join(extension, "-")
		}
	}
	t.replaceOldCodes()
	return t, len(rest) == 0 && t.Language != "" && len(t.Language) != 4
}

func titleCase(word string) string { return strings.ToUpper(word[:1]) + strings.ToLower(word[1:]) }

func (t *Tag) readKeywords(rest subtags) {
	rest.takeAll(3, 8) // attributes, which mean nothing yet
	for len(rest) > 0 {
		key := rest.take(2, 2, alphanumeric)
		value := cmp.Or(strings.Join(rest.takeAll(3, 8), "-"), "true")
		if t.keywords[key] == "" {
			t.setKeyword(key, value)
		}
	}
}

func (t *Tag) setKeyword(key, value string) {
	if t.keywords == nil {
		t.keywords = make(map[string]string)
	}
	t.keywords[key] = value
}

// replaceOldCodes turns "iw" into "he", and "UK" into "GB".
func (t *Tag) replaceOldCodes() {
	t.Region = cmp.Or(string(cldr.Shared().Get("alias", t.Region)), t.Region)
	if alias := cldr.Shared().Get("alias", t.Language); alias != "" {
		current, _ := parseTag(string(alias))
		t.Language, t.Script, t.Region = current.Language, cmp.Or(t.Script, current.Script), cmp.Or(t.Region, current.Region)
	}
}

func joinSubtags(subtags ...string) string {
	return strings.Join(slices.DeleteFunc(subtags, func(s string) bool { return s == "" }), "-")
}

// BaseName is the tag without its extensions.
func (t Tag) BaseName() string { return joinSubtags(t.Language, t.Script, t.Region, t.variants) }

// Keyword returns a value of the -u- extension, or "".
func (t Tag) Keyword(key string) string { return t.keywords[key] }

func (t Tag) String() string { return t.BaseName() + keywordsText(t.keywords) + t.extensions }

func keywordsText(keywords map[string]string) string {
	if len(keywords) == 0 {
		return ""
	}
	text := "-u"
	for _, key := range slices.Sorted(maps.Keys(keywords)) {
		text += strings.TrimSuffix("-"+key+"-"+keywords[key], "-true")
	}
	return text
}

var keywordOptions = [...]struct{ name, key string }{
	{"calendar", "ca"}, {"collation", "co"}, {"firstDayOfWeek", "fw"}, {"hourCycle", "hc"}, {"caseFirst", "kf"}, {"numeric", "kn"}, {"numberingSystem", "nu"},
}

// With returns the tag as the options of Intl.Locale change it.
func (t Tag) With(options Options) (Tag, error) {
	r := &reader{options: options}
	t.keywords = maps.Clone(t.keywords)
	for i, subtag := range []*string{&t.Language, &t.Script, &t.Region} {
		name := [...]string{"language", "script", "region"}[i]
		if text, given := r.text(name); given {
			*subtag = r.code(name, text)
		}
	}
	for _, option := range keywordOptions {
		if option.key == "kn" {
			if value := r.flag(option.name); value != "" {
				t.setKeyword(option.key, value)
			}
		} else if text, given := r.text(option.name); given {
			t.setKeyword(option.key, text)
		}
	}
	if r.err != nil {
		return t, r.err
	}
	return ParseTag(t.String())
}

// code checks the form of a language, script, region or currency code, and returns it in its usual case.
func (r *reader) code(kind, text string) string {
	isWord, n := !strings.ContainsFunc(text, func(c rune) bool { return c > 'z' || !isLetter(byte(c)) }), len(text)
	text = strings.Clone(text)
	switch {
	case kind == "language" && isWord && n >= 2 && n <= 8 && n != 4:
		return strings.ToLower(text)
	case kind == "script" && isWord && n == 4:
		return titleCase(text)
	case kind == "region" && (isWord && n == 2 || strings.Trim(text, digits) == "" && n == 3), kind == "currency" && isWord && n == 3:
		return strings.ToUpper(text)
	}
	example := map[string]string{"language": "de", "script": "Latn", "region": "DE", "currency": "USD"}[kind]
	r.fail("Invalid %s code: %.40q; write it like %q", kind, text, example)
	return ""
}

// Maximize adds the likeliest script and region.
func (t Tag) Maximize() Tag {
	known, err := language.Raw.Parse(joinSubtags(t.Language, t.Script, t.Region))
	if err != nil {
		return t
	}
	base, _ := known.Base()
	script, _ := known.Script()
	region, confidence := known.Region()
	if confidence != language.No {
		t.Language, t.Script, t.Region = base.String(), script.String(), region.String()
	}
	return t
}

// Minimize removes what Maximize would add.
func (t Tag) Minimize() Tag {
	full := t.Maximize()
	for _, kept := range [...][2]string{{"", ""}, {"", full.Region}, {full.Script, ""}} {
		short := full
		short.Script, short.Region = kept[0], kept[1]
		if short.Maximize().BaseName() == full.BaseName() {
			return short
		}
	}
	return full
}

// Week returns the first day of the week and the days of the weekend, from 1 for Monday.
func (t Tag) Week() (first int, weekend []int) {
	week := cmp.Or(cldr.Shared().Get("week", t.Maximize().Region), cldr.Shared().Get("week", "001"))
	day := func(i int) int { return int(week.At(i)[0] - '0') }
	chosen := slices.Index([]string{"mon", "tue", "wed", "thu", "fri", "sat", "sun"}, t.keywords["fw"]) + 1
	return cmp.Or(chosen, day(0)), slices.Compact([]int{day(1), day(2)})
}

// Direction is "rtl" for a script that is written from right to left, and otherwise "ltr".
func (t Tag) Direction() string {
	if slices.Contains([]string{"Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa"}, t.Maximize().Script) {
		return "rtl"
	}
	return "ltr"
}
