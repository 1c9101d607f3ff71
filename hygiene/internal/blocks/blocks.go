// Package blocks divides source in any language into its statements and
// declarations, by brackets and indentation, so that they can be taken out whole.
package blocks

import (
	"slices"
	"strings"

	"flow/hygiene/internal/comments"
)

// Text is a source file, line by line.
type Text struct {
	Path string
	// Lines keep their ends.
	Lines []string
	// Code is Lines with spaces for comments and quotation marks for strings.
	Code []string

	inString []bool // the line begins inside a string
}

// Block is a statement or declaration. Its numbers are indexes of lines.
type Block struct {
	// From takes in the comments, decorators and attributes right above Head.
	From, Head, To int
}

// Holds reports whether the line with an index is part of the block.
func (b Block) Holds(line int) bool { return b.From <= line && line < b.To }

// Read takes source with LF line ends.
func Read(path, source string) *Text {
	if source != "" && !strings.HasSuffix(source, "\n") {
		source += "\n"
	}
	code := comments.Code(path, source)
	if code == "" {
		code = source
	}
	t := &Text{Path: path, Lines: slices.Collect(strings.Lines(source)), Code: slices.Collect(strings.Lines(code))}
	t.inString = make([]bool, len(t.Lines))
	for _, span := range comments.Spans(path, source) {
		if span.Kind != comments.Literal {
			continue
		}
		end := min(span.Line+strings.Count(source[span.Start:span.End], "\n"), len(t.Lines))
		for line := span.Line; line < end; line++ {
			t.inString[line] = true
		}
	}
	return t
}

// Top returns the outermost blocks.
func (t *Text) Top() []Block { return t.between(0, len(t.Lines)) }

// Inside returns the blocks within b, and within its decorators.
func (t *Text) Inside(b Block) []Block {
	var inner []Block
	for _, statement := range t.statements(b.From, b.To) {
		from, to := statement.Head+1, statement.To
		if from < to && t.Trimmed(from) == "{" {
			from++
		}
		if from < to && t.closes(to-1) && t.Indent(to-1) <= t.Indent(statement.Head) {
			to--
		}
		inner = append(inner, t.between(from, to)...)
	}
	return inner
}

// Trimmed returns the code of a line without the spaces around it.
func (t *Text) Trimmed(line int) string { return strings.TrimSpace(t.Code[line]) }

// Indent counts the spaces and tabs that a line begins with.
func (t *Text) Indent(line int) int {
	return len(t.Lines[line]) - len(strings.TrimLeft(t.Lines[line], " \t"))
}

// IsBlank reports whether a line holds nothing, not even a comment or part of a string.
func (t *Text) IsBlank(line int) bool {
	return strings.TrimSpace(t.Lines[line]) == "" && !t.inString[line]
}

// IsComment reports whether a line holds only a comment.
func (t *Text) IsComment(line int) bool {
	return t.Trimmed(line) == "" && strings.TrimSpace(t.Lines[line]) != ""
}

// IsWhole reports whether b closes the brackets that it opens, and no others.
func (t *Text) IsWhole(b Block) bool {
	depth := 0
	for _, character := range t.CodeOf(b) {
		depth += bracket(character)
		if depth < 0 {
			return false
		}
	}
	return depth == 0
}

// CodeOf returns the code of a block's lines.
func (t *Text) CodeOf(b Block) string { return strings.Join(t.Code[b.From:b.To], "") }

// between joins each statement in a range of lines with the marks and comments above it.
func (t *Text) between(from, to int) []Block {
	var found []Block
	marked := false
	for _, statement := range t.statements(from, to) {
		isMark := t.isMark(statement)
		if marked {
			statement.From = found[len(found)-1].From
			found = found[:len(found)-1]
		}
		for statement.From > from && t.IsComment(statement.From-1) {
			statement.From--
		}
		found = append(found, statement)
		marked = isMark
	}
	return found
}

func (t *Text) statements(from, to int) []Block {
	var found []Block
	depth := 0
	for line := from; line < to; line++ {
		if t.Trimmed(line) == "" {
			continue
		}
		if len(found) == 0 || depth == 0 && !t.continues(found[len(found)-1], line) {
			found = append(found, Block{From: line, Head: line})
		}
		found[len(found)-1].To = line + 1
		for _, character := range t.Code[line] {
			depth = max(0, depth+bracket(character))
		}
	}
	return found
}

// continues reports whether a line outside any bracket still belongs to the statement before it.
func (t *Text) continues(open Block, line int) bool {
	if t.inString[line] || t.Indent(line) > t.Indent(open.Head) {
		return true
	}
	last := t.Trimmed(open.To - 1)
	opensBody := t.Trimmed(line) == "{" && !strings.ContainsAny(last[len(last)-1:], ",;}")
	return t.Indent(line) == t.Indent(open.Head) && (t.closes(line) || opensBody)
}

func (t *Text) closes(line int) bool {
	code := t.Trimmed(line)
	return code == "end" || code != "" && bracket(rune(code[0])) < 0
}

// isMark reports whether a statement is nothing but decorators or attributes.
func (t *Text) isMark(statement Block) bool {
	var outside strings.Builder
	depth := 0
	for _, character := range t.CodeOf(statement) {
		if depth == 0 {
			outside.WriteRune(character)
		}
		depth += bracket(character)
	}
	return !slices.ContainsFunc(strings.Fields(outside.String()), func(word string) bool {
		return word != "#[" && word != "[" && !strings.HasPrefix(word, "@")
	})
}

// bracket is how a character changes the depth of brackets.
func bracket(character rune) int {
	switch character {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	}
	return 0
}
