// Package cldr holds the locale data of Unicode's CLDR, packed, and unpacks
// each piece when it is first read. It is not API.
//
// Locales that share a language and a script form a group, and the data is
// divided into topics. data.bin is a run of deflated blocks: one for each topic,
// which lists its keys in order, and one for each group and topic, which has a
// line for each of those keys. A line holds the record of the group's first
// locale, and then each other record as 0x1E, the marks of the locales that have
// it, 0x1F and the record. A group's block is packed with the topic's model, which
// is its English text, as the preset dictionary. A line of index.txt names a group, its blocks and its locales.
package cldr

import (
	"compress/flate"
	_ "embed"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:generate node generate/main.js

//go:embed index.txt
var indexText string

//go:embed data.bin
var packed string

// block is a stretch of data.bin.
type block struct {
	packed string
	model  *block // or nil
	once   sync.Once
	lines  []string
}

func (b *block) unpack() []byte {
	var dictionary []byte
	if b.model != nil {
		dictionary = b.model.unpack()
	}
	text, err := io.ReadAll(flate.NewReaderDict(strings.NewReader(b.packed), dictionary))
	if err != nil {
		panic("cldr: data.bin does not match index.txt: " + err.Error())
	}
	return text
}

func (b *block) read() []string {
	b.once.Do(func() { b.lines = strings.Split(string(b.unpack()), "\n") })
	return b.lines
}

// blocks maps a topic to its block.
type blocks map[string]*block

type group struct {
	name   string
	blocks func() blocks
}

// Locale is one locale's data. It is safe for concurrent use.
type Locale struct {
	group *group
	mark  rune // stands for the locale in its group's lines
}

type index struct {
	keys    blocks
	locales map[string]Locale
}

var readIndex = sync.OnceValue(func() index {
	all := index{locales: make(map[string]Locale, 512)}
	var models blocks
	for line := range strings.Lines(indexText) {
		columns := Record(strings.TrimSpace(line))
		g := &group{columns.At(0), sync.OnceValue(func() blocks { return readBlocks(columns.At(1), models) })}
		switch g.name {
		case "keys":
			all.keys = readBlocks(columns.At(1), nil)
		case "models":
			models = readBlocks(columns.At(1), nil)
		}
		for i, tags := range strings.Fields(columns.At(2)) {
			for tag := range strings.SplitSeq(tags, ",") {
				all.locales[tag] = Locale{g, ' ' + rune(i)}
			}
		}
	}
	return all
})

// readBlocks reads entries such as "zone:120:480", which give a topic's place in data.bin.
func readBlocks(entries string, models blocks) blocks {
	all := make(blocks)
	for entry := range strings.FieldsSeq(entries) {
		fields := strings.Split(entry, ":")
		start, _ := strconv.Atoi(fields[1])
		end, _ := strconv.Atoi(fields[2])
		all[fields[0]] = &block{packed: packed[start:end], model: models[fields[0]]}
	}
	return all
}

// Find returns the locale with exactly this canonical tag. It may be one that was left out: see HasData.
func Find(tag string) (Locale, bool) {
	locale, ok := readIndex().locales[tag]
	return locale, ok
}

// Shared returns the data that belongs to no locale.
func Shared() Locale { return readIndex().locales["shared"] }

// Tags lists the tags of the locales that have data, in order.
func Tags() []string {
	var tags []string
	for tag, locale := range readIndex().locales {
		if locale.HasData() {
			tags = append(tags, tag)
		}
	}
	slices.Sort(tags)
	return tags
}

// HasData is false for a locale that CLDR has and this package leaves out.
func (l Locale) HasData() bool { return strings.Contains(l.group.name, "-") }

// Group names the locale's language and script, as in "zh-Hant".
func (l Locale) Group() string { return l.group.name }

// Keys lists a topic's keys, in order. Do not change the result.
func Keys(topic string) []string { return readIndex().keys[topic].read() }

// Get returns the record of a key, which is empty if the locale has none.
func (l Locale) Get(topic, key string) Record {
	block := l.group.blocks()[topic]
	if block == nil {
		return ""
	}
	i, found := slices.BinarySearch(Keys(topic), key)
	if !found {
		return ""
	}
	usual, others, _ := strings.Cut(block.read()[i], "\x1e")
	for others != "" && l.mark != ' ' {
		var other string
		other, others, _ = strings.Cut(others, "\x1e")
		if marks, record, _ := strings.Cut(other, "\x1f"); strings.ContainsRune(marks, l.mark) {
			return Record(record)
		}
	}
	return Record(usual)
}

// Record is a row of fields, with tabs between them.
type Record string

// At returns a field, or "" past the last.
func (r Record) At(i int) string { return Field(string(r), "\t", i) }

// Fields returns all the fields.
func (r Record) Fields() []string {
	if r == "" {
		return nil
	}
	return strings.Split(string(r), "\t")
}

// Field returns the i-th piece of text between separators, or "" past the last.
func Field(text, separator string, i int) string {
	for ; i > 0 && text != ""; i-- {
		_, text, _ = strings.Cut(text, separator)
	}
	field, _, _ := strings.Cut(text, separator)
	return field
}
