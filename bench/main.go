// Command bench times codemode beside its peers in one run, checks that their
// results agree, and prints the ratios as Markdown tables.
//
//	cd bench && go run . [-rounds N] [-only REGEXP]
//
// It finds C QuickJS as $QJS or as qjs on the PATH, and goes without it otherwise.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
	"runtime"
)

// session is one invocation's settings.
type session struct {
	out    io.Writer
	rounds int
	only   *regexp.Regexp
}

func main() {
	rounds := flag.Int("rounds", 5, "how often to time each contender; the best time counts")
	only := flag.String("only", "", "run only the rows whose name matches this regular expression")
	upstream := flag.Bool(upstreamFlag, false, "be the MCP server that the gateway row calls")
	flag.Parse()
	log.SetFlags(0)

	pattern, err := regexp.Compile(*only)
	switch {
	case err != nil:
	case *rounds < 1:
		err = fmt.Errorf("-rounds must be at least 1, not %d", *rounds)
	case *upstream:
		err = serveUpstream()
	default:
		err = (&session{os.Stdout, *rounds, pattern}).run()
	}
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

func (s *session) run() error {
	fmt.Fprintf(s.out, "%s, %s/%s, %d cores. A ratio is the peer's time over ours.\n\n",
		runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	if err := s.compareWorkloads(); err != nil {
		return err
	}
	return s.compareEmbedding()
}
