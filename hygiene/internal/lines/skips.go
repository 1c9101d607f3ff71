package lines

import (
	"regexp"
	"strings"
	"sync"

	"flow/hygiene/internal/model"
)

// marks are the ways to skip or focus, in any of the languages.
type marks struct {
	// skip and conditional match in a declaration; call and conditionalCall at the start of a statement.
	skip, conditional, focus, call, conditionalCall *regexp.Regexp
}

var knownMarks = sync.OnceValue(func() marks {
	const receiver = `^(?:(?:throw|try|raise|return)\s+|(?:\$this->|self(?:\.|::)|\w+\.))*`
	return marks{
		skip: regexp.MustCompile(`(?:@(?:[\w.]+\.)?|\bmark\.)(?:Disabled|Ignored?|PendingFeature|skip|xfail|expectedFailure)\b|[\[,]\s*(?:[Ii]gnore|Explicit)\s*[\](,=]|` +
			`\bSkip\s*=\s*"|\benabled\s*=\s*false|\bDISABLED_|#\[cfg\((?:any\(\)|false)\)|@tag\s+:(?:skip|pending)\b|,\s*:(?:skip|pending)\b|\b(?:skip|pending):\s*(?:true|")|` +
			`^\s*(?:x(?:it|test|describe|context|specify|scenario)|ignore)\b|"\s+ignore\s*\{|\.(?:skip|todo|fixme|failing|fails)[.(]|\.disabled\((?:"|\))|->(?:skip|todo)\((?:"|\))`),
		conditional: regexp.MustCompile(`(?:(?:@(?:[\w.]+\.)?|\bmark\.)(?:(?:Dis|En)abled(?:On|If|For)\w*|IgnoreIf|skip[Ii]f|skipUnless)|\.(?:skipIf|runIf))\s*\(|\bskip:|\.(?:dis|en)abled\(if`),
		focus:       regexp.MustCompile(`^\s*f(?:it|describe|context)\b|\.only[.(]|->only\(|,\s*:focus\b|\b(?:focus|solo|only):\s*true`),
		call: regexp.MustCompile(receiver + `(?:GTEST_SKIP|SKIP\(|TEST_IGNORE|Assert\.(?:Ignore|Inconclusive|Skip)\(|markTest(?:Skipped|Incomplete)|XCTSkip\(|XCTExpectFailure|` +
			`[tb]\.Skip(?:f|Now)?\(|pytest\.(?:skip|xfail)\(|skipTest\(|SkipTest\b|this\.skip\(|plan\s+skip_all)|^(?:skip|pending)(?:\s*$|\s*\(?"|\s+(?:if|unless)\b)`),
		conditionalCall: regexp.MustCompile(receiver + `(?:XCTSkip(?:If|Unless)|assume(?:True|False|That)|Skip\.If(?:Not)?|Assume\.That)\(`),
	}
})

// applyMarks gives test the skips and focus that are written on d, its own declaration or a group's.
func (r *reader) applyMarks(test *model.Test, d declaration) {
	for _, part := range []stretch{d.head, d.tail} {
		find := func(pattern *regexp.Regexp) (stretch, bool) {
			text := r.text(part)
			match := pattern.FindStringIndex(text)
			if match == nil {
				return stretch{}, false
			}
			start := r.offset(part.from)
			return stretch{min(r.index(start+match[0]), part.to-1), r.index(start + match[1])}, true
		}
		if mark, found := find(knownMarks().skip); found {
			// pytest's xfail may take a condition first.
			var condition *model.Node
			if r.is(mark.to-1, "xfail") && r.is(mark.to, "(") && !r.is(mark.to+1, "reason", "strict", "raises", ")") {
				condition = r.condition(stretch{mark.to, r.after(mark.to)})
			}
			test.SkipWhen(condition, r.tokens[mark.from].line)
		} else if mark, found := find(knownMarks().conditional); found {
			test.SkipWhen(r.condition(stretch{mark.from, r.statementEnd(mark.to-1, part.to)}), r.tokens[mark.from].line)
		}
		if mark, found := find(knownMarks().focus); found {
			test.Focus = r.tokens[mark.from].line
		}
	}
}

// fileMarks finds pytest's statement that marks every test of a file.
func (r *reader) fileMarks() []declaration {
	for i, t := range r.tokens {
		if t.first && t.indent == 0 && r.is(i, "pytestmark") {
			return []declaration{{head: stretch{i, r.statementEnd(i, len(r.tokens))}}}
		}
	}
	return nil
}

// condition stands for a stretch of code by its names, without the reason that may be among them.
func (r *reader) condition(code stretch) *model.Node {
	var words []string
	for i := code.from; i < code.to; i++ {
		if t := r.tokens[i]; t.form != model.String && !r.is(i, "reason", "(", ")", ",", "=", "{", ";") {
			words = append(words, t.text)
		}
	}
	term := strings.Join(words, "")
	lower := strings.ToLower(term)
	for _, certain := range []string{"iftrue", "if1", "unlessfalse", "assumetruefalse", "assumefalsetrue"} {
		if strings.HasSuffix(lower, certain) {
			return model.Bool(0, true)
		}
	}
	if lower == "iffalse" || lower == "if0" || lower == "skip:false" {
		return model.Bool(0, false)
	}
	return model.Ident(0, term)
}
