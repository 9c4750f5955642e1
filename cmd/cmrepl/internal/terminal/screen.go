package terminal

import (
	"fmt"
	"os"

	"github.com/rivo/uniseg"
	"golang.org/x/term"
)

// Style is the escape sequence that starts a colour.
type Style string

// The styles.
const (
	Plain   Style = "\x1b[0m"
	Bold    Style = "\x1b[1m"
	Red     Style = "\x1b[31m"
	Green   Style = "\x1b[32m"
	Yellow  Style = "\x1b[33m"
	Magenta Style = "\x1b[35m"
	Cyan    Style = "\x1b[36m"
	Grey    Style = "\x1b[90m"
)

// Palette is whether text is to be coloured.
type Palette bool

// PaletteOf colours a stream that is a capable terminal, unless NO_COLOR is set.
func PaletteOf(stream any) Palette {
	return Palette(File(stream) != nil && !Dumb() && os.Getenv("NO_COLOR") == "")
}

// Paint returns text in a style.
func (p Palette) Paint(style Style, text string) string {
	if !p || text == "" {
		return text
	}
	return string(style) + text + string(Plain)
}

// Dumb reports whether the terminal knows no escape sequences.
func Dumb() bool { return os.Getenv("TERM") == "dumb" }

// Size returns the columns and rows of a terminal, or 80 by 24 if there is none to tell.
func Size(file *os.File) (width, height int) {
	width, height, err := term.GetSize(int(file.Fd()))
	if err != nil || width < 1 || height < 1 {
		return 80, 24
	}
	return width, height
}

// Up returns the sequence that moves the cursor to the start of a row above it.
func Up(rows int) string {
	if rows == 0 {
		return "\r" // a terminal takes a count of 0 for 1
	}
	return fmt.Sprintf("\r\x1b[%dA", rows)
}

// Erase returns the sequence that moves as [Up] does, and clears the screen from there down.
func Erase(rows int) string {
	// It clears from the second column: from the very corner, tmux would save the screen to its history.
	return Up(rows) + " \x1b[J\r"
}

// Width returns the columns that a line of escaped text takes.
func Width(text string) int { return uniseg.StringWidth(text) }

// Clip shortens a line of escaped text to at most width columns.
func Clip(text string, width int) string {
	if Width(text) <= width {
		return text
	}
	if width < 1 {
		return ""
	}
	characters := uniseg.NewGraphemes(text)
	for used := 0; characters.Next(); {
		used += characters.Width()
		if used >= width {
			break
		}
	}
	end, _ := characters.Positions()
	return text[:end] + "…"
}
