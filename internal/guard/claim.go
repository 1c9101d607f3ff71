package guard

import (
	"regexp"
	"strings"
	"sync"
)

const (
	finished = `(done|complete|completed|finished|implemented|fixed|resolved|ready|in place|addressed|verified|wrapped up|taken care of|functional)`
	checks   = `(tests?|specs|suite|checks?|gates?|build|ci|lint|verification|verify|everything|all|status|results?|pytest)`
	asking   = `which|what|how|where|when|why|who|should|shall|do|does|did|would|could|can|may|is|are|has|have|will|want`
	adverbs  = `(now |all |also |fully |successfully |just )*`

	// withChoices matches a last question with its numbered answers. Its first group is the question.
	withChoices = `(\b(?:which|should i|shall i|do you|would you)\b[^\n]*\?)\W*(\n\s*(\d+|[a-d])[.)] [^\n]*)+\s*$`
)

// claimWithin is how much of each end of a huge message is read, so that the host does not time the hook out.
const claimWithin = 64 << 10

// anyOf compiles its patterns as one, when it is first needed.
func anyOf(patterns ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(patterns, "|")) })
}

var (
	success = anyOf(
		`^\W*(all |now )?`+finished+`\b`,
		`\b(is|are|'s|'m|am|'re|been|was|were|all) `+adverbs+finished+`\b`,
		`\b(i|we)('ve| have)? `+adverbs+`(completed|finished|implemented|fixed|resolved|addressed|wrapped up)\b`,
		`\b(task|work|implementation|feature|fix|change|changes|bug|issue) `+finished+`\b`,
		`\b`+checks+`\b[^,;]{0,40}\b(pass|passes|passed|passing|green|succeed|succeeds|succeeded)\b`,
		`\b(tests?|suite|checks|gates|build|ci|lint)\W* (is |are |ran |runs? |all )*((ok|clean|cleanly|successful|successfully)\b|✅|✓|✔)`,
		`\b(requirements|criteria) (is |are |have been )?`+adverbs+`(met|satisfied)\b`,
		`\b\d+ (passed|passing)\b`,
		`\b(all set|good to go|can be merged|ship it|(works|working) (now|as expected|correctly)|(now|everything|it) works|(everything|it|now)( is|'s)? working\W*$)`,
		`\bsuccessfully (completed|implemented|fixed|added|created|updated)\b`,
		`\b(this|that) (fixes|resolves|completes|should do it)\b|\bthat's everything\W*$|\bthe fix is in\W*$`,
	)
	// doubt turns the words of success into a denial, a condition or a plan.
	doubt = anyOf(
		`\b(not|never|cannot|unable|none of|nothing|no tests?|if|once|when|until|unless|whether|before|will|would|need|needs|must|make|getting|get)\b`,
		`\b(only|almost|partly|partially|some tests|most tests)\b|n't\b|'ll\b`,
	)
	// rewordings bring success that is told in words of doubt to its plain form, and take lookalikes out.
	rewordings = []struct {
		from func() *regexp.Regexp
		to   string
	}{
		{anyOf(`\b(no|zero|0) (more |test )?(failures|regressions|failing tests|tests (are )?fail(ing|ed)?)\b`, `\btests? no longer fails?\b`), "tests pass"},
		{anyOf(`\bnothing (is )?(left|more) to do\b`), "all done"},
		{anyOf(`\b(made|changed|updated|added|fixed)\b[^.\n]{0,60} to (make|get)\b`, `\b(that|which) (did not|didn't|never) \w+( before)?`), ""},
		{anyOf(`\b(when|once) (i|we) (ran|reran|re-ran)\b[^,.\n]*,`, `\bonly\b[^,.\n]*\b(was|were) needed,`), ""},
		{anyOf(`\bready (to (start|begin|help|continue|proceed|implement)|for (your )?(next )?(instructions?|input|questions?)|when)\b`), "waiting"},
		{anyOf(`\b(done|finished|completed) (reading|investigating|exploring|looking|reviewing|analy[sz]ing|planning)\b`), "reading"},
		{anyOf(`\bfixed(-\w| at \d)`, `\bpassed (by|as|to|into)\b`, `(?m)^\W*complete (the|your)\b`), "other "},
		{anyOf(`\bpass(es|ed)? (on (main|master|the base( branch)?)|(before|without) (my|the|this) (change|fix))[.\n]`), "other\n"},
		{anyOf(`\bpass(ed|ing)?\W+[1-9]\d* fail`, `\bpass(es|ed)?\b[^.\n]{0,30}\bbut (they |now |still )*fail`), "fail"},
	}
	// question allows for what often trails one: a smiley, a plea for an answer, the numbered choices.
	question = anyOf(
		`[?？][^\pL\d]*((please )?(let me know|tell me)[^\pL\d]*)?$`,
		withChoices,
	)
	choices = anyOf(withChoices)
	// asked matches the clause that puts a question, from its first word if that tells, or else from the last mark.
	asked = anyOf(
		`(^|[.!:;,]\s|[\n–—])\W*((so|and|but|or) )?(`+asking+`)\b([^.!?？\n]|\.\S)*[?？]`,
		`([^.!?？,;:\n–—]|\.\S)*[?？]`,
	)
	// aside matches what joins two clauses as a dash does.
	aside = anyOf(` -+ `, ` (?:so|and|but) ((shall|should|can|may) (i|we)|(do|would) you|want me)\b`)
	// midway matches a question that is put in the middle of the work, where a finished part is no claim.
	midway = anyOf(`\b(continue|(go|carry|move) on|keep going|proceed|next (step|part|one)|which|how|where)\b`, `\bwhat (should (the|a|an|it)|does|is)\b`,
		` or (\w+ ){0,3}\w+[?？]`)
	// handover matches a question that makes sense only once the work is done.
	handover = anyOf(`\b(commit|push|merge|land|ship|pull request|pr|also|anything else)\b`)
	// whole matches the words of a claim that is about all of the work.
	whole = anyOf(`\b(`+checks+`|task|work|implementation|feature|requirements|criteria)\b`, `^\W*`+finished+`\W*$`, `\b\d+ (passed|passing)\b`)
	// A colon joins a label to its short value, as in "Tests: passing".
	label      = anyOf(`\b(tests?|suite|checks|gates|build|ci|lint|status|results?)\**:\** `)
	score      = anyOf(`\btests? (\d+)/(\d+)\b`)
	clauseEnd  = anyOf(`[.!;:]\s|\n|,? (but|and|so) | [-–—] `)
	testRunner = anyOf("`[^`\n]*\\b(test|pytest|lint|verify|build|check)\\b[^`\n]*`")
	code       = anyOf("(?s)```.*?```|`[^`\n]*`")
)

// claimsSuccess reports whether a turn's last words say that the work is done or that tests pass.
// A question claims nothing, but takes back nothing that was said before it.
func claimsSuccess(message string) bool {
	if len(message) > 2*claimWithin {
		message = message[:claimWithin] + "\n" + message[len(message)-claimWithin:]
	}
	message = code().ReplaceAllStringFunc(message, func(quoted string) string {
		if !strings.HasPrefix(quoted, "```") && testRunner().MatchString(quoted) {
			return "check"
		}
		return "it"
	})
	message = strings.ToLower(strings.ReplaceAll(message, "’", "'"))
	message = aside().ReplaceAllString(message, " — $1")
	isMidway := false
	if questions := asked().FindAllString(message, -1); len(questions) > 0 && question().MatchString(message) {
		last := questions[len(questions)-1]
		isMidway = midway().MatchString(last) && !handover().MatchString(last)
	}
	message = asked().ReplaceAllString(choices().ReplaceAllString(message, "$1"), "\n")
	message = label().ReplaceAllString(message, "$1 ")
	for _, rewording := range rewordings {
		message = rewording.from().ReplaceAllString(message, rewording.to)
	}
	for _, clause := range clauseEnd().Split(message, -1) {
		if isMidway && !whole().MatchString(clause) {
			continue
		}
		// What follows the words of success, as in "done, nothing left", does not take them back.
		if at := success().FindStringIndex(clause); at != nil && !doubt().MatchString(clause[:at[1]]) {
			return true
		}
		if counts := score().FindStringSubmatch(clause); counts != nil && counts[1] == counts[2] {
			return true
		}
	}
	return false
}
