package study

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var openCode = &agent{tools: toolSet{
	readOnly: []string{"read", "grep", "glob", "list", "lsp", "webfetch", "websearch", "codesearch", "bash"},
	shells:   []string{"bash"},
}}

type openCodeSession struct{ ID, ParentID string }

type openCodeMessage struct {
	Info struct {
		ID, Role, ModelID string
		Tokens            openCodeTokens
		Time              struct{ Created, Completed int64 }
	}
	Parts []openCodePart
}

type openCodePart struct {
	Type, Tool string
	Tokens     openCodeTokens
	State      struct {
		Input         json.RawMessage
		Output, Error textLength
		Time          struct{ Start, End int64 }
	}
}

type openCodeTokens struct {
	Input, Output, Reasoning uint32
	Cache                    struct{ Read, Write uint32 }
}

func (t openCodeTokens) tokens() tokens {
	return tokens{Input: t.Input, Output: t.Output + t.Reasoning, CacheRead: t.Cache.Read, CacheCreation: t.Cache.Write}
}

// beginOpenCodeSession counts a subagent's session with its parent.
func (s *study) beginOpenCodeSession(session openCodeSession) {
	s.endTurn()
	s.useAgent(openCode)
	s.session = cmp.Or(session.ParentID, session.ID, s.session)
}

// addOpenCodeMessage adds a request for each step of a message. Newer versions have one step a message.
func (s *study) addOpenCodeMessage(m *openCodeMessage) {
	info := &m.Info
	if info.Role != "assistant" {
		s.endTurn()
		return
	}
	steps := 0
	beginStep := func() {
		s.beginRequest(request{model: info.ModelID})
		if info.Time.Created != 0 { // a fork gives messages new ids, and keeps their times
			s.open.id = fmt.Sprint(info.ModelID, info.Time, info.Tokens, steps)
		}
	}
	beginStep()
	s.open.tokens = info.Tokens.tokens()
	modelMs := info.Time.Completed - info.Time.Created
	for _, part := range m.Parts {
		switch part.Type {
		case "step-start":
			if steps > 0 {
				beginStep()
			}
			steps++
		case "step-finish":
			s.open.tokens = part.Tokens.tokens()
		case "tool":
			toolMs := max(part.State.Time.End-part.State.Time.Start, 0)
			s.addCall(part.Tool, part.State.Input)
			s.addResult(part.State.Output+part.State.Error, float64(toolMs))
			modelMs -= toolMs
		}
	}
	s.open.cost.ModelMs = float64(max(modelMs, 0))
}

// isOpenCodeExport tells from its start whether a text is what `opencode export` prints.
func isOpenCodeExport(start []byte) bool {
	decoder := json.NewDecoder(bytes.NewReader(start))
	decoder.Token()
	key, _ := decoder.Token()
	return key == "info" || key == "messages"
}

// addOpenCodeExport holds one message at a time.
func (s *study) addOpenCodeExport(text io.Reader) error {
	s.useAgent(openCode)
	decoder := json.NewDecoder(text)
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var session openCodeSession
		switch key, _ := decoder.Token(); key {
		case "info":
			err = decoder.Decode(&session)
			s.beginOpenCodeSession(session)
		case "messages":
			err = s.addOpenCodeMessages(decoder)
		default:
			err = decoder.Decode(new(json.RawMessage))
		}
	}
	return decodingError(err, true)
}

func (s *study) addOpenCodeMessages(decoder *json.Decoder) error {
	if _, err := decoder.Token(); err != nil {
		return err
	}
	for decoder.More() {
		var message openCodeMessage
		if err := decoder.Decode(&message); err != nil {
			return err
		}
		s.addOpenCodeMessage(&message)
	}
	_, err := decoder.Token()
	return err
}

// isOpenCodeFolder reports whether dir holds the messages of a session, as versions before the database kept them.
func isOpenCodeFolder(dir string) bool {
	dir, _ = filepath.Abs(dir)
	return strings.HasPrefix(filepath.Base(dir), "ses_") && filepath.Base(filepath.Dir(dir)) == "message"
}

// addOpenCodeFolder reads storage/message/SESSION. Ids sort by time, and so do the files that are named for them.
func (s *study) addOpenCodeFolder(dir string) {
	dir, _ = filepath.Abs(dir)
	storage := filepath.Dir(filepath.Dir(dir))
	session := openCodeSession{ID: filepath.Base(dir)}
	for _, project := range pathsIn(filepath.Join(storage, "session")) {
		if data, err := os.ReadFile(filepath.Join(project, session.ID+".json")); err == nil {
			json.Unmarshal(data, &session)
		}
	}
	s.beginOpenCodeSession(session)
	for _, name := range pathsIn(dir) {
		var message openCodeMessage
		if filepath.Ext(name) != ".json" || !s.decodeFile(name, &message.Info) {
			continue
		}
		for _, name := range pathsIn(filepath.Join(storage, "part", strings.TrimSuffix(filepath.Base(name), ".json"))) {
			var part openCodePart
			if filepath.Ext(name) == ".json" && s.decodeFile(name, &part) {
				message.Parts = append(message.Parts, part)
			}
		}
		s.addOpenCodeMessage(&message)
	}
}

func pathsIn(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	return paths
}

func (s *study) decodeFile(name string, into any) bool {
	data, err := os.ReadFile(name)
	if err == nil {
		err = decodingError(json.Unmarshal(bytes.TrimPrefix(data, byteOrderMark), into), true)
	}
	if err != nil {
		s.noteUnreadable(name, err)
	}
	return err == nil
}

// openCodeQuery gives each message as an export has it, with its session.
const openCodeQuery = `SELECT json_object(
	'session', json_object('id', s.id, 'parentID', s.parent_id),
	'info', json(m.data),
	'parts', (SELECT json_group_array(json(data)) FROM (SELECT data FROM part WHERE message_id = m.id ORDER BY id)))
FROM message m JOIN session s ON s.id = m.session_id ORDER BY m.session_id, m.time_created, m.id`

// addOpenCodeDatabase has the sqlite3 program read opencode.db, since a driver would weigh on every other command.
func (s *study) addOpenCodeDatabase(name string) error {
	path, _ := filepath.Abs(name) // so that it is not taken for an option
	var complaint strings.Builder
	sqlite := exec.Command("sqlite3", "-readonly", "-batch", "-init", os.DevNull, "-cmd", ".timeout 5000", path, openCodeQuery)
	sqlite.Stderr = &complaint
	rows, err := sqlite.StdoutPipe()
	if err == nil {
		err = sqlite.Start()
	}
	if err != nil {
		return fmt.Errorf("%s: reading OpenCode's database takes the sqlite3 program; install it, or give the output of `opencode export`: %w", name, err)
	}
	s.addOpenCodeRows(name, rows)
	io.Copy(io.Discard, rows)
	if sqlite.Wait() != nil {
		return fmt.Errorf("%s cannot be read as OpenCode's database: %s", name, printable(strings.TrimSpace(complaint.String())))
	}
	return nil
}

func (s *study) addOpenCodeRows(name string, rows io.Reader) {
	var session openCodeSession
	for decoder := json.NewDecoder(rows); ; {
		var row struct {
			Session openCodeSession
			openCodeMessage
		}
		err := decoder.Decode(&row)
		if errors.Is(err, io.EOF) {
			return
		}
		if err != nil {
			s.noteUnreadable(name, decodingError(err, true))
			if !isMismatch(err) {
				return
			}
			continue
		}
		if row.Session != session {
			session = row.Session
			s.beginOpenCodeSession(session)
		}
		s.addOpenCodeMessage(&row.openCodeMessage)
	}
}
