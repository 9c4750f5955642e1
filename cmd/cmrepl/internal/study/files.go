package study

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"
)

var (
	byteOrderMark = []byte("\ufeff")
	sqliteMagic   = []byte("SQLite format 3\x00")
)

// addPath reads a file, or the logs anywhere under a folder.
func (s *study) addPath(name string) error {
	if name == "-" {
		return s.addLog("standard input", os.Stdin)
	}
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return s.addFile(name)
	}
	// The separator has a link to a folder followed.
	return filepath.WalkDir(name+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && isOpenCodeFolder(path):
			return s.addOpenCodeMessageFolder(path)
		case entry.IsDir() && entry.Name() == "part" && filepath.Base(filepath.Dir(path)) == "storage":
			return fs.SkipDir // OpenCode's parts are read with their messages
		case entry.IsDir() || !mayBeLog(entry.Name()):
			return nil
		}
		return s.addFoundFile(path)
	})
}

func (s *study) addOpenCodeMessageFolder(dir string) error {
	if s.isFirstVisit(dir) {
		s.beginLog(dir)
		s.addOpenCodeFolder(dir)
		s.endLog()
	}
	return fs.SkipDir
}

func mayBeLog(name string) bool {
	extension := filepath.Ext(strings.TrimSuffix(name, ".zst"))
	return extension == ".jsonl" || extension == ".json" || extension == ".db" && strings.HasPrefix(name, "opencode")
}

// addFoundFile passes over a file that is no agent's log, as an agent keeps much else beside them.
func (s *study) addFoundFile(name string) error {
	unreadable, empty := s.unreadable, s.filesWithoutRequests
	s.agent = nil
	err := s.addFile(name)
	if s.agent == nil {
		s.unreadable, s.filesWithoutRequests = unreadable, empty
	}
	return err
}

// isFirstVisit keeps overlapping arguments from counting a session twice.
func (s *study) isFirstVisit(path string) bool {
	path, _ = filepath.Abs(path)
	visited := s.visited[path]
	s.visited[path] = true
	return !visited
}

func (s *study) addFile(name string) error {
	if !s.isFirstVisit(name) {
		return nil
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	if filepath.Ext(name) != ".zst" {
		return s.addLog(name, file)
	}
	text, err := zstd.NewReader(file)
	if err != nil {
		return err
	}
	defer text.Close()
	return s.addLog(name, text)
}

func (s *study) addLog(name string, log io.Reader) (err error) {
	s.beginLog(name)
	in := s.lines.reset(log)
	start, _ := in.Peek(64)
	switch text := bytes.TrimPrefix(start, byteOrderMark); {
	case bytes.HasPrefix(start, sqliteMagic):
		err = s.addOpenCodeDatabase(name)
	case bytes.HasPrefix(start, []byte("\xff\xfe")), bytes.HasPrefix(start, []byte("\xfe\xff")):
		s.noteUnreadable(name, errors.New("the text is UTF-16; save it as UTF-8"))
	case isOpenCodeExport(text):
		in.Discard(len(start) - len(text))
		if err := s.addOpenCodeExport(in); err != nil {
			s.noteUnreadable(name, err)
		}
	default:
		err = s.addLines(name)
	}
	s.endLog()
	if err == nil && s.failure != nil {
		return fmt.Errorf("%s: %w", name, s.failure)
	}
	return err
}

// addLines reads JSON Lines, in the format of the first line that tells it.
func (s *study) addLines(name string) error {
	var reader entryReader
	for number := 1; ; number++ {
		line, err := s.lines.next()
		switch {
		case err == io.EOF:
			return nil
		case errors.Is(err, errLineTooLong):
		case err != nil:
			return fmt.Errorf("reading %s: %w", name, err)
		case len(line) == 0:
		case reader != nil:
			err = reader.read(line)
		default:
			reader, err = s.readerFor(line)
			if reader != nil {
				err = reader.read(line)
			}
		}
		if err != nil {
			s.noteUnreadable(fmt.Sprintf("%s:%d", name, number), err)
		}
	}
}

func (s *study) readerFor(line []byte) (entryReader, error) {
	agent, err := agentOf(line)
	if agent == nil {
		return nil, err
	}
	s.useAgent(agent)
	s.lines.depth = agent.depth
	return agent.newReader(s), nil
}
