package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Word is a word before any expansion.
type Word struct {
	// Value is the word without its quotes, and with Unknown for each expansion. A backslash is dropped
	// only before a space or a double quote, since elsewhere it may separate the folders of a Windows path.
	Value      string
	Parts      []Part
	Start, End int // byte offsets in the source
}

// PartKind is where a part of a word gets its value.
type PartKind int

// The kinds of part.
const (
	Literal  PartKind = iota // Text is as written, without quotes
	Variable                 // Text is the variable's name
	Computed                 // Text is the source of a substitution, of arithmetic or of an extended glob
)

// Part is a piece of a word.
type Part struct {
	Kind   PartKind
	Text   string
	Quoted bool
}

func (b builder) word(word *syntax.Word) Word {
	start, end := b.span(word)
	return Word{Value: valueOf(word.Parts), Parts: b.parts(word.Parts, false), Start: start, End: end}
}

func (b builder) parts(nodes []syntax.WordPart, quoted bool) []Part {
	var parts []Part
	for _, node := range nodes {
		switch node := node.(type) {
		case *syntax.Lit:
			parts = append(parts, Part{Kind: Literal, Text: node.Value, Quoted: quoted})
		case *syntax.SglQuoted:
			parts = append(parts, Part{Kind: Literal, Text: node.Value, Quoted: true})
		case *syntax.DblQuoted:
			parts = append(parts, b.parts(node.Parts, true)...)
		case *syntax.ParamExp:
			parts = append(parts, Part{Kind: Variable, Text: nameOf(node.Param), Quoted: quoted})
		default:
			parts = append(parts, Part{Kind: Computed, Text: b.text(node), Quoted: quoted})
		}
	}
	return parts
}

func valueOf(nodes []syntax.WordPart) string {
	var value strings.Builder
	for _, node := range nodes {
		switch node := node.(type) {
		case *syntax.Lit:
			value.WriteString(strings.ReplaceAll(strings.ReplaceAll(node.Value, `\ `, " "), `\"`, `"`))
		case *syntax.SglQuoted:
			value.WriteString(node.Value)
		case *syntax.DblQuoted:
			value.WriteString(valueOf(node.Parts))
		default:
			value.WriteString(Unknown)
		}
	}
	return value.String()
}

func nameOf(name *syntax.Lit) string {
	if name == nil {
		return ""
	}
	return name.Value
}
