package report

import (
	"fmt"
	"strings"

	"flow/internal/text"
)

// markdown writes a page in which others' words are code spans, and so never markup, links or mentions.
func markdown(title phrase, sections []section) string {
	parts := []string{"# " + title.markdown()}
	for _, s := range sections {
		switch {
		case len(s.Blocks) == 0:
			continue
		case s.Folded:
			parts = append(parts, "<details><summary>"+s.Title+"</summary>")
		case s.Title != "":
			parts = append(parts, "## "+s.Title)
		}
		for _, b := range s.Blocks {
			parts = append(parts, b.markdown())
		}
		if s.Folded {
			parts = append(parts, "</details>")
		}
	}
	return strings.Join(parts, "\n\n") + "\n"
}

func (b block) markdown() string {
	var lines []string
	switch {
	case b.Output != "":
		return text.Fence(b.Output)
	case b.Items != nil:
		for i, entry := range b.Items {
			number := fmt.Sprintf("%d. ", i+1)
			lines = append(lines, number+entry.Text.markdown())
			for _, under := range entry.Under {
				lines = append(lines, strings.Repeat(" ", len(number))+"- "+under.markdown())
			}
		}
	case b.Rows != nil:
		lines = append(lines, "| "+strings.Join(b.Header, " | ")+" |", "|"+strings.Repeat("---|", len(b.Header)))
		for _, row := range b.Rows {
			var cells []string
			for _, cell := range row {
				cells = append(cells, strings.ReplaceAll(cell.markdown(), "|", `\|`))
			}
			lines = append(lines, "| "+strings.Join(cells, " | ")+" |")
		}
	default:
		return b.Text.markdown()
	}
	return strings.Join(lines, "\n")
}

func (p phrase) markdown() string {
	var line strings.Builder
	for _, r := range p {
		switch {
		case r.Link == r.Text && r.Link != "":
			line.WriteString("<" + r.Link + ">")
		case r.Style == prose || r.Style == literal:
			line.WriteString(text.Code(r.Text))
		case r.Style == strong || r.Style == bad || r.Style == caution:
			line.WriteString("**" + r.Text + "**")
		default:
			line.WriteString(r.Text)
		}
	}
	return strings.TrimSpace(line.String())
}
