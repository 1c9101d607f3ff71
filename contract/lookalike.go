package contract

import (
	"regexp"
	"strings"
	"sync"
)

var (
	// All skip what may precede an id: markup, tags, check boxes, numbers, emoji.
	headingLookalike = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:<[^>]*>|\PL)*(?:(?:added|modified|new|(?:non-?)?functional)\s+)?` +
			`(?:(?:r|n?fr|` + requirementWords + `)[ _.#-]*\pN|n?fr-[a-z]+-?\d|(?:` + requirementWords + `)[*_ ]*(?:[:：–—]|-\s)|` +
			`requirements[*_ ]*:\s*\pL|requirement\s+\S+:)`)
	})
	proseLookalike = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:<[^>]*>|\[x\]|\PL)*(r|n?fr|` + requirementWords + `)([ _#‑–-]?\d+(?:\.\d+)*[a-z]?|-[a-z]+-?\d+[a-z]?)` +
			`(?:[*_<~]|[\]\x60]?\s*(?:[:：|(–—]|[.)-]\s|$)|\s.*\b(?:must|shall|should)\b)`)
	})
	// A label with no number, or a Spec Kit id of any shape.
	labelLookalike = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:\[x\]|\PL)*(?:requirement[*_ ]*[:：]|(n?fr)([-‑–_][a-z\d]+(?:[.-][a-z\d]+)*))`)
	})
)

// lookalikes warns of lines that were not taken as requirements although their
// writer may think so: nothing later would show that one was lost.
func lookalikes(found reading, otherwiseRead map[int]string) []Problem {
	taken := map[string]bool{}
	for _, requirement := range found.requirements {
		taken[requirement.ID.folded()] = true
	}
	var warnings []Problem
	for _, l := range found.passedOver {
		var remedy string
		switch other, ok := otherwiseRead[l.number]; {
		case ok:
			remedy = "that is the form of " + other + ", and this spec is read as " + found.format.name + ", so write it as " + found.format.form
		case resemblesRequirement(l, taken):
			remedy = remedyFor(l, found.format.form)
		default:
			continue
		}
		warnings = append(warnings, problemAt(l.number, "%s looks like a requirement but is not read as one; %s", quote(l.text), remedy))
	}
	return warnings
}

func resemblesRequirement(l line, taken map[string]bool) bool {
	switch {
	case l.role == roleExample:
		return false
	case l.role == roleHeading || strings.HasPrefix(l.text, "#"):
		cited, isEntry := parseSpecKitEntry(l)
		return headingLookalike().MatchString(l.text) && (!isEntry || !taken[cited.ID.folded()])
	}
	match := labelLookalike().FindStringSubmatch(l.text)
	if l.role == roleIndented || l.role == roleSwallowed {
		if match == nil || match[1] == "" {
			return false
		}
	} else if match == nil {
		match = proseLookalike().FindStringSubmatch(l.text)
	}
	// A summary or a table may well repeat an id that was taken.
	return match != nil && !taken[citedID(match[1], match[2])]
}

// citedID returns the folded id that a word and a number stand for.
func citedID(word, number string) string {
	word, number = strings.ToLower(word), strings.ToLower(strings.TrimLeft(number, " _#‑–-"))
	if strings.HasSuffix(word, "fr") {
		return word + "-" + number
	}
	return "r" + strings.TrimLeft(number, "0")
}

func remedyFor(l line, form string) string {
	switch l.role {
	case roleIndented:
		return "remove the indentation that makes it code, or put it in a code fence if it is an example"
	case roleSwallowed:
		return "close the code fence or comment above it"
	case roleHTML:
		return "write it as " + form + ", with a blank line between it and the HTML above"
	default:
		if strings.HasPrefix(l.text, "#") {
			return "write it as " + form + ", with a space after the # signs"
		}
		return "write it as " + form + " if it needs a check"
	}
}
