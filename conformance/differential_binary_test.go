package conformance

import (
	"strings"
	"testing"
)

func TestTypedArraysAgainstNode(t *testing.T) {
	compareWithNode(t, grammar{
		"type": strings.Fields(`Int8 Uint8 Int16 Uint16 Int32 Uint32 Float32 Float64`),
		"x":    strings.Fields(`0 -0 1 -1 2.5 3.5 127 128 255 256 -129 65537 2147483648 -4294967297 0.1 1e40 Infinity "7" null`),
		"n":    strings.Fields(`0 1 2 3 4 8 -1 -2 99 undefined`),
		"array": {
			"new «type»Array([«x», «x», «x», «x», «x»])", "new Uint8ClampedArray([«x», «x», «x», «x»])",
			"new «type»Array(memory, 8, 2)", "new «type»Array(memory)",
		},
		"call": lines(`
			«byRange»(«n», «n»)
			«plain»()
			«search»(«x», «n»)
			fill(«x», «n», «n»)
			copyWithin(«n», «n», «n»)
			with(«n», «x»)
			set(«array», «n»)
			map((x) => x * «x» || 0)
			filter((x) => x > «x»)
			toSorted((x, y) => y < x ? -1 : y > x ? 1 : 0)`),
		"byRange": {"slice", "subarray", "at"},
		"plain":   strings.Fields(`sort toSorted reverse toReversed join`),
		"search":  strings.Fields(`indexOf lastIndexOf includes`),
		"endian":  {"true", "false"},
	}, 1000, 9, "", `const memory = Uint8Array.from({ length: 24 }, (_, i) => i * 5).buffer, a = «array», view = new DataView(memory, 1);
		return attempt(() => a.«call») + attempt(() => view.set«type»(«n», «x», «endian»)) + attempt(() => view.get«type»(«n», «endian»)) + show(a)`)
}

func TestBuffersAgainstNode(t *testing.T) {
	compareWithNode(t, grammar{
		"piece":    {"a", "61", "ff", "QUJD", "-_", "+/", "=", " ", `\n`, "é", "€", "😀", `\ud83d`, "z", ""},
		"ascii":    {"a", "61", "ff", "QUJD", "-_", "+/", " ", `\n`, "z", ""},
		"s":        {`"«piece»«piece»«piece»«piece»"`, `"«piece»"`},
		"textual":  strings.Fields(`"utf8" "UTF-8" "latin1" "ascii" "utf16le" undefined`),
		"encoding": strings.Fields(`«textual» "hex" "base64" "base64url"`),
		"text":     {"«s», «textual»", `"«ascii»«ascii»«ascii»«ascii»", «encoding»`, `"«ascii»«ascii»==", "base64"`},
		"n":        strings.Fields(`0 0 1 1 2 3 5 undefined -1 99`),
		"x":        strings.Fields(`0 1 -1 97 255 256 -32768 65535 1.5 4294967295 -140737488355328`),
		"buffer":   {"Buffer.from(«text»)", "Buffer.from([«x», «x», 226, 130, 172, 240, «x», 97])", "Buffer.alloc(7, «s» || 1)"},
		"number":   strings.Fields(`Int8 UInt8 Int16BE Uint16LE Int32LE UInt32BE FloatBE DoubleLE`),
		"sized":    strings.Fields(`IntBE IntLE UIntBE UintLE`),
		"search":   strings.Fields(`indexOf lastIndexOf includes`),
		"call": lines(`
			toString(«encoding»)
			toString(«textual», «n», «n»)
			«search»(«s», «n»)
			«search»(«x»)
			«search»(«buffer», «n»)
			write(«text»)
			write(«s», «n» ?? 0, «textual»)
			fill(«s», 1)
			slice(«n», «n»)
			compare(«buffer»)
			equals(«buffer»)
			copy(b, «n», 0, «n»)
			read«number»(«n»)
			write«number»(«x», «n»)
			read«sized»(1, «n»)
			write«sized»(«x», 1, «n»)
			swap16()
			toJSON()`),
	}, 1500, 9, "", `let b; return attempt(() => (b = «buffer»).«call») + show(b) + attempt(() => Buffer.concat([b, «buffer»], «n»))`)
}

func TestTextDecodersAgainstNode(t *testing.T) {
	compareWithNode(t, grammar{
		"label": strings.Fields(`utf-8 utf-8 utf-16le utf-16be windows-1250 windows-1251 iso-8859-2 koi8-r`),
		"part":  {"97", "0", "0xe2, 0x82, 0xac", "0xf0, 0x9f", "0x98, 0x80", "0x3d, 0xd8", "0xd8", "0xde"},
		"mark":  {"97", "0xef, 0xbb, 0xbf", "0xff, 0xfe", "0xfe, 0xff"},
		"cut":   strings.Fields(`0 1 2 3 4`),
		"flag":  {"false", "false", "true"},
	}, 500, 9, "", `const bytes = new Uint8Array([«mark», «part», «part», «part»]), cut = «cut», d = new TextDecoder("«label»", { fatal: «flag», ignoreBOM: «flag» });
		return attempt(() => d.decode(bytes.subarray(0, cut), { stream: true }) + d.decode(bytes.subarray(cut)))`)
}
