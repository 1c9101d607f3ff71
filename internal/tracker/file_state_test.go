package tracker

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

// outline writes each ticket as its title, a ! if it is closed, and what it waits for. A ? marks a key that the file lacks.
func outline(batch Batch) string {
	titles := map[Source]string{}
	for _, ticket := range batch.Tickets {
		titles[ticket.Source] = ticket.Title
	}
	var words []string
	for _, ticket := range batch.Tickets {
		word := ticket.Title
		if ticket.Closed {
			word += "!"
		}
		for _, link := range ticket.After {
			if link.Source == "" {
				word += "<?" + link.Key
			} else {
				word += "<" + titles[link.Source]
			}
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestStatesAndLinksOfExports(t *testing.T) {
	for name, test := range map[string]struct{ content, want string }{
		"status words": {"Title,Status\na,Todo\nb,Won’t Do\nc,✅ DONE\nd,Closed (duplicate)\ne,Not done\nf,deferred\ng,\n", "a b! c! d! e f g"},
		"Jira CSV": {"Summary,Issue key,Issue id,Status,Resolution,Parent,Inward issue link (Blocks),Inward issue link (Blocks),Outward issue link (Blocks),Outward issue link (Relates)\n" +
			"a,UP-1,101,To Do,Unresolved,102,UP-2,103,,UP-4\nb,UP-2,102,Live,Fixed,,,,,\nc,UP-3,103,Reopened,Fixed,,,,UP-4,\nd,UP-4,104,Open,,,,,,\n", "a<b<c b! c d<c"},
		"Jira JSON": {`{"issues":[{"key":"UP-1","fields":{"summary":"a","status":{"name":"Live","statusCategory":{"key":"done"}}}},
			{"key":"UP-2","fields":{"summary":"b","resolution":null,"issuelinks":[
			{"type":{"inward":"is blocked by","outward":"blocks"},"inwardIssue":{"id":"7","key":"UP-1"}},
			{"type":{"inward":"relates to","outward":"relates to"},"outwardIssue":{"key":"UP-1"}}]}}]}`, "a! b<a"},
		"GitHub": {`[{"number":1,"title":"a","state":"CLOSED"},{"number":2,"title":"b","closed":false,"closedAt":"0001-01-01T00:00:00Z","blockedBy":{"nodes":[{"id":"I_x","number":3}]}},
			{"number":3,"title":"c","closed":true}]`, "a! b<c c!"},
		"Linear CSV": {"ID,Title,Status,Completed,Canceled,Parent issue,Blocked by\nE-1,a,Live,2026-01-02,,,\nE-2,b,Todo,,,E-3,\"E-1, E-9\"\nE-3,c,Todo,,,,none\n", "a! b<a<?E-9 c"},
		"Linear JSON": {`{"data":{"issues":{"nodes":[{"identifier":"E-1","title":"a","state":{"name":"Live","type":"completed"},
			"relations":{"nodes":[{"type":"blocks","relatedIssue":{"identifier":"E-2"}}]}},{"identifier":"E-2","title":"b"}]}}}`, "a! b<a"},
		"Beads": {`{"id":"bd-1","title":"a","status":"tombstone"}` + "\n" + `{"id":"bd-2","title":"b","dependencies":[{"issue_id":"bd-2","depends_on_id":"bd-1","type":"parent-child"},` +
			`{"depends_on_id":"bd-1","type":"discovered-from"},{"depends_on_id":"bd-3","type":"blocks"}]}` + "\n" + `{"id":"bd-3","title":"c"}`, "a! b<c c"},
		"Trello": {`{"id":"x","name":"Board","closed":false,"lists":[{"id":"1","name":"Doing"},{"id":"2","name":"Done"},{"id":"3","name":"Old","closed":true}],"cards":[
			{"id":"p","name":"a","idList":"1","closed":false},{"id":"q","name":"b","idList":"2"},{"id":"r","name":"c","idList":"3"},{"id":"s","name":"d","idList":"1","closed":true}]}`, "a b! c! d!"},
		"Taskmaster":           {`{"master":{"tasks":[{"id":1,"title":"a","dependencies":[2,"3.1"]},{"id":2,"title":"b","status":"done"},{"id":3,"title":"c"}],"metadata":{}},"new":{"tasks":[]}}`, "a<b<c b! c"},
		"a list of any name":   {`{"people":[{"name":"x"}],"backlog":{"stories":[{"title":"a"}]}}`, "a"},
		"links by title":       {"Title,Depends on,Done\nSet up 2 hosts,,x\nb,Set up 2 hosts,no\n", "Set up 2 hosts! b<Set up 2 hosts"},
		"a share that is done": {"Title,% Complete,Resolution\na,1,We should rewrite the whole parser.\nb,50,\n", "a b"},
	} {
		batch, err := ReadFile("-", []byte(test.content))
		if got := outline(batch); err != nil || got != test.want || len(batch.Rejects) > 0 {
			t.Errorf("%s: got %q, %v and %v, want %q", name, got, batch.Rejects, err, test.want)
		}
	}
}

func TestSeveralListsAreAmbiguous(t *testing.T) {
	for content, want := range map[string]string{
		`{"master":{"tasks":[{"title":"a"}]},"v-2":{"tasks":[{"title":"b"}]}}`: `.master.tasks, ."v-2".tasks`,
		`{"issues":[{"title":"a"}],"tasks":[{"title":"b"}]}`:                   ".issues, .tasks",
		`{"now":[{"title":"a"}],"later":[{"title":"b"}]}`:                      ".later, .now",
	} {
		if _, err := ReadFile("-", []byte(content)); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%s: the error is %v, want one that names %s", content, err, want)
		}
	}
}

func TestAFolderOfTickets(t *testing.T) {
	files := fstest.MapFS{}
	for name, content := range map[string]string{
		"tasks/task-10 - b.md": "---\nid: B-10\ntitle: b\ndependencies:\n  - task-2\n  - B-1\n---\n",
		"tasks/task-2 - a.md":  "\uFEFF---\r\nid: B-2\r\nstatus: To Do\r\n---\r\n# a\r\n",
		"tasks/task-11.md":     "---\ntitle: [\n---\n",
		"tasks/README.md":      "# About\n",
		"tasks/notes.md":       "# Notes\n",
		"completed/task-1.md":  "---\nid: B-1\ntitle: c\n---\n",
		"archive/broken.md":    "---\n",
		"docs/guide.md":        "---\ntitle: no\n---\n",
	} {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	batch, err := ReadFolder("backlog", files, func(file string, _ int) ([]byte, error) { return fs.ReadFile(files, file) })
	if err != nil || len(batch.Rejects) != 1 {
		t.Fatalf("got the rejects %v and the error %v", batch.Rejects, err)
	}
	if got := fmt.Sprint(outline(batch), " ", batch.Rejects[0].Where, batch.PassedOver); got != "c! a b<a<c tasks/task-11.md[tasks/notes.md]" {
		t.Errorf("got %q", got)
	}
}
