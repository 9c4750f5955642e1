package study

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// commandOnlyReads judges one simple command by its name and arguments.
func commandOnlyReads(words []string) bool {
	for len(words) > 1 && isLocaleSetting(words[0]) {
		words = words[1:]
	}
	if words[0] == "xargs" {
		words = skipOptions(words[1:], "-n", "-I", "-P", "-L", "-d")
		// Its input becomes more arguments, so no argument may be able to write.
		return len(words) > 0 && neverWrites(words[0])
	}
	name, args := words[0], words[1:]
	if dir, base := path.Split(name); dir == "/bin/" || dir == "/usr/bin/" {
		name = base
	}
	switch name {
	case "find":
		return !containsAny(args, "-delete", "-exec", "-execdir", "-ok", "-okdir", "-fls", "-fprint", "-fprint0", "-fprintf")
	case "fd":
		return !hasOption(args, "xX", "--exec", "--exec-batch")
	case "rg":
		return !hasOption(args, "", "--pre", "--hostname-bin")
	case "sort":
		return !hasOption(args, "o", "--output", "--compress-program")
	case "tree":
		return !hasOption(args, "oR")
	case "file":
		return !hasOption(args, "C", "--compile")
	case "uniq": // a second operand is the output file
		return len(skipOptions(args, "-f", "-s", "-w")) <= 1
	case "date":
		return !slices.ContainsFunc(args, func(arg string) bool { return arg != "-u" && !strings.HasPrefix(arg, "+") })
	case "env":
		return len(args) == 0
	case "command":
		return len(args) > 0 && args[0] == "-v"
	case "sed":
		return sedOnlyReads(args)
	case "awk":
		return awkOnlyReads(args)
	case "git":
		return gitOnlyReads(args)
	}
	return neverWrites(name)
}

func neverWrites(name string) bool {
	switch name {
	case "[", "basename", "cat", "cd", "cmp", "column", "comm", "cut", "df", "diff", "dirname", "du",
		"echo", "egrep", "false", "fgrep", "fold", "grep", "head", "hexdump", "id", "jq", "ls", "md5sum",
		"nl", "od", "paste", "printenv", "printf", "ps", "pwd", "readlink", "realpath", "rev", "seq",
		"sha1sum", "sha256sum", "stat", "strings", "tac", "tail", "test", "tr", "true", "type", "uname",
		"wc", "which", "whoami", "zcat":
		return true
	}
	return false
}

// isLocaleSetting picks out the assignments that cannot change what runs, as
// PATH=… or GIT_PAGER=… can.
func isLocaleSetting(word string) bool {
	name, _, assigns := strings.Cut(word, "=")
	return assigns && (name == "LANG" || name == "TZ" || strings.HasPrefix(name, "LC_"))
}

// plainSed matches scripts that only print, delete, quit and substitute with
// slashes. That leaves out the w and e commands and the flags of the same name.
var plainSed = sync.OnceValue(func() *regexp.Regexp {
	const (
		text    = `(?:[^/\\\n]|\\.)*`
		address = `(?:\+?\d+|\$|/` + text + `/)`
		command = `\s*(?:` + address + `(?:,` + address + `)?)?\s*!?(?:[pdq=]|s/` + text + `/` + text + `/[gpiI\d]*)\s*`
	)
	return regexp.MustCompile(`^` + command + `(?:;` + command + `)*;?$`)
})

func sedOnlyReads(args []string) bool {
	var scripts, operands []string
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case !strings.HasPrefix(arg, "-"):
			operands = append(operands, arg)
		case strings.TrimLeft(arg[1:], "nErz") == "e" && i+1 < len(args):
			i++
			scripts = append(scripts, args[i])
		case strings.TrimLeft(arg[1:], "nErz") != "" && arg != "--quiet":
			return false
		}
	}
	if scripts == nil {
		scripts = operands[:min(1, len(operands))]
	}
	return len(scripts) > 0 && !slices.ContainsFunc(scripts, func(script string) bool { return !plainSed().MatchString(script) })
}

// awkEffect matches a pipe, a shell call, an extension, or ">" after a print.
// Before any print, ">" can only compare.
var awkEffect = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)(?:^|[^|])\|(?:[^|]|$)|system|@|print.*>`)
})

func awkOnlyReads(args []string) bool {
	rest := skipOptions(args, "-F", "-v")
	for _, option := range args[:len(args)-len(rest)] {
		if strings.HasPrefix(option, "-") && !strings.HasPrefix(option, "-F") && !strings.HasPrefix(option, "-v") {
			return false
		}
	}
	return len(rest) > 0 && !awkEffect().MatchString(rest[0])
}

func gitOnlyReads(args []string) bool {
	for len(args) > 1 && (args[0] == "--no-pager" || args[0] == "-C") {
		if args[0] == "-C" {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) == 0 || hasOption(args, "", "--output") {
		return false
	}
	action, args := args[0], args[1:]
	switch action {
	case "blame", "cat-file", "check-ignore", "describe", "diff", "diff-tree", "for-each-ref", "log", "ls-files",
		"ls-tree", "merge-base", "rev-list", "rev-parse", "shortlog", "show", "show-ref", "status":
		return true
	case "grep":
		return !hasOption(args, "O", "--open-files-in-pager")
	case "branch", "tag":
		return listsRefs(args)
	case "remote":
		return containsOnly(args, "-v", "--verbose") || args[0] == "get-url"
	case "stash", "worktree":
		return len(args) > 0 && (args[0] == "list" || args[0] == "show")
	case "reflog":
		return !containsAny(args, "expire", "delete", "drop", "write")
	case "config":
		return containsAny(args, "--get", "--get-all", "--get-regexp", "--list", "-l")
	}
	return false
}

// listsRefs reports whether "git branch" or "git tag" lists. Given a name and
// no filter, they create.
func listsRefs(args []string) bool {
	filters := containsAny(args, "-l", "--list", "--contains", "--merged", "--no-merged", "--points-at")
	if filters {
		return !hasOption(args, "dDmMcCfu", "--delete", "--move", "--copy", "--force")
	}
	return !slices.ContainsFunc(args, func(arg string) bool {
		option, _, _ := strings.Cut(arg, "=")
		return !slices.Contains([]string{"-a", "--all", "-r", "--remotes", "-v", "-vv", "-av", "--show-current", "--sort", "--format"}, option)
	})
}

func containsAny(args []string, words ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(words, arg) })
}

func containsOnly(args []string, words ...string) bool {
	return !slices.ContainsFunc(args, func(arg string) bool { return !slices.Contains(words, arg) })
}

// hasOption looks for any of the short letters, alone or bundled, and for any
// of the long options, abbreviated or not.
func hasOption(args []string, short string, long ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		if !strings.HasPrefix(arg, "--") {
			return strings.HasPrefix(arg, "-") && strings.ContainsAny(arg, short)
		}
		name, _, _ := strings.Cut(arg, "=")
		return name != "--" && slices.ContainsFunc(long, func(option string) bool { return strings.HasPrefix(option, name) })
	})
}

// skipOptions returns the arguments from the first operand on. The valued
// options take the next argument with them.
func skipOptions(args []string, valued ...string) []string {
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' {
		if len(args) > 1 && slices.Contains(valued, args[0]) {
			args = args[1:]
		}
		args = args[1:]
	}
	return args
}
