package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/codemode/codemode"
)

const inputHelp = `
Input:
  --input JSON|@FILE         give the script the global input
`

// setInput takes the value of --input.
func (c *scriptCommand) setInput(text string) (err error) {
	data := []byte(text)
	if path, isFile := strings.CutPrefix(text, "@"); isFile {
		data, err = os.ReadFile(path)
		if err != nil {
			return err
		}
	}
	var input json.RawMessage
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &input); err != nil {
		return fmt.Errorf("want JSON, or @ and a file of it: %w", err)
	}
	c.options = append(c.options, codemode.WithInput(input))
	return nil
}
