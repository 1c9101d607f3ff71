package intake_test

import (
	"strings"
	"testing"

	"flow/internal/handler/intake"
	"flow/internal/tracker"
	"flow/ledger"
)

func TestMatchingTicketsToTasks(t *testing.T) {
	listing := ledger.Listing{
		Tasks: []ledger.Task{
			{ID: "TYPED"},
			{ID: "UP-1", Origin: ledger.Origin{Source: "jira:UP-1"}},
			{ID: "UP-2", Origin: ledger.Origin{Source: "file:UP-2"}},
			{ID: "ROW", Origin: ledger.Origin{Source: "file:7"}},
			{ID: "GH-1", Origin: ledger.Origin{Source: "github:a/b#1"}},
		},
		Damaged: []ledger.DamageError{{Task: "BROKEN"}},
	}
	for _, test := range []struct {
		name             string
		source, formerly tracker.Source
		keys, givenID    string
		want             string
	}{
		{name: "the same source", source: "jira:UP-1", keys: "OTHER", want: "task UP-1"},
		{name: "a ticket that moved", source: "jira:NEW-9", formerly: "jira:UP-1", keys: "NEW-9", want: "task UP-1"},
		{name: "a free key", source: "jira:UP-3", keys: "UP-3", want: "new UP-3"},
		{name: "no key", source: "file:x", want: "new "},
		{name: "typed in under its key, in any case", source: "jira:typed", keys: "typed", want: "task TYPED"},
		{name: "first read from an export", source: "jira:UP-2", keys: "UP-2", want: "task UP-2"},
		{name: "an export of a tracked ticket", source: "file:UP-1", keys: "UP-1", want: "a file does not replace that"},
		{name: "a second key", source: "github:c/d#1", keys: "GH-1 d-1", want: "new d-1"},
		{name: "a key that is taken", source: "github:c/d#1", keys: "GH-1", want: "belongs to another ticket"},
		{name: "a key that is no id", source: "file:a/b", keys: "a/b", want: "not a task id"},
		{name: "a damaged task", source: "jira:BROKEN", keys: "BROKEN FREE", want: "is damaged"},
		{name: "a given id", source: "jira:UP-3", keys: "UP-3", givenID: "MINE", want: "new MINE"},
		{name: "tied by the user", source: "jira:UP-3", keys: "UP-3", givenID: "ROW", want: "task ROW"},
		{name: "not tied to a second tracker", source: "jira:UP-3", givenID: "GH-1", want: "belongs to another ticket"},
	} {
		ticket := tracker.Ticket{Source: test.source, Formerly: test.formerly, Keys: strings.Fields(test.keys)}
		request := intake.Request{Query: tracker.Query{From: string(test.source)}, ID: test.givenID}
		existing, id, err := intake.Match(listing, ticket, request)
		got := "new " + string(id)
		if existing != nil {
			got = "task " + string(existing.ID)
		}
		if err != nil && !strings.Contains(err.Error(), test.want) || err == nil && got != test.want {
			t.Errorf("%s: got %q and the error %v, want %q", test.name, got, err, test.want)
		}
	}
}

func TestASecondSheetIsToldFromANewExport(t *testing.T) {
	read := func(rows string) []tracker.Ticket {
		batch, err := tracker.ReadFile("-", []byte("ID,Title,Text\n"+strings.ReplaceAll(rows, "|", "\n")))
		if err != nil {
			t.Fatal(err)
		}
		return batch.Tickets
	}
	const week = "1,Fix login page,a|2,Add export button,b|3,Update packages,c"
	for _, test := range []struct{ name, first, second, refused string }{
		{"alike titles", week, "1,Fix signup page,x|2,Add import button,y|4,New,z", "1 2"},
		{"one title recurs", week, "1,Fix signup page,x|2,Dark mode,y|3,Update packages,z", "1 2 3"},
		{"a row was inserted", week, "1,Dark mode,x|2,Fix login page,a|3,Add export button,b", "1 2 3"},
		{"no texts", "1,Fix login page,|2,Add export,", "1,Fix signup page,|2,Dark mode,", "1 2"},
		{"the same filler", "1,Login,TBD|2,Export,TBD", "1,Signup,TBD|2,Import,TBD", "1 2"},
		{"prefixed keys", "T-1,Login,a|T-2,Export,b", "T-1,Signup,x|T-2,Import,y", "T-1 T-2"},
		{"a number was used again", week, "1,Fix login page,a|2,Add export button,b|3,Dark mode,x", "3"},
		{"new texts", week, "1,Fix login page,x|2,Add export button,y|3,update packages,z", ""},
		{"new titles", week, "1,Sign-in,a|2,CSV,b|3,Upgrades,c", ""},
		{"one row edited", week, "1,Fix sign-in page,x|2,Add export button,b", ""},
		{"accents saved apart", "1,Café,a", "1,Cafe\u0301,x", ""},
		{"a longer title", week, "1,Fix the login page,x", ""},
		{"a keyed ticket rewritten", "T-1,Login,a", "T-1,Sign-in,x", ""},
	} {
		var listing ledger.Listing
		for _, ticket := range read(test.first) {
			origin := ledger.Origin{Source: string(ticket.Source), Text: ledger.DigestOf([]byte(ticket.Body))}
			listing.Tasks = append(listing.Tasks, ledger.Task{ID: ledger.TaskID(ticket.Keys[0]), Title: ticket.Title, Origin: origin})
		}
		if got := strings.Join(intake.OtherTickets(listing, read(test.second)), " "); got != test.refused {
			t.Errorf("%s: refused %q, want %q", test.name, got, test.refused)
		}
	}
}

func TestItemsToGroup(t *testing.T) {
	for _, test := range []struct{ name, content, want string }{
		{"errors.txt", "first\n\n  third\n", "L1 L3"},
		{"tickets.csv", "key,title\nUP-1,One\n,Two\n", "UP-1 #2"},
		{"piped", `[{"key": "UP-1", "title": "One"}]`, "UP-1"},
		{"broken.json", "{", ""},
		{"empty.txt", "\n", ""},
	} {
		items, _, err := intake.ItemsOfFile(test.name, []byte(test.content))
		var ids []string
		for _, item := range items {
			ids = append(ids, item.ID)
		}
		if got := strings.Join(ids, " "); got != test.want || (err != nil) != (test.want == "") {
			t.Errorf("%s has the items %q and the error %v, want %q", test.name, got, err, test.want)
		}
	}
}
