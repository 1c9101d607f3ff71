package tracker

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"flow/internal/problem"
)

// nestedNames are the members that stand for an object, such as a label or a priority.
var nestedNames = synonyms{"name", "title", "value", "nodes"}

// jsonMembers is an object by its folded names.
type jsonMembers map[string]json.RawMessage

func startsAsJSON(start string) bool {
	inside := strings.TrimSpace(start[1:])
	return start[0] == '{' && strings.HasPrefix(inside, `"`) || start[0] == '[' && (strings.HasPrefix(inside, "{") || inside == "]")
}

// readJSON reads one value or several in a row, which covers JSON Lines and joined pages.
func readJSON(saved string) ([]fileRow, *problem.Error) {
	var rows []fileRow
	decoder := json.NewDecoder(strings.NewReader(saved))
	for line, end := 1, 0; ; {
		var value json.RawMessage
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil && isJSONLines(saved) {
			return readJSONLines(saved), nil
		} else if err != nil {
			return nil, notJSON(saved, end)
		}
		start := int(decoder.InputOffset()) - len(value)
		line += strings.Count(saved[end:start], "\n")
		more, fault := jsonRows(value, line, end == 0)
		if fault != nil {
			return nil, fault
		}
		rows = append(rows, more...)
		line, end = line+strings.Count(string(value), "\n"), start+len(value)
	}
}

// notJSON names the fault in the value that starts at an offset.
func notJSON(saved string, offset int) *problem.Error {
	err := json.Unmarshal([]byte(saved[offset:]), new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset += max(int(syntax.Offset)-1, 0)
	}
	return badFile("Correct that, or export the tickets again.", "line %d is not valid JSON: %v", lineAt(saved, offset), err)
}

// isJSONLines tells a file with a bad line from one broken document.
func isJSONLines(saved string) bool {
	if start := trimBlank(saved); start == "" || start[0] == '[' || strings.HasSuffix(upTo(start, "\n"), "[") || upTo(start, "\n") == "{" {
		return false
	}
	for line := range strings.Lines(saved) {
		if line = trimBlank(line); strings.HasPrefix(line, "{") && json.Valid([]byte(line)) {
			return true
		}
	}
	return false
}

func readJSONLines(saved string) (rows []fileRow) {
	for i, line := range strings.Split(saved, "\n") {
		var value json.RawMessage
		if line = trimBlank(line); line == "" {
			continue
		} else if err := json.Unmarshal([]byte(line), &value); err != nil {
			rows = append(rows, fileRow{where: fmt.Sprint("line ", i+1), fault: "it is not valid JSON: " + err.Error()})
		} else if more, fault := jsonRows(value, i+1, false); fault != nil {
			rows = append(rows, fileRow{where: fmt.Sprint("line ", i+1), fault: fault.Message})
		} else {
			rows = append(rows, more...)
		}
	}
	return rows
}

func jsonRows(value json.RawMessage, line int, isFirst bool) (rows []fileRow, _ *problem.Error) {
	items, isList, fault := ticketList(value)
	if fault != nil {
		return nil, fault
	}
	if !isList {
		return []fileRow{jsonRow(value, fmt.Sprint("line ", line))}, nil
	}
	for i, item := range items {
		where := fmt.Sprint("item ", i+1)
		if !isFirst {
			where += fmt.Sprint(" of the list at line ", line)
		}
		rows = append(rows, jsonRow(item, where))
	}
	if len(rows) > 0 && rows[0].has("idlist") {
		addBoardLists(rows, membersOf(value))
	}
	return rows, nil
}

// membersOf returns nil for a value that is no object.
func membersOf(value json.RawMessage) jsonMembers {
	var written map[string]json.RawMessage
	if json.Unmarshal(value, &written) != nil || written == nil {
		return nil
	}
	members := jsonMembers{}
	for _, name := range slices.Sorted(maps.Keys(written)) {
		members[foldName(name)] = written[name]
	}
	return members
}

func jsonRow(value json.RawMessage, where string) fileRow {
	members := membersOf(value)
	if members == nil {
		return fileRow{where: where, fault: "it is not a JSON object"}
	}
	names := writtenNames(value)
	if fields := membersOf(members["fields"]); fields != nil && members["key"] != nil { // as Jira's API gives it
		names = append(names, writtenNames(members["fields"])...)
		maps.Copy(members, fields)
		members["issuekey"] = members["key"]
	}
	row := fileRow{where: where, fromGH: members["number"] != nil}
	for _, written := range names {
		row.spell(foldName(written), written)
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		value := members[name]
		row.add(name, "")
		switch {
		case isStateName(name):
			row.addState(name, value)
			continue
		case isLinkName(name):
			row.addLinks(name, value)
			continue
		case !isTicketPart(name):
			for _, text := range furtherTexts(name, value, 0) {
				row.add(name, text)
			}
			continue
		}
		texts, ok := jsonTexts(value, 0)
		if !ok {
			row.fault = fmt.Sprintf("its %s is not text", name)
		}
		for _, text := range texts {
			if value[0] == '"' {
				row.addJoined(name, text)
			} else {
				row.add(name, text)
			}
		}
	}
	if _, path := splitLink(row.first(urlNames)); membersOf(members["pullrequest"]) != nil || row.fromGH && len(path) == 4 && path[2] == "pull" {
		row.fault = "it is a pull request, not an issue"
	}
	return row
}

// jsonTexts returns the strings and numbers that a value stands for.
func jsonTexts(value json.RawMessage, depth int) (texts []string, ok bool) {
	const deepest = 3 // {"nodes": [{"name": "bug"}]}
	if depth > deepest {
		return nil, false
	}
	switch value[0] {
	case 'n':
		return nil, true
	case '"':
		var text string
		err := json.Unmarshal(value, &text)
		return []string{text}, err == nil
	case '[':
		for _, item := range itemsOf(value) {
			more, ok := jsonTexts(item, depth+1)
			if !ok {
				return nil, false
			}
			texts = append(texts, more...)
		}
		return texts, true
	case '{':
		members := membersOf(value)
		if string(members["type"]) == `"doc"` {
			var document adfDocument
			err := json.Unmarshal(value, &document)
			return []string{document.markdown()}, err == nil
		}
		for _, name := range nestedNames {
			if inner, found := members[name]; found {
				return jsonTexts(inner, depth+1)
			}
		}
		return nil, false
	default:
		return []string{strings.TrimSuffix(string(value), ".0")}, true // data frames write 7 as 7.0
	}
}
