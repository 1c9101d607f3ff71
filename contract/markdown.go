package contract

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	mdtext "github.com/yuin/goldmark/text"
)

// role is what Markdown makes of a line.
type role int

const (
	roleProse     role = iota
	roleHeading        // level is the heading's
	roleItem           // the first line of a list item; level is the list's depth
	roleItemRest       // a further line of a list item
	roleHTML           // inside an HTML block, where "###" makes no heading
	roleIndented       // code by its indentation, which may be an accident
	roleExample        // inside a code fence or a comment
	roleSwallowed      // as roleExample, where a closing mark seems to be missing
)

// line is a line of text without its block markers, such as "###" and "-".
type line struct {
	number   int
	role     role
	level    int
	text     string
	typed    string // the whole line, with its block markers
	fenced   bool   // inside a code fence
	numbered bool   // an item of an ordered list
	title    bool   // a heading of level 1 that is the first in its file
}

// document is a Markdown file flattened to the lines that hold text, so that
// a format needs to know nothing of the parser.
type document struct {
	lines        []line
	unclosed     []Problem      // fences and comments that never end
	capabilities map[int]string // by the line of the mark that starts each joined file
}

var inlineComment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<!--.*?-->`) })

// Text copied from a terminal may bring these along.
var colourCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[\d;]*m`) })

func readMarkdown(source []byte) (*document, error) {
	source = bytes.Map(plainSpace, colourCode().ReplaceAll(source, nil))
	if err := checkNesting(source); err != nil {
		return nil, err
	}
	// Without inline parsers the stars of a glob stay stars.
	blocks := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
	doc := &document{capabilities: map[int]string{}}
	for _, part := range splitParts(source) {
		reader := markdownReader{source: part.source, index: indexLines(part.source)}
		reader.readChildren(blocks.Parse(mdtext.NewReader(part.source)), 0)
		doc.addPart(part, reader.document)
	}
	return doc, nil
}

// plainSpace undoes the invisible characters that come with pasted text.
func plainSpace(r rune) rune {
	switch {
	case unicode.Is(unicode.Zs, r):
		return ' '
	case r == '\u200B' || r == '\u2060' || r == '\uFEFF' || unicode.Is(unicode.Bidi_Control, r):
		return -1
	default:
		return r
	}
}

var nestingMarks = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t])){200}`)
})

// checkNesting keeps out a depth at which the parser would take minutes.
func checkNesting(source []byte) error {
	number := 0
	for content := range bytes.Lines(source) {
		number++
		if len(content) >= 200 && nestingMarks().Match(content) {
			return refuse(problemAt(number, "quotes or lists are nested 200 deep; remove the marks that start this line"))
		}
	}
	return nil
}

type markdownReader struct {
	document
	source  []byte
	index   lineIndex
	doubted int // the lines that doubtExamples has already covered
}

func (r *markdownReader) readChildren(parent ast.Node, listDepth int) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.List:
			r.readChildren(node, listDepth+1)
		case *ast.Heading:
			// An underline makes a heading of the whole paragraph above it;
			// the writer meant its last line.
			if lines := r.add(node, roleProse, node.Level); len(lines) > 0 {
				lines[len(lines)-1].role = roleHeading
			}
		case *ast.Paragraph, *ast.TextBlock:
			r.readParagraph(node, listDepth)
		case *ast.CodeBlock:
			r.add(node, roleIndented, 0)
		case *ast.FencedCodeBlock:
			r.readFence(node)
		case *ast.HTMLBlock:
			r.readHTML(node)
		default:
			r.readChildren(node, listDepth)
		}
	}
}

func (r *markdownReader) readParagraph(node ast.Node, listDepth int) {
	if listDepth == 0 {
		r.add(node, roleProse, 0)
		return
	}
	lines := r.add(node, roleItemRest, listDepth)
	if len(lines) > 0 && node.PreviousSibling() == nil {
		lines[0].role = roleItem
		list, ok := node.Parent().Parent().(*ast.List)
		lines[0].numbered = ok && list.IsOrdered()
	}
}

// add appends the lines of a block and returns them for amendment.
func (r *markdownReader) add(node ast.Node, role role, level int) []line {
	first := len(r.lines)
	for i := range node.Lines().Len() {
		r.addSegment(node.Lines().At(i), role, level)
	}
	return r.lines[first:]
}

func (r *markdownReader) addSegment(segment mdtext.Segment, role role, level int) {
	// Once the parser has seen the indentation, a tab is only a space.
	content := strings.ReplaceAll(string(r.source[segment.Start:segment.Stop]), "\t", " ")
	if role != roleExample && strings.Contains(content, "-->") {
		content = inlineComment().ReplaceAllString(content, "")
	}
	number := r.index.lineOf(segment.Start)
	r.lines = append(r.lines, line{number: number, role: role, level: level, text: strings.TrimSpace(content), typed: r.sourceLine(number)})
}

// sourceLine returns a line as it was typed, or "" past the end of the file.
func (r *markdownReader) sourceLine(number int) string {
	if number > len(r.index) {
		return ""
	}
	content, _, _ := bytes.Cut(r.source[r.index[number-1]:], []byte("\n"))
	return string(content)
}

// withoutEmphasis unwraps the bold, italic or code span that a heading starts
// with. Later marks belong to the title, which may hold a glob or a snake_case name.
func withoutEmphasis(heading string) string {
	rest := strings.TrimLeft(heading, "*_`")
	mark := strings.TrimSuffix(heading, rest)
	if inside, after, closed := strings.Cut(rest, mark); mark != "" && closed {
		return strings.TrimSpace(inside + after)
	}
	return heading
}
