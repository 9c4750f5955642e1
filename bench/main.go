// Command bench times codemode beside its peers in one run, checks that their
// results agree, and prints the ratios as Markdown tables.
//
//	cd bench && go run . [-rounds N] [-only REGEXP] [-peers REGEXP] [-scripts FOLDER | -sweep]
//
// It finds C QuickJS as $QJS or as qjs on the PATH, and Node on the PATH. It goes
// without a peer that it does not find.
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
	out         io.Writer
	rounds      int
	only, peers *regexp.Regexp
	// folder, if set, has the scripts to time in place of all else.
	folder string
	// cmrepl is the program that the sweep has built.
	cmrepl string
}

func main() {
	s := &session{out: os.Stdout, only: regexp.MustCompile(""), peers: regexp.MustCompile("")}
	flag.IntVar(&s.rounds, "rounds", 5, "how often to time each contender; the best time counts")
	flag.TextVar(s.only, "only", s.only, "run only the rows whose name matches this regular expression")
	flag.TextVar(s.peers, "peers", s.peers, "run scripts only on the peers whose name matches this regular expression")
	flag.StringVar(&s.folder, "scripts", "", "time the .js files in this folder instead")
	sweep := flag.Bool("sweep", false, "time every built-in and syntax form against C QuickJS instead")
	upstream := flag.Bool(upstreamFlag, false, "be the MCP server that the gateway row calls")
	flag.Parse()
	log.SetFlags(0)

	var err error
	switch {
	case s.rounds < 1:
		err = fmt.Errorf("-rounds must be at least 1, not %d", s.rounds)
	case *upstream:
		err = serveUpstream()
	case *sweep:
		err = s.sweep()
	default:
		err = s.run()
	}
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

func (s *session) run() error {
	fmt.Fprintf(s.out, "%s, %s/%s, %d cores. A ratio is the peer's time over ours.\n\n",
		runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	if err := s.compareWorkloads(); err != nil || s.folder != "" {
		return err
	}
	return s.compareEmbedding()
}
