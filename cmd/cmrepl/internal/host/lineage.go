package host

import (
	"fmt"
	"maps"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/codemode/codemode/catalog/mcp"
)

// lineageVariable lists the files that the cmrepl processes above a child have mounted.
const lineageVariable = "CMREPL_MOUNTED"

// A lineage keeps cmrepl from mounting itself. People add the gateway to the very file that
// it reads, and each copy would then start another.
type lineage struct {
	files   []string // ours, and those of the processes above
	address net.Addr
}

// newLineage fails in a process that was started from one of its own files, by a wrapper
// that wouldRepeat could not see through.
func newLineage(f *Flags) (lineage, error) {
	l := lineage{filepath.SplitList(os.Getenv(lineageVariable)), f.Address}
	for _, path := range f.mcpConfigs {
		if l.has(path) {
			return l, fmt.Errorf("--mcp-config: %s is mounted by the cmrepl that started this one; remove this gateway's own entry from it", path)
		}
	}
	for _, path := range f.mcpConfigs {
		absolute, _ := filepath.Abs(path) // it has been read
		l.files = append(l.files, absolute)
	}
	return l, nil
}

func (l lineage) has(path string) bool {
	info, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(l.files, func(file string) bool {
		other, err := os.Stat(file)
		return err == nil && os.SameFile(info, other)
	})
}

func (l lineage) wouldRepeat(server mcp.Server) bool {
	if own, ok := l.address.(*net.TCPAddr); ok {
		target, err := url.Parse(server.URL)
		if err == nil && target.Port() == strconv.Itoa(own.Port) && (target.Hostname() == "localhost" || net.ParseIP(target.Hostname()).IsLoopback()) {
			return true
		}
	}
	// A NUL stands between arguments, and spaces may do so in the one argument of "sh -c".
	line := strings.Join(server.Args, "\x00")
	if !regexp.MustCompile(`(^|[\x00 ])serve[\x00 ]`).MatchString(line) {
		return false
	}
	for _, match := range regexp.MustCompile(`-mcp-config(?:[\x00=]([^\x00]+)| +['"]?([^\x00'" ]+))`).FindAllStringSubmatch(line, -1) {
		path := match[1] + match[2]
		if !filepath.IsAbs(path) {
			path = filepath.Join(server.Dir, path)
		}
		if l.has(path) {
			return true
		}
	}
	return false
}

func (l lineage) passTo(server mcp.Server) mcp.Server {
	env := map[string]string{lineageVariable: strings.Join(l.files, string(filepath.ListSeparator))}
	maps.Copy(env, server.Env)
	server.Env = env
	return server
}
