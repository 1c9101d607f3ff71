package secrets

import "strings"

const (
	redacted = "[redacted]"
	// maskReach is how many bytes around a line are read: more than a private key takes.
	maskReach = 16 << 10
)

// opaque matches what could be a part of a secret: a word that mixes digits or
// capitals in, or base64's padding.
var opaque = lazily(`[\w+/-]{4}[0-9][\w+/-]{4}|[\w+/]{20}|[\w+/]=+(?:\\n|["'\s]|$)|^\s*[\w+/]+\s*$`)

// Mask replaces each secret in a line. The files are those that it may have come
// from: only they show that it is inside a private key, or repeats a secret
// that is named on another line.
func Mask(path, line string, files ...string) string {
	values := valuesIn(path, line)
	if opaque().MatchString(line) {
		for _, file := range files {
			if at := strings.Index(file, strings.TrimSpace(line)); at >= 0 {
				values = append(values, valuesIn(path, file[max(0, at-maskReach):min(len(file), at+len(line)+maskReach)])...)
			}
		}
	}
	for _, value := range values {
		line = strings.ReplaceAll(line, value, redacted)
	}
	for _, value := range values {
		for part := range strings.Lines(value) {
			if part = strings.TrimSpace(part); len(part) >= 4 {
				line = strings.ReplaceAll(line, part, redacted)
			}
		}
	}
	return line
}

func valuesIn(path, text string) []string {
	var values []string
	for _, place := range Locate(path, text) {
		values = append(values, text[place.Start:place.End])
	}
	return values
}
