package tracker

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"flow/internal/text"
)

// markdown renders a node. One of an unknown type gives whatever text it holds.
func (n adfNode) markdown() string {
	switch n.Type {
	case "text":
		return n.marked()
	case "hardBreak":
		return "  \n"
	case "mention":
		return "@" + strings.TrimPrefix(n.attr("text", "id"), "@")
	case "date":
		if milliseconds, err := strconv.ParseInt(n.attr("timestamp"), 10, 64); err == nil {
			return time.UnixMilli(milliseconds).UTC().Format(time.DateOnly)
		}
		return n.attr("timestamp")
	case "media", "mediaInline":
		return "[attachment: " + n.attr("alt", "url", "id") + "]"
	case "rule":
		return "---"
	case "heading":
		level, _ := strconv.Atoi(n.attr("level"))
		return strings.Repeat("#", min(max(level, 1), 6)) + " " + n.inside("\n\n")
	case "codeBlock":
		return strings.Replace(text.Fence(n.words()), "\n", strings.ReplaceAll(withoutSpace(n.attr("language")), "`", "")+"\n", 1)
	case "blockquote", "panel":
		return hang("> ", "> ", n.inside("\n\n"))
	case "bulletList", "orderedList", "taskList", "decisionList":
		return n.list()
	case "table":
		return n.table()
	case "expand", "nestedExpand":
		return strings.TrimSpace(n.attr("title") + "\n\n" + n.inside("\n\n"))
	}
	return cmp.Or(n.Text+n.inside("\n\n"), n.attr("text", "shortName", "url"))
}

// inside renders the children, with a gap between blocks.
func (n adfNode) inside(gap string) string {
	inline := n.Type == "paragraph" || slices.ContainsFunc(n.Content, func(child adfNode) bool { return child.Type == "text" })
	var all strings.Builder
	for _, child := range n.Content {
		part := child.markdown()
		switch {
		case inline || part == "" || all.Len() == 0:
		case n.Type == "listItem" && strings.HasSuffix(child.Type, "List"):
			all.WriteString("\n")
		default:
			all.WriteString(gap)
		}
		all.WriteString(part)
	}
	return all.String()
}

// marked keeps spaces outside the marks, where Markdown needs them.
func (n adfNode) marked() string {
	core := strings.TrimSpace(n.Text)
	if core == "" {
		return n.Text
	}
	before, after, _ := strings.Cut(n.Text, core)
	for _, style := range []struct{ mark, sign string }{{"code", ""}, {"em", "*"}, {"strong", "**"}, {"strike", "~~"}, {"link", ""}} {
		switch at := slices.IndexFunc(n.Marks, func(mark adfNode) bool { return mark.Type == style.mark }); {
		case at < 0:
		case style.mark == "code":
			core = text.Code(core)
		case style.mark == "link":
			core = "[" + core + "](" + strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29").Replace(n.Marks[at].attr("href")) + ")"
		default:
			core = style.sign + core + style.sign
		}
	}
	return before + core + after
}

func (n adfNode) list() string {
	first, _ := strconv.Atoi(cmp.Or(n.attr("order"), "1"))
	var items []string
	for i, item := range n.Content {
		bullet, box := "- ", ""
		switch {
		case item.Type == n.Type: // a task list nests with no item around it
			items = append(items, hang("  ", "  ", item.list()))
			continue
		case n.Type == "orderedList":
			bullet = strconv.Itoa(first+i) + ". "
		case item.Type == "taskItem" && item.attr("state") == "DONE":
			box = "[x] "
		case item.Type == "taskItem":
			box = "[ ] "
		}
		items = append(items, hang(bullet+box, strings.Repeat(" ", len(bullet)), item.markdown()))
	}
	return strings.Join(items, "\n")
}

// table makes the first row the header, since Markdown has no table without one.
func (n adfNode) table() string {
	oneLine := strings.NewReplacer("|", `\|`, "  \n", "<br>", "\n", "<br>")
	width := 0
	for _, row := range n.Content {
		width = max(width, len(row.Content))
	}
	var lines []string
	for i, row := range n.Content {
		const widestFilled = 100 // Markdown needs only the header filled up, and one vast row must not widen all the others
		if i > 0 && width > widestFilled {
			width = widestFilled
		}
		cells := make([]string, max(width, len(row.Content)))
		for column, cell := range row.Content {
			cells[column] = oneLine.Replace(cell.inside("\n"))
		}
		lines = append(lines, "| "+strings.Join(cells, " | ")+" |")
		if i == 0 {
			lines = append(lines, "|"+strings.Repeat(" --- |", width))
		}
	}
	return strings.Join(lines, "\n")
}

// hang puts one prefix before the first line, and another before the rest.
func hang(first, rest, s string) string {
	lines, prefix := strings.Split(s, "\n"), first
	for i, line := range lines {
		if line == "" {
			prefix = strings.TrimRight(prefix, " ")
		}
		lines[i], prefix = prefix+line, rest
	}
	return strings.Join(lines, "\n")
}
