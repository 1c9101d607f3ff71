package report

import (
	"embed"
	"fmt"
	"html/template"
	"strings"

	"flow/internal/text"
	"flow/ledger"
)

//go:embed *.html
var templates embed.FS

// fill returns one page that needs nothing else: no script, font or image.
func fill[T any](name string, content T) (string, error) {
	layout, err := template.New(name).Funcs(template.FuncMap{"line": text.Line, "count": text.Count}).ParseFS(templates, "*.html")
	if err != nil {
		return "", fmt.Errorf("read the page's template: %w", err)
	}
	var filled strings.Builder
	if err := layout.Execute(&filled, content); err != nil {
		return "", fmt.Errorf("write the page: %w", err)
	}
	return filled.String(), nil
}

// taskView is a task's evidence as the templates take it.
type taskView struct {
	ID     ledger.TaskID
	Title  string
	Tone   style
	Top    section
	Open   []section
	Diff   diffView
	Folded []section
}

func (e *Evidence) view(limit budget, anchorPrefix string) taskView {
	diff, links := e.diffWithin(limit, anchorPrefix)
	sections := e.sections(links)
	view := taskView{ID: e.ID, Title: text.Line(e.Title), Tone: e.tone(), Top: sections[0], Diff: diff}
	for _, s := range sections[1:] {
		switch {
		case len(s.Blocks) == 0:
		case s.Folded:
			view.Folded = append(view.Folded, s)
		default:
			view.Open = append(view.Open, s)
		}
	}
	return view
}

// HTML is the page of Markdown, with the diff and its unproved lines.
func (e *Evidence) HTML() (string, error) { return fill("task.html", e.view(ownPageBudget, "")) }
