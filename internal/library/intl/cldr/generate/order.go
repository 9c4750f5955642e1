//go:build ignore

// Order sorts the characters of its input as golang.org/x/text/collate does for the language that it is given.
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

func main() {
	text, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	characters := strings.Split(string(text), "")
	collate.New(language.Make(os.Args[1])).SortStrings(characters)
	fmt.Print(strings.Join(characters, ""))
}
