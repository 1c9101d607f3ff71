package report

import (
	"strings"

	"flow/internal/text"
)

// A page is laid out once, as sections, and then written as Markdown or as HTML. The fields are exported for the template.

// section is a heading with what follows it. The first of a page has no title.
type section struct {
	Title  string
	Folded bool
	Blocks []block
}

// block is a paragraph, a command's output, a list or a table. Only the fields of one of them are set.
type block struct {
	Text   phrase
	Output string
	Items  []item
	Header []string
	Rows   [][]phrase
}

// item is an entry of a numbered list, with the entries under it.
type item struct {
	Text  phrase
	Under []phrase
}

func (s *section) paragraph(format string, args ...phrase) {
	s.Blocks = append(s.Blocks, block{Text: say(format, args...)})
}

func (s *section) output(printed string) {
	if strings.TrimSpace(printed) != "" {
		s.Blocks = append(s.Blocks, block{Output: text.Block(strings.TrimRight(printed, "\r\n"))})
	}
}

func (s *section) table(rows [][]phrase, header ...string) {
	if len(rows) > 0 {
		s.Blocks = append(s.Blocks, block{Header: header, Rows: rows})
	}
}

// phrase is a line of text in several styles.
type phrase []run

// run is text in one style.
type run struct {
	Text  string
	Style style
	Link  string // an address on the web, or an anchor of the HTML page
}

// style is also a class of the HTML page. Others' text must have one of the last two, in which it is never markup.
type style string

const (
	plain   style = ""
	strong  style = "strong"
	good    style = "good"
	bad     style = "bad"
	caution style = "caution"
	prose   style = "prose"
	literal style = "code"
)

// say puts the arguments in the places of the format's %s.
func say(format string, args ...phrase) phrase {
	var said phrase
	for i, part := range strings.Split(format, "%s") {
		said = append(said, run{Text: part})
		if i < len(args) {
			said = append(said, args[i]...)
		}
	}
	return said
}

// own is for flow's own words.
func own[S ~string](s style, words S) phrase { return phrase{{Text: string(words), Style: s}} }

const maxQuote = 300

// quote is for others' sentences.
func quote[S ~string](words S) phrase { return foreign(prose, string(words), maxQuote) }

// code is for names, paths and commands. It marks the breaks between lines, without which a command would read as another.
func code[S ~string](name S) phrase {
	return foreign(literal, strings.ReplaceAll(strings.TrimSpace(string(name)), "\n", " ⏎ "), maxQuote)
}

func foreign(s style, words string, limit int) phrase {
	if strings.TrimSpace(words) == "" {
		return nil
	}
	return own(s, text.Shorten(text.Line(words), limit))
}

// joined puts a separator between the phrases that are not empty.
func joined(separator string, phrases ...phrase) (whole phrase) {
	for _, part := range phrases {
		if len(whole) > 0 && len(part) > 0 {
			whole = append(whole, run{Text: separator})
		}
		whole = append(whole, part...)
	}
	return whole
}
