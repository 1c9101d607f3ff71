package redact

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"flow/internal/secrets"
)

const (
	// minSecretLength spares values such as "true", which occur everywhere.
	minSecretLength = 6
	// minLineLength does the same for one line of a longer secret.
	minLineLength = 16

	digits = "0123456789"
)

// Variables are those whose values may be secrets, each as NAME=value.
type Variables struct {
	Process  []string // an environment, most of which is paths and switches: only a secret's name or a login counts
	Settings []string // from env files, or passed on by the config: a value that looks random counts too
}

// value is one spelling of a variable's secret.
type value struct {
	text, variable string
	certainty      certainty
}

func (v Variables) secretValues() []value {
	var values []value
	for i, variable := range slices.Concat(v.Process, v.Settings) {
		name, whole, _ := strings.Cut(variable, "=")
		isSetting := i >= len(v.Process)
		for _, secret := range secretsOf(name, strings.TrimSpace(whole), isSetting) {
			sure := certain
			if mayBeChance(secret) {
				sure = likely
			}
			for _, spelling := range spellings(secret) {
				values = append(values, value{text: spelling, variable: name, certainty: sure})
			}
		}
	}
	return values
}

// secretsOf returns what is secret in a variable's value: all of it, the credentials in an address, or nothing.
func secretsOf(name, whole string, isSetting bool) []string {
	var found []string
	switch {
	case len(whole) < minSecretLength || isFilePath(whole):
	case isSecretName(name):
		found = append(credentialsIn(whole), whole)
	case strings.Contains(whole, "://") && (isSetting || strings.Contains(whole, "@")):
		found = credentialsIn(whole)
	case isSetting && !isPublicName(name) && isOpaque(whole):
		found = []string{whole}
	}
	return slices.DeleteFunc(found, func(secret string) bool {
		return len(secret) < minSecretLength || isReference().MatchString(secret) || isCommonDefault(secret) ||
			isPhrase(secret) && secrets.IsPlaceholder(secret)
	})
}

// credentialsIn returns the password of an address, and any part of it but the host that looks random.
func credentialsIn(address string) []string {
	_, rest, isAddress := strings.Cut(address, "://")
	if !isAddress {
		return nil
	}
	var found []string
	login := ""
	if at := strings.LastIndex(rest, "@"); at >= 0 {
		login, rest = rest[:at], rest[at+1:]
	}
	user, password, _ := strings.Cut(login, ":")
	if password != user {
		unescaped, _ := url.PathUnescape(password)
		found = append(found, password, unescaped)
	}
	parts := strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune("/?&;=#", r) })
	for _, part := range append(parts[min(1, len(parts)):], user) {
		if isOpaque(part) {
			found = append(found, part)
		}
	}
	return found
}

// spellings returns a secret as it is, and as an address, JSON or a logger that prefixes each line would show it.
func spellings(secret string) []string {
	inJSON, _ := json.Marshal(secret) // a string always has a JSON form
	all := []string{secret, url.QueryEscape(secret), string(inJSON[1 : len(inJSON)-1])}
	for line := range strings.Lines(secret) {
		if line = strings.TrimSpace(line); len(line) >= minLineLength && !strings.HasPrefix(line, "-----") {
			all = append(all, line)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

var (
	isReference = lazily(`^\$(?:\{.*\}|\(.*\)|[A-Z_][A-Z0-9_]*)$`)
	plainWords  = lazily(`^(?:(?:[A-Z]?[a-z]*|[A-Z]+)\d*(?:[-_. ]|$))+$`)
)

// mayBeChance reports whether a spec could hold a value by chance: one or two plain words, or a phrase
// with a stock word in it, such as test-key-1. A password such as sunshine42 is neither.
func mayBeChance(value string) bool {
	words := wordsOf(value)
	isStock := func(word string) bool {
		return isCommonDefault(word) || isSecretWord(word) || slices.Contains([]string{"KEY", "DEV", "DEMO", "MY"}, word)
	}
	isPlain := len(words) == 0 || len(words) <= 2 && !strings.ContainsAny(value, digits)
	return isPhrase(value) && (isPlain || slices.ContainsFunc(words, isStock))
}

// isPhrase reports whether a value is plain words and numbers.
func isPhrase(value string) bool { return !isOpaque(value) && plainWords().MatchString(value) }

// isCommonDefault reports whether a value is one that developers' set-ups share, and so an ordinary word.
func isCommonDefault(value string) bool {
	return slices.Contains(strings.Fields(
		"pass password secret token admin root user guest test testing local localhost default development production "+
			"staging enabled disabled required optional postgres postgresql mysql mariadb mongodb redis rabbitmq minioadmin docker",
	), strings.ToLower(value))
}

// isOpaque reports whether a value has a stretch of letters and digits that is no word, version or number.
func isOpaque(value string) bool {
	runs := strings.FieldsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.ContainsFunc(runs, func(run string) bool {
		lower, upper := strings.ContainsFunc(run, unicode.IsLower), strings.ContainsFunc(run, unicode.IsUpper)
		if !strings.ContainsAny(run, digits) {
			return lower && upper && len(run) >= 24
		}
		return lower && upper && len(run) >= 8 || (lower || upper) && len(run) >= 12
	})
}

func findValues(s string, values []value, least certainty) []span {
	var spans []span
	for _, secret := range values {
		for from := 0; secret.certainty >= least; {
			at := strings.Index(s[from:], secret.text)
			if at < 0 {
				break
			}
			from += at + len(secret.text)
			spans = append(spans, span{from - len(secret.text), from, "the value of " + secret.variable})
		}
	}
	return spans
}
