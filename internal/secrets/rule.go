package secrets

import (
	"slices"
	"strings"
)

// Kind is the name of a gitleaks rule, such as "github-pat".
type Kind string

const (
	generic    Kind = "generic-api-key"
	privateKey Kind = "private-key"
)

type rule struct {
	ID          Kind
	Regex, Path pattern
	SecretGroup int
	Entropy     float64
	Keywords    []string
	Allowlists  []allowlist
}

// span is a range of bytes, without its end.
type span struct{ start, end int }

func (s span) overlaps(other span) bool { return s.start < other.end && other.start < s.end }

// candidate is a match that may yet prove harmless.
type candidate struct {
	span              // of the value
	path, line, match string
	// lead is the part of the line before the value.
	lead, value string
}

// readsWholeText reports whether the rule's keyword can be lines away from the value.
func (r *rule) readsWholeText() bool {
	return slices.Contains([]Kind{
		"curl-auth-header", "curl-auth-user", "kubernetes-secret-yaml",
		"facebook-access-token", "airtable-personnal-access-token",
	}, r.ID)
}

// windows returns the parts of the text in which the rule can match, given its keywords' offsets.
func (r *rule) windows(text string, hits []int) []span {
	if r.readsWholeText() {
		return []span{{0, len(text)}}
	}
	var windows []span
	for i, hit := range hits {
		switch {
		case r.ID == privateKey && i+1 < len(hits):
			// Otherwise a short placeholder's match would swallow the header of a real key after it.
			windows = append(windows, span{hit, hits[i+1]})
		case r.ID == privateKey:
			windows = append(windows, span{hit, len(text)})
		case len(windows) > 0 && hit < windows[len(windows)-1].end:
		default:
			windows = append(windows, span{strings.LastIndexByte(text[:hit], '\n') + 1, statementEnd(text, hit)})
		}
	}
	return windows
}

// statementEnd returns the end of the line, or of a later one if an assignment runs on.
func statementEnd(text string, from int) int {
	for line := range strings.Lines(text[from:]) {
		from += len(line)
		if line = strings.TrimSpace(line); line == "" || !strings.ContainsAny(line[len(line)-1:], "=:>") {
			break
		}
	}
	return from
}

// lineReach bounds what is read around a value, as a minified file is one line.
const lineReach = 500

func (r *rule) candidates(path, text string, window span) []candidate {
	var found []candidate
	text = text[window.start:window.end]
	for _, groups := range r.Regex.compiled().FindAllStringSubmatchIndex(text, -1) {
		value := r.valueOf(groups)
		lead := text[max(0, value.start-lineReach):value.start]
		lead = lead[strings.LastIndexByte(lead, '\n')+1:]
		tail, _, _ := strings.Cut(text[value.end:min(len(text), value.end+lineReach)], "\n")
		found = append(found, candidate{
			span:  span{window.start + value.start, window.start + value.end},
			path:  path,
			line:  text[value.start-len(lead) : value.end+len(tail)],
			match: strings.Trim(text[nameStart(text, groups[0]):groups[1]], "\n"),
			lead:  lead,
			value: text[value.start:value.end],
		})
	}
	return found
}

// valueOf picks the rule's group, or else the first that is not empty, or else the whole match.
func (r *rule) valueOf(groups []int) span {
	// These rules' groups hold only a part of the secret.
	partial := r.ID == "jwt-base64" || r.ID == "microsoft-teams-webhook"
	for i := 2 * max(r.SecretGroup, 1); i < len(groups) && !partial; i += 2 {
		if groups[i] < groups[i+1] {
			return span{groups[i], groups[i+1]}
		}
	}
	return span{groups[0], groups[1]}
}

// nameStart goes back over what namePrefix would have matched.
func nameStart(text string, from int) int {
	limit := max(0, from-50)
	return limit + len(strings.TrimRightFunc(text[limit:from], func(r rune) bool {
		return isAlphanumeric(r) || strings.ContainsRune("_.-", r)
	}))
}

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}
