package contract

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// tableRow is a row of a table, with the table's first row as its header.
type tableRow struct {
	cells, header []string
	table         int // the line on which the table starts
}

var (
	tableRule = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[ :|-]*-[ :|-]*$`) })
	// statementColumns name the column that says what is required, the best first.
	statementColumns = sync.OnceValue(func() []*regexp.Regexp {
		return []*regexp.Regexp{
			regexp.MustCompile(`(?i)^\PL*(?:functional )?(?:` + requirementWords + `)s?(?: text| description| statement)?\PL*$`),
			regexp.MustCompile(`(?i)description|statement|criteri|text|behaviou?r`),
		}
	})
)

// tableRows returns the rows of all tables by their lines. The bars at a row's ends may be left out.
func tableRows(lines []line) map[int]tableRow {
	rows := map[int]tableRow{}
	for i, l := range lines {
		if l.role != roleProse && l.role != roleItemRest || !strings.Contains(l.text, "|") {
			continue
		}
		cells := tableCells(l.text)
		above, continues := rows[l.number-1]
		isRuled := i+1 < len(lines) && tableRule().MatchString(lines[i+1].text)
		switch {
		case continues:
			rows[l.number] = tableRow{cells: cells, header: above.header, table: above.table}
		case isRuled || strings.HasPrefix(l.text, "|"):
			rows[l.number] = tableRow{cells: cells, header: cells, table: l.number}
		}
	}
	return rows
}

func tableCells(row string) []string {
	const escapedBar = "\x00" // in no text that was decoded
	row = strings.ReplaceAll(row, `\|`, escapedBar)
	cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(row, "|"), "|"), "|")
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(strings.TrimSpace(cell), escapedBar, "|")
	}
	return cells
}

// entries returns the row as list items of the form "id: text", one for each column in which an id may stand.
func (r tableRow) entries() []string {
	const idColumns = 2 // a row's number or its area may come first
	var entries []string
	for column := range min(idColumns, len(r.cells)-1) {
		id := strings.TrimRight(withoutEmphasis(r.cells[column]), ":.")
		entries = append(entries, id+": "+r.statement(column))
	}
	return entries
}

// statement returns the cell that says what the id in a column stands for.
func (r tableRow) statement(idColumn int) string {
	named := r.header[min(idColumn+1, len(r.header)):min(len(r.cells), len(r.header))]
	for _, name := range statementColumns() {
		if at := slices.IndexFunc(named, name.MatchString); at >= 0 {
			return r.cells[idColumn+1+at]
		}
	}
	return r.cells[idColumn+1]
}
