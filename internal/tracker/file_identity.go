package tracker

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// longestNumber is the most digits that a GitHub issue's number is believed to have.
const longestNumber = 10

// identity returns the row's source and the ids for its task, or nothing if it has no key.
func (r *fileRow) identity() (Source, []string) {
	key := r.first(keyNames)
	if number := strings.TrimPrefix(key, "#"); allDigits(number) {
		key = number
	}
	host, path := splitLink(r.first(urlNames))
	isJira := r.has("issuekey") || r.has("vorgangsschlüssel") || r.has("issuetype") && r.has("summary")
	if n := len(path); n >= 2 && path[n-2] == "browse" && (key == "" || strings.EqualFold(key, path[n-1])) {
		key, isJira = path[n-1], true
	}
	isIssuePage := len(path) == 4 && isRepository(path[0]+"/"+path[1]) && path[2] == "issues" && allDigits(path[3]) && len(path[3]) <= longestNumber
	switch {
	case isJira && isJiraKey(key):
		key = strings.ToUpper(key)
		return jiraReference(key).source, []string{asTaskID(key)}
	case isIssuePage && (r.fromGH || strings.Contains(host, "github")):
		issue := githubReference(strings.ToLower(path[0]+"/"+path[1]), path[3])
		return issue.source, githubKeys(issue)
	case key == "":
		return "", nil
	case r.fromGH && allDigits(key):
		key = "GH-" + key
	}
	if id := asTaskID(key); id != key { // two keys may give one id
		return Source("file:" + key), []string{id, asTaskID(id + "-" + shortDigest(key)[:6])}
	}
	return Source("file:" + key), []string{key}
}

func splitLink(link string) (host string, path []string) {
	parsed, err := url.Parse(link)
	if err != nil {
		return "", nil
	}
	return strings.ToLower(parsed.Host), strings.Split(strings.Trim(parsed.Path, "/"), "/")
}

func allDigits(s string) bool { return consistsOf(s, asciiDigits) }

// asTaskID makes a key fit for a folder and a branch. One that is fit stays as it is.
func asTaskID(key string) string {
	id := strings.Join(strings.FieldsFunc(key, func(r rune) bool {
		return !strings.ContainsRune(asciiLetters+asciiDigits+"._-", r)
	}), "-")
	id = strings.TrimRight(strings.TrimLeft(strings.ReplaceAll(id, "..", "-"), "._-"), ".")
	if stem, found := strings.CutSuffix(id, ".lock"); found {
		id = stem + "-lock"
	}
	switch digest := shortDigest(key); {
	case id == "":
		return digest
	case len(id) > maxTaskID:
		return id[:maxTaskID-len(digest)-1] + "-" + digest
	default:
		return id
	}
}

func shortDigest(s string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(s))) }

// titleCount tells apart the tickets of one file that share a title and have no key.
type titleCount map[string]int

func (c titleCount) next(title string) Source {
	title = norm.NFC.String(title)
	c[title]++
	return Source(fmt.Sprintf("file:%s/%d", shortDigest(title), c[title]))
}
