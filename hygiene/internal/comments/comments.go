// Package comments finds the comments in a source file of any language.
package comments

import (
	"cmp"
	"go/scanner"
	"go/token"
	"path"
	"slices"
	"strings"

	"flow/hygiene/internal/strs"
	"flow/hygiene/internal/syntax"
)

// Comment is one line of a comment, without its delimiters and outer spaces.
type Comment struct {
	Line int // from 1
	Text string
}

var grammars = map[string]syntax.Grammar{
	".py": syntax.Python, ".pyi": syntax.Python, ".rs": syntax.Rust, ".java": syntax.Java,
	".js": syntax.JavaScript, ".jsx": syntax.JavaScript, ".mjs": syntax.JavaScript, ".cjs": syntax.JavaScript,
	".ts": syntax.TypeScript, ".mts": syntax.TypeScript, ".cts": syntax.TypeScript, ".tsx": syntax.TSX,
	".rb": syntax.Ruby, ".rake": syntax.Ruby,
}

// Read returns the comments of source, which has LF line ends, in order. Prose
// and data have none. Of a Python docstring it returns the lines that start a to-do note.
func Read(name, source string) []Comment {
	extension := strings.ToLower(path.Ext(name))
	if extension == ".go" {
		return readGo(source)
	}
	found, parsed := readTree(grammars[extension], source)
	if !parsed {
		for _, span := range Spans(name, source) {
			if span.Kind == Remark {
				found = appendLines(found, span.Line, span.Text)
			}
		}
	}
	if grammars[extension] == syntax.Python {
		found = append(found, docstringNotes(name, source)...)
		slices.SortStableFunc(found, func(a, b Comment) int { return cmp.Compare(a.Line, b.Line) })
	}
	return found
}

func readGo(source string) (found []Comment) {
	file := token.NewFileSet().AddFile("", -1, len(source))
	var s scanner.Scanner
	s.Init(file, []byte(source), nil, scanner.ScanComments)
	for {
		switch at, kind, text := s.Scan(); kind {
		case token.EOF:
			return found
		case token.COMMENT:
			// Unadjusted, so that a line directive moves nothing.
			found = appendLines(found, file.PositionFor(at, false).Line, undelimited(text))
		}
	}
}

func readTree(grammar syntax.Grammar, source string) (found []Comment, parsed bool) {
	const largest = 1 << 20 // a syntax tree takes some hundred times the memory of its source
	if grammar == 0 || len(source) > largest {
		return nil, false
	}
	tree, err := syntax.Parse(grammar, source)
	if err != nil {
		return nil, false
	}
	for _, node := range tree.Comments {
		found = appendLines(found, node.Line, undelimited(strings.TrimSuffix(node.Text, "\n")))
	}
	return found, true
}

func undelimited(comment string) string {
	for _, mark := range []delimiter{{open: "//"}, {open: "#"}, {open: "/*", close: "*/"}, {open: "=begin", close: "=end"}} {
		if inside, found := strings.CutPrefix(comment, mark.open); found {
			return strings.TrimSuffix(inside, mark.close)
		}
	}
	return comment
}

func appendLines(found []Comment, line int, text string) []Comment {
	for part := range strings.SplitSeq(text, "\n") {
		// Doc comments and banners repeat or extend the delimiter.
		part = strings.TrimLeft(strings.TrimSpace(part), "/*#!;")
		found = append(found, Comment{Line: line, Text: strings.TrimSpace(part)})
		line++
	}
	return found
}

func docstringNotes(name, source string) (found []Comment) {
	var previous byte = ':' // the last character of code; a module starts as a block does
	end := 0
	for _, span := range Spans(name, source) {
		if code := strings.TrimRight(source[end:span.Start], " \t\nrRuU"); code != "" {
			previous = code[len(code)-1]
		}
		end = span.End
		if span.Kind == Remark {
			continue
		}
		before := strings.TrimRight(source[:span.Start], " \trRuU")
		isTriple := span.End-span.Start-len(span.Text) == len(`""""""`)
		if previous == ':' && isTriple && (before == "" || strings.HasSuffix(before, "\n")) {
			found = append(found, slices.DeleteFunc(appendLines(nil, span.Line, span.Text), func(c Comment) bool { return !startsNote(c.Text) })...)
		}
		previous = '"'
	}
	return found
}

// startsNote leaves out "todo: ...", which is how a docstring describes a parameter of that name.
func startsNote(text string) bool {
	return text == "Todo:" || strs.HasPrefix(text, "TODO", "FIXME", "fixme:", "@todo", ".. todo::")
}
