package builtins

import "strings"

// The receivers of Intl, for the accounting tests.
func init() {
	for name := range strings.FieldsSeq("Collator DateTimeFormat DisplayNames DurationFormat ListFormat NumberFormat PluralRules RelativeTimeFormat Segmenter") {
		receivers[name] = "Intl." + name
		receivers["Intl."+name+".prototype"] = "new Intl." + name + "()"
	}
	receivers["Intl.DisplayNames.prototype"] = `new Intl.DisplayNames("de", { type: "language" })`
	receivers["Intl.Locale.prototype"] = `new Intl.Locale("zh-TW-u-ca-roc")`
	receivers["Segments"] = `new Intl.Segmenter().segment(wide)`
	receivers["Segmenter String Iterator"] = `new Intl.Segmenter().segment(wide)[Symbol.iterator]()`
}
