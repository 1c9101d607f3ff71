package review

import (
	"strings"
	"testing"
)

const (
	proved   = `{"id":"R1","proved":true,"evidence":"e"}`
	unproved = `{"id":"R1","proved":false,"evidence":"e"}`
)

func answerOf(requirements, bugs string) string {
	return `{"requirements":[` + requirements + `],"bugs":[` + bugs + `]}`
}

func TestVerdicts(t *testing.T) {
	pass := answerOf(proved, "")
	for name, test := range map[string]struct {
		reply   string
		passes  bool
		summary string
	}{
		"bare":            {pass, true, "1 requirement proved"},
		"fenced":          {"\uFEFF```json\r\n" + pass + "\r\n```\r\n", true, "1 requirement proved"},
		"after narration": {`It maps {"a": 1} and {"b"} in f() { }.` + pass, true, "1 requirement proved"},
		"quoted answer":   {answerOf(`{"id":"R1","proved":false,"evidence":"it holds {\"bugs\":[]}"}`, ""), false, "R1 unproved"},
		"missing":         {answerOf(`{"id":"R2","proved":true,"evidence":"e"}`, ""), false, "R1 unproved"},
		"false first":     {answerOf(unproved+","+proved, ""), false, "R1 unproved"},
		"false last":      {answerOf(proved+`,{"id":" r1","proved":false,"evidence":""}`, ""), false, "R1 unproved"},
		"bug":             {answerOf(proved, `{"summary":"s","path":"p","reproduce":"r"}`), false, "1 requirement proved; 1 bug: s"},
		"no steps": {
			answerOf(proved, `{"summary":"s"},{"summary":"s","path":null,"reproduce":null},{"summary":"s","path":"p","reproduce":" \n"}`),
			true, "1 requirement proved; 3 bugs without steps, not counted",
		},
		"a bug behind many hunches": {
			answerOf(proved, strings.Repeat(`{"summary":"h"},`, maxBugs)+`{"summary":"s","reproduce":"r"}`),
			false, "1 requirement proved; 1 bug: s; 49 bugs without steps, not counted",
		},
	} {
		answer, err := ReadAnswer(test.reply)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		verdict := answer.Judge([]string{"R1"}, nil, strings.Clone)
		if verdict.Passes() != test.passes || verdict.Summary() != test.summary || (verdict.Faults() == "") != test.passes {
			t.Errorf("%s: passes is %v, with %q and %q", name, verdict.Passes(), verdict.Summary(), verdict.Faults())
		}
	}
}

func TestUnreadableAnswers(t *testing.T) {
	pass := answerOf(proved, "")
	for _, test := range []struct{ reply, want string }{
		{" \n", "empty"},
		{"Looks good.", "no JSON object"},
		{pass + pass, "more than one"},
		{`{"requirements":[{"id":"R1", ...` + "\n" + pass, "cut short"},
		{pass + `{"bugs":[{"summ`, "cut short"},
		{pass + "\nOn second thought, R1 fails.", "text follows"},
		{"[" + pass + "]", "text follows"},
		{`{"answer":` + pass + `}`, "schema"},
		{`{"requirements":[` + proved + `]}`, "schema"},
		{`{"requirements":[` + proved + `],"bugs":null}`, "schema"},
		{`{"requirements":[` + proved + `],"bugs":[],"verdict":"fail"}`, "schema"},
		{answerOf(`{"id":"R1","proved":"true","evidence":"e"}`, ""), "/requirements/0/proved"},
		{answerOf(proved, `{"summary":"s","steps":"r"}`), "/bugs/0"},
		{answerOf(proved, `null`), "/bugs/0"},
		{`{"bugs":[{"summary":"s","reproduce":"r"}],"requirements":[` + proved + `],"bugs":[]}`, `"bugs" twice`},
	} {
		if _, err := ReadAnswer(test.reply); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.reply, err, test.want)
		}
	}
}

func TestNoPartOfAnAnswerIsOne(t *testing.T) {
	whole := answerOf(proved, `{"summary":"s","path":"p","reproduce":"r"}`)
	for end := range len(whole) {
		if _, err := ReadAnswer(whole[:end]); err == nil {
			t.Errorf("%s was read as an answer", whole[:end])
		}
	}
}

func TestObjections(t *testing.T) {
	const met, unmet = `{"id":"O1","met":true,"evidence":"e"}`, `{"id":"o1","met":false,"evidence":"e"}`
	for name, test := range map[string]struct {
		requirement, rulings string
		passes, defers       bool
	}{
		"met":                  {proved, met, true, false},
		"not met":              {proved, unmet, false, false},
		"both":                 {proved, unmet + "," + met, false, false},
		"passed over":          {proved, "", false, true},
		"another is met":       {proved, `{"id":"O2","met":true,"evidence":"e"}`, false, true},
		"silence and a defect": {unproved, "", false, false},
	} {
		answer, err := ReadAnswer(`{"requirements":[` + test.requirement + `],"bugs":[],"objections":[` + test.rulings + `]}`)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		verdict := answer.Judge([]string{"R1"}, []string{"O1"}, strings.Clone)
		if verdict.Passes() != test.passes || verdict.Defers() != test.defers {
			t.Errorf("%s: passes is %v, and defers is %v", name, verdict.Passes(), verdict.Defers())
		}
	}
}
