package config

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"flow/internal/text"
)

// CommitTemplate is the message of a commit that flow words, with placeholders such as {title}.
type CommitTemplate string

// DefaultCommitTemplate is in force where the config has none.
const DefaultCommitTemplate CommitTemplate = "{id}: {title}"

const (
	maxSubjectLength = 100
	minTitleLength   = 20 // what a title keeps, however long the rest of the subject is
)

// CommitFacts are what a template is filled with. Type is a task's.
type CommitFacts struct{ ID, Type, Title string }

var placeholders = []string{"{id}", "{type}", "{title}", "{lower_title}"}

// conventionalTypes has the word of Conventional Commits for each type of task that is not one itself.
var conventionalTypes = map[string]string{"feature": "feat", "bug": "fix", "security": "fix", "spike": "chore", "": "chore"}

// Fill returns the message in two parts. The title is shortened in the subject, so that the rest of that line stays whole.
func (t CommitTemplate) Fill(facts CommitFacts) (subject, body string) {
	facts = t.withTypeOfTitle(facts)
	subject, body, _ = strings.Cut(string(cmp.Or(t, DefaultCommitTemplate)), "\n")
	short := facts
	short.Title = ""
	room := maxSubjectLength - utf8.RuneCountInString(short.fill(subject))
	short.Title = text.ShortenTitle(facts.Title, max(room, minTitleLength))
	return strings.TrimSpace(short.fill(subject)), strings.TrimSpace(facts.fill(body))
}

// withTypeOfTitle takes the type from a title that starts with one, such as "fix(csv): ", so that a subject does not get two.
// A scope or a mark of a breaking change stays with the type, and so needs a template that has the colon right after that.
func (t CommitTemplate) withTypeOfTitle(facts CommitFacts) CommitFacts {
	typed := regexp.MustCompile(`^(feat|fix|build|chore|ci|docs|perf|refactor|revert|style|test)((?:\([^()]+\))?!?): +(\S.*)$`)
	match := typed.FindStringSubmatch(facts.Title)
	if match == nil || !strings.Contains(string(t), "{type}") || match[2] != "" && !strings.Contains(string(t), "{type}:") {
		return facts
	}
	facts.Type, facts.Title = match[1]+match[2], match[3]
	return facts
}

// fill makes one pass, so that braces in a title stay text.
func (f CommitFacts) fill(template string) string {
	return strings.NewReplacer(
		"{id}", f.ID, "{type}", cmp.Or(conventionalTypes[f.Type], f.Type), "{title}", f.Title, "{lower_title}", lowerTitle(f.Title),
	).Replace(template)
}

// lowerTitle returns a title with no full stop, and with its first word in lower case unless that may be a reference.
func lowerTitle(title string) string {
	title = strings.TrimRight(title, ".")
	first, _, _ := strings.Cut(title, " ")
	if strings.ContainsFunc(first, func(r rune) bool { return unicode.IsDigit(r) || r == '/' }) {
		return title
	}
	return strings.ToLower(first) + title[len(first):]
}

func (r *reader) commitTemplate(setting *value) CommitTemplate {
	if !setting.isSet() {
		return ""
	}
	template := strings.TrimSpace(strings.ReplaceAll(setting.text, "\r\n", "\n"))
	if template == "" {
		r.problems.add(setting.line, "commit.template is blank; write one such as %q, or leave the key out", DefaultCommitTemplate)
	}
	for _, found := range regexp.MustCompile(`\{[^{}\n]*\}|[{}]`).FindAllString(template, -1) {
		if !slices.Contains(placeholders, found) {
			r.problems.add(setting.line, "commit.template has %s, which is no placeholder; write %s", quote(found), strings.Join(placeholders, " or "))
		}
	}
	return CommitTemplate(template)
}
