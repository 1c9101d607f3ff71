package hygiene

import (
	"strings"

	"flow/hygiene/internal/model"
	"flow/internal/text"
)

const maxQuoteLength = 160

func (f File) before() *Version { return f.Before }

func (f File) after() *Version { return f.After }

// quote is sourceLine made safe to print.
func (c *change) quote(at model.Position, side func(File) *Version) string {
	line := c.sourceLine(at, side)
	if line == "" {
		return ""
	}
	return text.Line(c.maskSecrets(at.Path, line))
}

// excerpts returns the two lines of a violation, safe to print. Long ones start shortly before they differ.
func (c *change) excerpts(v violation) (before, after string) {
	const lead = 40
	old, now := []rune(c.quote(v.before, File.before)), []rune(c.quote(v.after, File.after))
	shared := 0
	for shared < min(len(old), len(now)) && old[shared] == now[shared] {
		shared++
	}
	before, after = string(old), string(now)
	if shared > maxQuoteLength-lead && max(len(old), len(now)) > maxQuoteLength && before != after {
		before, after = "…"+string(old[shared-lead:]), "…"+string(now[shared-lead:])
	}
	return text.Shorten(before, maxQuoteLength), text.Shorten(after, maxQuoteLength)
}

// sourceLine returns a line of a changed file from one side of the diff, or "".
func (c *change) sourceLine(at model.Position, side func(File) *Version) string {
	for _, file := range c.byPath[at.Path] {
		version := side(file)
		if version == nil || version.Path != at.Path {
			continue
		}
		if lines := c.linesOf(version); at.Line > 0 && at.Line <= len(lines) {
			return lines[at.Line-1]
		}
	}
	return ""
}

// textOf returns a version's text, which it works out once for all findings.
func (c *change) textOf(version *Version) string {
	if _, known := c.texts[version]; !known {
		c.texts[version] = version.text()
	}
	return c.texts[version]
}

func (c *change) linesOf(version *Version) []string {
	if c.sourceLines[version] == nil {
		c.sourceLines[version] = strings.Split(c.textOf(version), "\n")
	}
	return c.sourceLines[version]
}
