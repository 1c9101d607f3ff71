package report

import (
	_ "embed" // for the page
	"fmt"
	"html/template"
	"strconv"
	"strings"
	"time"

	"flow/internal/text"
)

// maxListed bounds the tasks on a page; the JSON has them all.
const maxListed = 50

// chart is a list of bars.
type chart struct {
	Title, Unit, Empty string
	Bars               []bar
}

type bar struct {
	Name, Label string
	value       float64
}

// Share is a bar's length, as a percentage of the longest.
func (c chart) Share(b bar) float64 {
	longest := 0.0
	for _, other := range c.Bars {
		longest = max(longest, other.value)
	}
	if longest == 0 {
		return 0
	}
	return 100 * b.value / longest
}

func (f *Figures) charts() []chart {
	counted := func(title, unit, empty string, counts []Count) chart {
		c := chart{Title: title, Unit: unit, Empty: empty}
		for _, count := range counts {
			c.Bars = append(c.Bars, bar{Name: text.Line(count.Name), Label: strconv.Itoa(count.Count), value: float64(count.Count)})
		}
		return c
	}
	stays := chart{Title: "Median time per state", Unit: "Median", Empty: "No task yet."}
	for _, stay := range f.States {
		stays.Bars = append(stays.Bars, bar{Name: string(stay.State), Label: span(stay.Seconds), value: stay.Seconds})
	}
	return []chart{
		stays,
		counted("Failures caught per gate", "Failures", "No gate has failed.", f.Caught),
		counted("Findings per rule", "Findings", "No rule has found anything.", f.Rules),
		counted("Refusals per guard", "Refusals", "No hook has refused anything.", f.Guards),
		counted("Flaky checks", "Times", "None.", f.Flaky),
	}
}

func span(seconds float64) string {
	switch d := time.Duration(seconds * float64(time.Second)); {
	case d < time.Minute:
		return fmt.Sprintf("%.1f s", seconds)
	case d < time.Hour:
		return fmt.Sprintf("%.0f min", d.Minutes())
	case d < 48*time.Hour:
		return fmt.Sprintf("%.1f h", d.Hours())
	default:
		return fmt.Sprintf("%.1f days", d.Hours()/24)
	}
}

// headlines are pairs of a figure and what it counts.
func (f *Figures) headlines() [][]string {
	rate := "none yet"
	if f.Judged > 0 {
		rate = fmt.Sprintf("%.0f%%", 100*float64(f.FirstPass)/float64(f.Judged))
	}
	return [][]string{
		{"Tasks", strconv.Itoa(f.Tasks)}, {"Merged", strconv.Itoa(f.Merged)},
		{fmt.Sprintf("First-pass rate, of %d", f.Judged), rate},
		{"Failed attempts", strconv.Itoa(f.Attempts)}, {"Reviewer misses", strconv.Itoa(len(f.Misses))},
		{"Reported cost", fmt.Sprintf("$%.2f", f.CostUSD)},
	}
}

const idleNote = "These ran in the last 30 days and caught nothing. " +
	"Over many tasks, that makes them dead weight or the reason why nothing was tried; over a few, it says little."

// Markdown is the figures as tables.
func (f *Figures) Markdown() string {
	var p page
	p.paragraph("# All tasks")
	if len(f.LeftOut) > 0 {
		p.paragraph("Damaged, and left out: %s", text.List(f.LeftOut))
	}
	p.table("", []string{"Figure", "Value"}, f.headlines())
	for _, c := range f.charts() {
		var rows [][]string
		for _, b := range c.Bars {
			rows = append(rows, []string{b.Name, b.Label})
		}
		p.table(c.Title, []string{"Name", c.Unit}, rows)
		if len(rows) == 0 {
			p.paragraph("## %s\n\n%s", c.Title, c.Empty)
		}
	}
	var misses, tasks [][]string
	for _, miss := range f.Misses {
		misses = append(misses, []string{string(miss.Task), quote(miss.Bug)})
	}
	p.table("Reviewer misses", []string{"Task", "Bug"}, misses)
	for _, task := range f.PerTask[:min(len(f.PerTask), maxListed)] {
		tasks = append(tasks, []string{
			string(task.ID), task.State, strconv.Itoa(task.Attempts),
			strconv.FormatInt(task.Tokens, 10), fmt.Sprintf("$%.2f", task.CostUSD),
		})
	}
	p.table("Cost per task", []string{"Task", "State", "Failed attempts", "Tokens", "Cost"}, tasks)
	if len(f.Idle) > 0 {
		p.paragraph("## Caught nothing lately\n\n%s\n\n- %s", idleNote, strings.Join(foldRules(f.Idle), "\n- "))
	}
	return p.finish()
}

// foldRules puts hygiene's rules, which come last, on one line.
func foldRules(components []string) (lines []string) {
	for _, component := range components {
		rule, isRule := strings.CutPrefix(component, rulePrefix)
		if isRule && len(lines) > 0 && strings.HasPrefix(lines[len(lines)-1], rulePrefix) {
			lines[len(lines)-1] += ", " + rule
		} else {
			lines = append(lines, component)
		}
	}
	return lines
}

//go:embed figures.html
var htmlPage string

// HTML is one page that needs nothing else: no script, font or image.
func (f *Figures) HTML() (string, error) {
	layout, err := template.New("page").Funcs(template.FuncMap{"line": text.Line}).Parse(htmlPage)
	if err != nil {
		return "", err
	}
	var filled strings.Builder
	err = layout.Execute(&filled, struct {
		*Figures
		Headlines [][]string
		Charts    []chart
		Listed    []TaskFigures
		IdleNote  string
	}{f, f.headlines(), f.charts(), f.PerTask[:min(len(f.PerTask), maxListed)], idleNote})
	return filled.String(), err
}
