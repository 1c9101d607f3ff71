package config

import (
	"strings"
	"testing"
)

func TestCommitTemplate(t *testing.T) {
	long := strings.Repeat("word ", 16) + "fixes #1234 at last"
	for _, test := range []struct {
		template              CommitTemplate
		kind, title           string
		wantSubject, wantBody string
	}{
		{"", "bug", "Round up", "A-1: Round up", ""},
		{"{type}: {title}\n\nRefs: {id}", "feature", "Keep {id} and $(this) %s", "feat: Keep {id} and $(this) %s", "Refs: A-1"},
		{"{type}: {lower_title}", "security", "CSV leaks in Excel.", "fix: csv leaks in Excel", ""},
		{"{type}: {lower_title}", "feature", "fix(csv)!: Quote commas", "fix(csv)!: quote commas", ""},
		{"{type}({id}): {title}", "feature", "docs: Explain it", "docs(A-1): Explain it", ""},
		{"{type}: {title}", "bug", "csv: quote commas", "fix: csv: quote commas", ""},
		{"{id}: {title}", "feature", "fix: quote commas", "A-1: fix: quote commas", ""},
		{"{type}: {lower_title}", "docs", "UP-7 is explained", "docs: UP-7 is explained", ""},
		{"{title} (for {id})\n{title}", "bug", long, strings.Repeat("word ", 16) + "fixes… (for A-1)", long},
	} {
		subject, body := test.template.Fill(CommitFacts{ID: "A-1", Type: test.kind, Title: test.title})
		if subject != test.wantSubject || body != test.wantBody {
			t.Errorf("%q gave %q and %q, want %q and %q", test.template, subject, body, test.wantSubject, test.wantBody)
		}
	}
}

func TestBadCommitTemplateIsRefused(t *testing.T) {
	for template, want := range map[string]string{
		`"{scope}: {title}"`: `"{scope}", which is no placeholder`,
		`"{id}: {title"`:     `"{", which is no placeholder`,
		`"{{title}}"`:        `"{", which is no placeholder`,
		`" "`:                "commit.template is blank",
	} {
		_, err := Parse([]byte("version: 1\ncommit:\n  template: " + template + "\n"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", template, err, want)
		}
	}
}
