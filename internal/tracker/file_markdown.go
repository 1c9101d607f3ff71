package tracker

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	source "github.com/yuin/goldmark/text"
	"go.yaml.in/yaml/v3"

	"flow/internal/problem"
)

const frontMatterHint = "Write it as name: value lines between two lines of ---, with quotes around a value that holds ': '."

// The parsers of Markdown and YAML take far more time and memory than the size of a text that is nested or repeats itself.
const (
	headingWithin  = 16 << 10 // bytes at the start of a file
	maxFrontMatter = 256 << 10
)

func startsAsMarkdown(start string) bool {
	first := trimBlank(upTo(start, "\n"))
	_, _, leads := firstHeading(start[:min(len(start), 4096)])
	return first == "---" || leads && findHeader(start).parts < 2
}

// readMarkdown reads one ticket.
func readMarkdown(saved string) ([]fileRow, *problem.Error) {
	matter, body, fault := cutFrontMatter(saved)
	if fault != nil {
		return nil, fault
	}
	row, fault := frontMatterRow(matter)
	if fault != nil {
		return nil, fault
	}
	heading, rest, leads := firstHeading(body)
	title := cmp.Or(row.first(synonyms{"title"}), row.first(titleNames), heading)
	if title == "" {
		return nil, badFile("Start it with a heading, such as # Export as CSV.", "it has no heading, and no title in front matter")
	} else if leads && heading == title {
		body = rest
	}
	description := row.all(bodyNames)
	row.add("title", title)
	row.values["description"] = description
	row.add("description", body)
	return []fileRow{row}, nil
}

// cutFrontMatter keeps the lines before the matter as blank ones, so that YAML's line numbers are the file's.
func cutFrontMatter(saved string) (matter, body string, _ *problem.Error) {
	start := strings.TrimLeft(saved, " \t\n")
	opening, rest, _ := strings.Cut(start, "\n")
	if trimBlank(opening) != "---" {
		return "", saved, nil
	}
	end := 0
	for line := range strings.Lines(rest) {
		if mark := strings.TrimRight(line, " \t\n"); mark == "---" || mark == "..." {
			return strings.Repeat("\n", lineAt(saved, len(saved)-len(start))) + rest[:end], rest[end+len(line):], nil
		}
		end += len(line)
	}
	return "", "", badFile(frontMatterHint, "its front matter is not closed")
}

func frontMatterRow(matter string) (fileRow, *problem.Error) {
	row := fileRow{where: "line 1"}
	if len(matter) > maxFrontMatter {
		return row, badFile("Put the ticket's text below it.", "its front matter is over %d KiB", maxFrontMatter>>10)
	}
	room := 2 * maxFrontMatter // for what aliases repeat
	var document yaml.Node     // not a map, in which 007 would become a number
	if err := yaml.Unmarshal([]byte(matter), &document); err != nil {
		return row, badFile(frontMatterHint, "its front matter is not valid: %v", err)
	} else if len(document.Content) == 0 {
		return row, nil
	} else if document.Content[0].Kind != yaml.MappingNode {
		return row, badFile(frontMatterHint, "its front matter has no names and values")
	}
	for pairs := document.Content[0].Content; len(pairs) > 1; pairs = pairs[2:] {
		name, value := foldName(pairs[0].Value), cmp.Or(pairs[1].Alias, pairs[1])
		row.spell(name, pairs[0].Value)
		items, add := []*yaml.Node{value}, row.addJoined
		if value.Kind == yaml.SequenceNode {
			items, add = value.Content, row.add
		}
		for _, item := range items {
			if room -= 1 + len(item.Value); room < 0 {
				return row, badFile("Use fewer of them.", "its front matter is too large once its aliases are expanded")
			}
			if item.Kind != yaml.ScalarNode && isTicketPart(name) {
				row.where, row.fault = fmt.Sprint("line ", item.Line), fmt.Sprintf("its %s is not text", name)
			} else if item.Tag != "!!null" {
				add(name, asTyped(item))
			}
		}
	}
	return row, nil
}

// asTyped keeps the end of "Crash after #12", which is a comment to YAML.
func asTyped(scalar *yaml.Node) string {
	if comment := scalar.LineComment; scalar.Style == 0 && len(comment) > 1 && allDigits(comment[1:2]) {
		return scalar.Value + " " + comment
	}
	return scalar.Value
}

// firstHeading returns a heading's words, the text after it, and whether nothing comes before it.
func firstHeading(body string) (heading, rest string, leads bool) {
	content := []byte(body[:min(len(body), headingWithin)])
	blocks := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...), parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...))
	for node := blocks.Parse(source.NewReader(content)).FirstChild(); node != nil; node = node.NextSibling() {
		if node.Kind() != ast.KindHeading || node.Lines().Len() == 0 {
			continue
		}
		first, last := node.Lines().At(0), node.Lines().At(node.Lines().Len()-1)
		_, rest, _ = strings.Cut(body[last.Start:], "\n")
		if len(body)-len(rest) > len(content) { // only a part of it was read
			break
		}
		if before := strings.TrimRight(body[:first.Start], " \t"); !strings.HasSuffix(before, "#") {
			_, rest, _ = strings.Cut(rest, "\n") // the underline
		}
		return trimBlank(body[first.Start:last.Stop]), rest, strings.Trim(body[:first.Start], "# \t\n") == ""
	}
	return "", body, false
}
