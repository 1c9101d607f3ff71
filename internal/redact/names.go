package redact

import (
	"slices"
	"strings"
	"unicode"
)

// isSecretName judges by whole words, so that BYPASS_CACHE and MAX_TOKENS are
// not secrets.
func isSecretName(name string) bool {
	words := wordsOf(name)
	if len(words) == 0 || name == "GOOGLE_APPLICATION_CREDENTIALS" { // a file's path
		return false
	}
	switch words[len(words)-1] {
	case "FILE", "PATH", "DIR", "SOCK", "HELPER", "NAME", "HEADER", "TYPE", "ALGORITHM", "ENDPOINT",
		"TTL", "EXPIRY", "LIFETIME", "TIMEOUT", "SECONDS", "MS", "LENGTH", "LIMIT": // these only describe one
		return false
	case "URL", "URI":
		return slices.Contains(words, "WEBHOOK")
	case "AUTH", "AUTHORIZATION", "COOKIE", "PAT", "PW", "SALT", "PEPPER":
		return true
	case "PWD": // MYSQL_PWD, but not the working directory
		return len(words) > 1
	case "KEY":
		harmless := []string{"PUBLIC", "CACHE", "PRIMARY", "SORT", "PARTITION"}
		if len(words) > 1 && !slices.Contains(harmless, words[len(words)-2]) {
			return true
		}
	}
	return slices.ContainsFunc(words, isSecretWord) ||
		containsAny(strings.Join(words, ""), "APIKEY", "PRIVATEKEY", "ACCESSKEY", "SECRETKEY")
}

// isPublicName reports whether a variable names or counts something, so that its value is no secret however it looks.
func isPublicName(name string) bool {
	words := wordsOf(name)
	return len(words) > 0 && slices.Contains(strings.Fields(
		"ID NAME USER USERNAME EMAIL HOST HOSTNAME DOMAIN REGION BUCKET PROJECT DB DATABASE MODEL IMAGE TAG VERSION "+
			"SHA COMMIT REVISION BRANCH DIGEST CHECKSUM FILE PATH DIR HOME CLASS MODULE",
	), words[len(words)-1])
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(strings.ToUpper(name), func(r rune) bool { return !unicode.IsLetter(r) })
}

func isSecretWord(word string) bool {
	return word == "PASS" || word == "SSHPASS" || word == "CREDS" ||
		strings.HasSuffix(word, "TOKEN") || strings.HasSuffix(strings.TrimSuffix(word, "S"), "SECRET") ||
		containsAny(word, "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL")
}

// isFilePath is strict, because a base64 secret may start with a slash too.
func isFilePath(value string) bool {
	for _, prefix := range []string{"./", "../", "~/", "/etc/", "/home/", "/root/", "/run/", "/tmp/", "/usr/", "/var/", "/Users/"} {
		if strings.HasPrefix(value, prefix) {
			return true
		}
	}
	return strings.HasPrefix(value, "/") && strings.Count(value, "/") > 1 && strings.Contains(value, ".")
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}
