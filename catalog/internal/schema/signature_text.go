package schema

import "strings"

// Labels returns the labels, such as id and note?, of the object type that code starts with,
// which [Signature] wrote.
func Labels(code string) (labels []string) {
	depth, start := 0, 0 // start is that of the current label, or -1 in a type
	for i := 0; i < len(code); i++ {
		switch c := code[i]; {
		case strings.HasPrefix(code[i:], "/*"):
			length := strings.Index(code[i:], "*/")
			if length < 0 {
				return labels
			}
			i += length + 1
			if start >= 0 {
				start = i + 1
			}
		case c == '"':
			for i++; i < len(code) && code[i] != '"'; i++ {
				if code[i] == '\\' {
					i++
				}
			}
		case c == '{' && depth == 0 || c == ';' && depth == 1:
			depth, start = 1, i+1
		case c == '{' || c == '[':
			depth++
			start = -1
		case c == '}' && depth == 1:
			return labels
		case c == '}' || c == ']':
			depth--
		case c == ':' && start >= 0:
			labels = append(labels, strings.TrimSpace(code[start:i]))
			start = -1
		}
	}
	return labels
}

// WithoutRepeats removes from the comments of a signature the sentences that have been said,
// and adds the others.
func (said Said) WithoutRepeats(signature string) string {
	var text strings.Builder
	for signature != "" {
		line, rest, _ := strings.Cut(signature, "\n")
		code := strings.TrimLeft(line, " ")
		indent := line[:len(line)-len(code)]
		if strings.HasPrefix(code, "/**") {
			var comment string
			comment, rest, _ = strings.Cut(signature[len(indent+"/*"):], "*/\n")
			text.WriteString(Comment(said.unsaid(comment), indent))
		} else {
			text.WriteString(line + "\n")
		}
		signature = rest
	}
	return text.String()
}

// unsaid takes the lines of a comment, each after its *.
func (said Said) unsaid(lines string) string {
	var kept strings.Builder
	for line := range strings.Lines(lines) {
		for rest := strings.TrimPrefix(strings.TrimSpace(line), "*"); rest != ""; {
			var sentence string
			sentence, rest = CutSentence(rest)
			sentence = strings.TrimSpace(sentence)
			if strings.HasPrefix(sentence, "@") || strings.Contains(sentence, " @") || strings.HasPrefix(sentence, ".raw(") {
				sentence, rest = sentence+rest, "" // tags are facts of their own tool
			} else if !said.add(sentence) {
				continue
			}
			kept.WriteString(sentence + " ")
		}
		kept.WriteString("\n")
	}
	return kept.String()
}
