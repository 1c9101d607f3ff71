package tracker

import (
	"encoding/csv"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"flow/internal/problem"
)

const cleanCSV = "Key,Title,Description,Priority,Labels\nA-1,Café,\"One, \"\"two\"\"\nthree\",High,\"bug,ui\"\nA-2,Second,,,\n"

func savedAs(e encoding.Encoding, s string) string {
	encoded, err := e.NewEncoder().String(s)
	if err != nil {
		panic(err)
	}
	return encoded
}

var savedForms = map[string]string{
	"clean":         cleanCSV,
	"BOM and CRLF":  "\uFEFF" + strings.ReplaceAll(cleanCSV, "\n", "\r\n"),
	"fenced":        "```csv\n" + cleanCSV + "```\n",
	"CR":            strings.ReplaceAll(cleanCSV, "\n", "\r"),
	"UTF-16":        savedAs(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), cleanCSV),
	"title rows":    "# Backlog,,\nSummary\n\n,,,\n" + cleanCSV + ",,,\nGenerated at Mon Oct 05 by Owner using Jira 9.4,,,\n",
	"semicolons":    "sep=;\n;ID;SUMMARY;body;priority;Labels;Labels;Comment;Comment\n;A-1;Café;\"One, \"\"two\"\"\nthree\";High;ui;bug;x;y\n;A-2;Second\n",
	"tabs":          "Key\tTitle\tDescription\tPriority\tTags\nA-1\t Café \t \"One, \"two\"\nthree\n\" \tHigh\tbug; ui\t\t\nA-2\tSecond",
	"joined files":  strings.Replace(cleanCSV, "A-2,Second", "\uFEFFTitle,Key,Description,Priority,Labels\nSecond,A-2", 1),
	"JSON":          `[{"KEY":"A-1","Title":"Café","body":"One, \"two\"\r\nthree\r\n","priority":{"name":"High"},"labels":[{"name":"ui"},"bug"]},{"key":"A-2","title":"Second","body":null}]`,
	"JSON, wrapped": `{"name":"Backlog","issues":[{"id":"A-1","title":"Café","body":"One, \"two\"\nthree","priority":"High","labels":"bug, ui"},{"id":"A-2","title":"Second"}]}`,
	"JSON Lines":    `{"key":"A-1","title":"Café","body":"One, \"two\"\nthree","priority":"High","labels":{"nodes":[{"name":"bug"},{"name":"ui"}]}}` + "\n\n" + `{"key":"A-2","title":"Second"}`,
}

func TestFileFormsGiveTheSameTickets(t *testing.T) {
	want := Batch{Tickets: []Ticket{
		{Source: "file:A-1", Keys: []string{"A-1"}, Title: "Café", Body: "One, \"two\"\nthree", Priority: "High", Labels: []string{"bug", "ui"}},
		{Source: "file:A-2", Keys: []string{"A-2"}, Title: "Second"},
	}}
	for name, content := range savedForms {
		got, err := ReadFile("-", []byte(content))
		for i := range got.Tickets {
			got.Tickets[i].Where = ""
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestFileRowsAreTakenOrNamed(t *testing.T) {
	const header = "Key,Title,Description\n"
	for _, c := range []struct{ content, titles, rejects string }{
		{header + "A-1,\"Save\" fails,5\" disk\nA-2,\"Say \"hi\", then go\",\"Say \"hi\"\"\n", `"Save" fails|Say "hi", then go`, ""},
		{header + "A-1,\"Open,x\nA-2,Two,x\nA-3,\"Three\",x\n", "Two|Three", "row 2"},
		{header + "A-1,One,\"open\nA-2,Two,x\n", "Two", "row 2"},
		{header + "A-1,One,\"open\nA-2,Two,5\"\nA-3,Three,x\n", "Three", "row 2"},
		{"Title,Priority,Description\nOne,Low,\"open\nTwo,Low,5\"\nThree,Low,x\n", "Three", "row 2"},
		{"Title,Description\nOne,\"open\nstill the text\nTwo,x\n", "Two", "row 2|row 3"},
		{"Title,Key,Description\nOne,A-1,text\nmore text\n", "One", "row 3"},
		{header + "A-1,One,\"a\nb\"\nA-2,,x\nA-3,Three,with, a comma\n", "One", "row 3 (line 4)|row 4 (line 5)"},
		{"A-0,Early,x\n" + header + "A-1,Title,Description\n", "Title", "row 1"},
		{"{\"title\":\"cut\n{\"title\":\"Two\"}\n7\n{\"body\":\"x\"}\n", "Two", "line 1|line 3|line 4"},
		{`[{"title":"One"},null,{"title":{"a":1}},{"number":4,"title":"PR","url":"https://github.com/o/r/pull/4"}]`, "One", "item 2|item 3|item 4"},
		{`{"key":"A-1","fields":{"summary":"Rich","description":{"type":"doc","content":[{"type":"text","text":"x"}]}}}`, "Rich", ""},
		{"Title,Description\nOne,x\nName,Details\nTwo,y\n", "One|Name|Two", ""},
		{"[]", "", ""},
	} {
		batch, err := ReadFile("-", []byte(c.content))
		var titles, rejects []string
		for _, ticket := range batch.Tickets {
			titles = append(titles, ticket.Title)
		}
		for _, reject := range batch.Rejects {
			rejects = append(rejects, reject.Where)
		}
		if err != nil || strings.Join(titles, "|") != c.titles || strings.Join(rejects, "|") != c.rejects {
			t.Errorf("%q: got %q, %q, %v", c.content, titles, batch.Rejects, err)
		}
	}
}

func TestFileIdentity(t *testing.T) {
	for content, want := range map[string]string{
		"Summary,Issue id,Issue key\nT,10001,up-4\n":                                         "jira:UP-4 [UP-4]",
		`{"issues":[{"id":"10001","key":"UP-4","fields":{"summary":"T"}}]}`:                  "jira:UP-4 [UP-4]",
		"---\nurl: https://jira.example.com/browse/UP-4\n---\n# T\n":                         "jira:UP-4 [UP-4]",
		`{"id":"I_kw","number":7,"title":"T","url":"https://github.com/Acme/.Web/issues/7"}`: "github:acme/.web#7 [web-7 acme-.web-7]",
		"Title,URL\nT,https://github.com/Acme/Shop/issues/7#top\n":                           "github:acme/shop#7 [shop-7 acme-shop-7]",
		`{"id":"I_kw","number":7,"title":"T"}`:                                               "file:GH-7 [GH-7]",
		"ID,Title\n#7,T\n":                                                                   "file:7 [7]",
		"---\nid: 007\n---\n# T\n":                                                           "file:007 [007]",
		"Key,Title\n../a b.lock,T\n":                                                         "file:../a b.lock [a-b-lock a-b-lock-" + shortDigest("../a b.lock")[:6] + "]",
		"Title\nT\nU\nT\n":                                                                   "file:" + shortDigest("T") + "/2 []",
		"# T\n":                                                                              "file:" + shortDigest("T") + "/1 []",
	} {
		batch, err := ReadFile("-", []byte(content))
		if err != nil || len(batch.Tickets) == 0 {
			t.Fatalf("%q: got %+v, %v", content, batch, err)
		}
		if last := batch.Tickets[len(batch.Tickets)-1]; fmt.Sprint(last.Source, " ", last.Keys) != want {
			t.Errorf("%q: got %s %s, want %s", content, last.Source, last.Keys, want)
		}
	}
}

func TestMarkdownTitleAndBody(t *testing.T) {
	for content, want := range map[string][2]string{
		"# Export #\n\nText\n":                           {"Export", "Text"},
		"Export\n======\nText":                           {"Export", "Text"},
		"```\n# code\n```\n## Export\n":                  {"Export", "```\n# code\n```\n## Export"},
		"---\nTitle: Export\n---\n# Export\nText":        {"Export", "Text"},
		"---\ntitle: Crash in #12 too\n---\n# Why\nText": {"Crash in #12 too", "# Why\nText"},
	} {
		batch, err := ReadFile("ticket.md", []byte(content))
		if err != nil || len(batch.Tickets) != 1 || [2]string{batch.Tickets[0].Title, batch.Tickets[0].Body} != want {
			t.Errorf("%q: got %+v, %v", content, batch, err)
		}
	}
}

func TestTextInFurtherFieldsIsKept(t *testing.T) {
	const further = "Add it.\n\n## Details\n\nSemicolons\n\n## Test strategy\n\nCompare"
	for content, want := range map[string]string{
		`{"title":"T","testStrategy":"Compare","details":"Semicolons","description":"Add it.","status":"in progress"}`: further,
		"Title,Description,DETAILS,Test_Strategy,Updated\nT,Add it.,Semicolons,Compare,5 Oct 2026 10:00 AM\n":          further,
		"---\ntitle: T\ndescription: Add it.\ndetails: Semicolons\ntest-strategy: Compare\n---\n":                      further,
		"Title,Description,Notes\nT,,Ask Ann\n":                                                  "## Notes\n\nAsk Ann",
		"Title,Why,Comment,Owner\nT,Users ask.,I agree.,Ann Lee\n":                               "## Why\n\nUsers ask.",
		`{"title":"T","body":"Same","body_text":"Same","milestone":{"description":"Not ours."}}`: "Same",
		`{"title":"T","subtasks":[{"id":1,"title":"One","details":"How","status":"done"}]}`:      "## Subtasks\n\nOne\n\nHow",
	} {
		batch, err := ReadFile("-", []byte(content))
		if err != nil || len(batch.Tickets) != 1 || batch.Tickets[0].Body != want {
			t.Errorf("%q: got %+v, %v", content, batch, err)
		}
	}
}

func TestUnreadableFileNamesTheCause(t *testing.T) {
	for content, want := range map[string]string{
		" \n":                      "it is empty",
		"PK\x03\x04\x14\x00":       ".xlsx",
		"\x89PNG\r\n\x00\x00\x00a": "binary",
		"Title\n" + savedAs(charmap.Windows1251, "Ошибка"):                     "line 2 is not UTF-8",
		savedAs(charmap.Windows1252, cleanCSV):                                 "line 2 is not UTF-8",
		savedAs(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), cleanCSV): "UTF-16 without a byte order mark",
		"Owner,Due\nx,y\n":                     "no row names a Title",
		"[\n{\"title\":\"a\"}\n{\"title\":1}]": "line 3 is not valid JSON",
		"---\ntitle: a\n":                      "not closed",
		"\n---\nkey: A\ntitle: a: b\n---\n":    "line 4",
		"---\nkey: A\n---\ntext":               "no heading",
	} {
		_, err := ReadFile("tickets", []byte(content))
		if fault, ok := errors.AsType[*problem.Error](err); !ok || fault.Kind != problem.BadInput || fault.Hint == "" || !strings.Contains(fault.Message, want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func TestWellFormedCSVIsReadAsWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bodies := rapid.SliceOfN(rapid.StringOf(rapid.RuneFrom([]rune("\"\",;\t\n aé"))), 1, 5).Draw(t, "bodies")
		records := [][]string{{"Key", "Description", "Title"}}
		for i, body := range bodies {
			records = append(records, []string{fmt.Sprint("A-", i), body, "T"})
		}
		var saved strings.Builder
		writer := csv.NewWriter(&saved)
		writer.Comma = rapid.SampledFrom([]rune(",;\t")).Draw(t, "delimiter")
		if err := writer.WriteAll(records); err != nil {
			t.Fatal(err)
		}
		batch, err := ReadFile("a.csv", []byte(saved.String()))
		if err != nil || !slices.EqualFunc(batch.Tickets, bodies, func(got Ticket, body string) bool { return got.Body == strings.TrimSpace(body) }) {
			t.Fatalf("%q: got %+v, %v", saved.String(), batch, err)
		}
	})
}

func FuzzReadFile(f *testing.F) {
	for _, content := range savedForms {
		f.Add([]byte(content))
	}
	f.Add([]byte("---\nkey: a b\nlabels: [x]\n---\n# Title\nText"))
	taskID := regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)
	f.Fuzz(func(t *testing.T, content []byte) {
		batch, err := ReadFile("-", content)
		if _, ok := errors.AsType[*problem.Error](err); err != nil && !ok {
			t.Fatalf("no remedy for %v", err)
		}
		for _, ticket := range batch.Tickets {
			if ticket.Source == "" || ticket.Title == "" || ticket.Where == "" || !utf8.ValidString(ticket.Title+ticket.Body) ||
				ticket.Body != strings.TrimSpace(ticket.Body) || strings.Contains(ticket.Body, "\r") {
				t.Fatalf("unfit ticket %+v", ticket)
			}
			for _, key := range ticket.Keys {
				if !taskID.MatchString(key) || strings.Contains(key, "..") || strings.HasSuffix(key, ".") || strings.HasSuffix(key, ".lock") {
					t.Fatalf("%q is no task id", key)
				}
			}
		}
	})
}
