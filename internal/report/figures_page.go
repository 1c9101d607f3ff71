package report

import (
	"fmt"
	"slices"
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
	headlines := [][]string{
		{"Tasks", strconv.Itoa(f.Tasks)}, {"Merged", strconv.Itoa(f.Merged)},
		{fmt.Sprintf("First-pass rate, of %d", f.Judged), rate},
		{"Failed attempts", strconv.Itoa(f.Attempts)}, {"Reviewer misses", strconv.Itoa(len(f.Misses))},
	}
	if f.CostUSD > 0 {
		headlines = append(headlines, []string{"Reported cost", dollars(f.CostUSD)})
	}
	return headlines
}

// dollars is empty where no cost was reported, which does not mean that there was none.
func dollars(cost float64) string {
	switch {
	case cost <= 0:
		return ""
	case cost < 0.005:
		return "under $0.01"
	}
	return fmt.Sprintf("$%.2f", cost)
}

// Listed returns the tasks that a page lists: the open ones first, and otherwise the costliest.
func (f *Figures) Listed() []TaskFigures {
	openFirst := func(a, b TaskFigures) int { return one(a.isClosed) - one(b.isClosed) }
	return firstOf(slices.SortedStableFunc(slices.Values(f.PerTask), openFirst), maxListed)
}

// tasksSection has a column for tokens, and one for cost, only if an agent reported any. It links to the evidence that it is given.
func (f *Figures) tasksSection(pages []*Evidence) section {
	s, header := section{Title: "Tasks"}, []string{"Task", "Title", "State", "Failed attempts"}
	hasTokens := slices.ContainsFunc(f.Listed(), func(task TaskFigures) bool { return task.Tokens > 0 })
	if hasTokens {
		header = append(header, "Tokens")
	}
	if f.CostUSD > 0 {
		header = append(header, "Cost")
	}
	var rows [][]phrase
	for _, task := range f.Listed() {
		id := own(plain, task.ID)
		if slices.ContainsFunc(pages, func(page *Evidence) bool { return page.ID == task.ID }) {
			id[0].Link = "#task-" + string(task.ID)
		}
		row := []phrase{id, quote(task.Title), own(plain, task.State), own(plain, strconv.Itoa(task.Attempts))}
		if task.Tokens > 0 {
			row = append(row, own(plain, strconv.FormatInt(task.Tokens, 10)))
		} else if hasTokens {
			row = append(row, nil)
		}
		if f.CostUSD > 0 {
			row = append(row, own(plain, dollars(task.CostUSD)))
		}
		rows = append(rows, row)
	}
	s.table(rows, header...)
	s.countRest(len(f.PerTask)-len(rows), "task")
	return s
}

const idleNote = "These ran in the last 30 days and objected to nothing. They may be the very reason why nothing was tried."

// Markdown is the figures as tables.
func (f *Figures) Markdown() string {
	var top section
	if len(f.LeftOut) > 0 {
		top.paragraph("Damaged, and left out: %s", own(plain, text.List(f.LeftOut)))
	}
	var headlines, misses [][]phrase
	for _, headline := range f.headlines() {
		headlines = append(headlines, []phrase{own(plain, headline[0]), own(plain, headline[1])})
	}
	top.table(headlines, "Figure", "Value")
	tasks := f.tasksSection(nil)
	if len(f.PerTask) > 0 {
		tasks.paragraph("%s shows the evidence for one of them.", code("flow report ID"))
	}
	sections := []section{top, tasks}
	for _, c := range f.charts() {
		sections = append(sections, c.section())
	}
	missed, idle := section{Title: "Reviewer misses"}, section{Title: "Caught nothing lately"}
	for _, miss := range f.Misses {
		misses = append(misses, []phrase{own(plain, miss.Task), quote(miss.Bug)})
	}
	missed.table(misses, "Task", "Bug")
	if len(f.Idle) > 0 {
		idle.paragraph("%s\n\n- %s", say(idleNote), own(plain, strings.Join(foldRules(f.Idle), "\n- ")))
	}
	return markdown(say("All tasks"), append(sections, missed, idle))
}

func (c chart) section() section {
	s := section{Title: c.Title}
	var rows [][]phrase
	for _, b := range c.Bars {
		rows = append(rows, []phrase{own(plain, b.Name), own(plain, b.Label)})
	}
	s.table(rows, "Name", c.Unit)
	if len(rows) == 0 {
		s.paragraph("%s", own(plain, c.Empty))
	}
	return s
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

// HTML is the figures with charts. It holds the tasks' own pages too, so that its links work wherever it is sent.
func (f *Figures) HTML(pages []*Evidence) (string, error) {
	var views []taskView
	for _, page := range pages {
		views = append(views, page.view(sharedPageBudget, fmt.Sprintf("diff-%d-", len(views)+1)))
	}
	return fill("figures.html", struct {
		*Figures
		Headlines [][]string
		Charts    []chart
		Tasks     section
		Pages     []taskView
		IdleNote  string
	}{f, f.headlines(), f.charts(), f.tasksSection(pages), views, idleNote})
}
