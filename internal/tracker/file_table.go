package tracker

import (
	"fmt"
	"slices"
	"strings"

	"flow/internal/problem"
	"flow/internal/text"
)

// headerSearch is how many rows that are not empty may come before the header.
const headerSearch = 50

// tableHeader is the row that names the columns.
type tableHeader struct {
	csvDialect
	csvRecord
	names []string // folded
	parts int      // how many parts of a ticket it names; 0 without a title
}

func (d csvDialect) asHeader(record csvRecord) tableHeader {
	header := tableHeader{csvDialect: d, csvRecord: record}
	for _, cell := range record.cells {
		header.names = append(header.names, foldName(cell))
	}
	if titleNames.among(header.names) && !record.unclosed {
		for _, part := range ticketParts {
			if part.among(header.names) {
				header.parts++
			}
		}
	}
	return header
}

// beats prefers the first row that names a title and something more, and else the widest with a title.
func (h tableHeader) beats(other tableHeader) bool {
	if h.parts > 1 && other.parts > 1 {
		return h.line < other.line
	}
	return h.parts > other.parts || h.parts == other.parts && h.parts > 0 && h.filled() > other.filled()
}

// replaces tells the header of a joined file from a ticket whose cells happen to be names of columns.
func (h tableHeader) replaces(earlier tableHeader) bool {
	sharesName := slices.ContainsFunc(h.names, func(name string) bool { return name != "" && slices.Contains(earlier.names, name) })
	return slices.Equal(h.names, earlier.names) || h.parts >= max(earlier.parts, 2) && (sharesName || h.parts > 2)
}

func findHeader(saved string) (best tableHeader) {
	delimiters := ",;\t|"
	if declared, found := strings.CutPrefix(strings.ToLower(strings.TrimLeft(upTo(saved, "\n"), `"`)), "sep="); found && declared != "" {
		delimiters = declared[:1] + delimiters
	}
	for _, delimiter := range []byte(delimiters) {
		dialect, seen := csvDialect{delimiter}, 0
		for record := range dialect.records(saved) {
			if header := dialect.asHeader(record); header.beats(best) {
				best = header
			}
			if seen += min(record.filled(), 1); seen > headerSearch {
				break
			}
		}
	}
	return best
}

func readTable(saved string) ([]fileRow, *problem.Error) {
	header := findHeader(saved)
	if header.parts == 0 {
		return nil, badFile("Give it a header row such as Key,Title,Description. flow also reads JSON, JSON Lines, and Markdown that starts with a heading.",
			"no row names a Title or Summary column; it starts with %q", text.Shorten(upTo(trimBlank(saved), "\n"), 80))
	}
	var rows []fileRow
	adrift := false // from an unclosed quote to the next whole row
	for record := range header.records(saved) {
		if record.filled() == 0 && !record.unclosed || record.row == header.row || isJiraFooter(record) {
			continue
		}
		if record.row < header.row {
			if record.filled() >= max(header.filled(), 3) {
				rows = append(rows, fileRow{where: record.place(), fault: fmt.Sprintf("it stands above the header, which is %s", header.place())})
			}
			continue
		}
		if again := header.asHeader(record); again.replaces(header) {
			header = again
			continue
		}
		adrift = record.unclosed || adrift && len(record.cells) < len(header.cells)
		rows = append(rows, header.read(record, adrift))
	}
	return rows, nil
}

func isJiraFooter(record csvRecord) bool {
	line := strings.ToLower(strings.TrimLeft(record.raw, "\",;\t "))
	return strings.HasPrefix(line, "generated at ") && strings.Contains(upTo(line, "\n"), " using jira") && record.filled() <= 2
}

func (r csvRecord) place() string {
	if r.line != r.row {
		return fmt.Sprintf("row %d (line %d)", r.row, r.line)
	}
	return fmt.Sprintf("row %d", r.row)
}

func (h tableHeader) read(record csvRecord, adrift bool) fileRow {
	row := fileRow{where: record.place()}
	width := len(h.names)
	for i, name := range h.names {
		if i < len(record.cells) {
			row.addJoined(name, record.cells[i])
			row.spell(name, h.cells[i])
		} else {
			row.add(name, "")
		}
	}
	switch key := row.first(keyNames); {
	case record.unclosed:
		row.fault = `a quote in it is not closed; close it, and write a quote inside a cell as ""`
	case adrift:
		row.fault = "it is short and follows an unclosed quote, so it may be a part of that cell"
	case len(record.cells) > width && strings.Join(record.cells[width:], "") != "":
		row.fault = fmt.Sprintf("it has %d cells and the header has %d; put quotes around a cell that holds %q", len(record.cells), width, h.delimiter)
	case len(record.cells) < width && key == "" && keyNames.among(h.names):
		row.fault = "it is short and has no key; put quotes around a cell that holds a line break"
	case h.swallows(record, key):
		row.fault = fmt.Sprintf("a quote in it runs on to line %d, over what look like other rows; none of them was taken", record.line+strings.Count(record.raw, "\n"))
	}
	return row
}

// swallows reports whether two stray quotes seem to have made one cell of several rows.
// The sign is a line as wide as the header with a key like this row's, or without keys, all lines that wide.
func (h tableHeader) swallows(record csvRecord, key string) bool {
	lines := strings.Split(record.raw, "\n")
	delimiter, width := string(h.delimiter), len(h.names)
	column := slices.IndexFunc(h.names, func(name string) bool { return slices.Contains(keyNames, name) })
	if column < 0 {
		return len(lines) > 1 && width > 2 && !slices.ContainsFunc(lines, func(line string) bool {
			return strings.Count(line, delimiter)-strings.Count(line, delimiter+" ") != width-1
		})
	}
	stem := func(key string) string { return strings.TrimRight(key, "0123456789") }
	return slices.ContainsFunc(lines[1:], func(line string) bool {
		cells := strings.Split(line, delimiter)
		if len(cells) < width {
			return false
		}
		other := trimBlank(cells[column])
		isAlike := other != key && other != stem(other) && stem(other) == stem(key)
		return isAlike && (stem(key) != "" || len(cells) == width && !strings.Contains(line, delimiter+" "))
	})
}
