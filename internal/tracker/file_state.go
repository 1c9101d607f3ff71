package tracker

import (
	"slices"
	"strings"
	"unicode"
)

// The fields that tell whether a ticket is closed, by their folded names.
var (
	statusNames = synonyms{
		"status", "state", "statuscategory", "statustype", "statetype", "statename", "statusname", "issuestatus", "taskstatus",
		"currentstate", "list", "listname", "column", "sectioncolumn", "stage", "statut", "état", "estado", "zustand",
	}
	resolutionNames = synonyms{"resolution", "lösung", "résolution", "resolución"}
	// closingNames hold a yes or a date.
	closingNames = synonyms{
		"closed", "isclosed", "closedat", "closeddate", "done", "isdone", "complete", "completed", "iscompleted", "completedat", "duecomplete",
		"resolved", "resolvedat", "resolutiondate", "canceled", "cancelled", "canceledat", "cancelledat",
		"archived", "isarchived", "archivedat", "deletedat", "trashed",
	}
)

// Values, folded as names are.
var (
	closedWords = synonyms{
		"closed", "done", "complete", "completed", "finished", "resolved", "fixed", "merged", "released", "shipped", "deployed",
		"canceled", "cancelled", "wontdo", "wontfix", "willnotdo", "willnotfix", "notplanned", "duplicate", "invalid", "obsolete", "cannotreproduce",
		"rejected", "declined", "abandoned", "dropped", "removed", "deleted", "superseded", "archive", "archived", "tombstone",
		"erledigt", "fertig", "geschlossen", "abgeschlossen", "abgebrochen", "gelöst", "terminé", "fermé", "résolu", "annulé",
		"cerrado", "cerrada", "hecho", "finalizada", "resuelto", "resuelta", "cancelado", "cancelada",
	}
	yesWords        = synonyms{"true", "yes", "y", "x", "1", "checked", "wahr", "ja"}
	unresolvedWords = synonyms{"", "unresolved", "none", "null", "na", "nan", "tbd", "open", "pending", "nichterledigt", "nonrésolu", "sinresolver"}
)

func isStateName(name string) bool {
	return slices.Contains(statusNames, name) || slices.Contains(resolutionNames, name) || slices.Contains(closingNames, name)
}

// isClosedWord also reads a status with a reason after it, such as "Closed (duplicate)".
func isClosedWord(status string) bool {
	word, _, _ := strings.Cut(upTo(status, "(:/"), " - ")
	return slices.Contains(closedWords, strings.TrimLeft(foldName(word), asciiDigits))
}

// isClosed reports whether the row says that its work is done or will not be done. A status that flow does not know is open.
func (r *fileRow) isClosed() bool {
	statuses := r.every(statusNames)
	hasStatus := func(word string) bool {
		return slices.ContainsFunc(statuses, func(status string) bool { return foldName(status) == word })
	}
	isYes := func(value string) bool { return slices.Contains(yesWords, foldName(value)) }
	isResolution := func(value string) bool {
		return isClosedWord(value) || !slices.Contains(unresolvedWords, foldName(value)) && !readsAsProse(value)
	}
	// "% Complete" folds to the name of a yes or no.
	closings := r.every(slices.DeleteFunc(slices.Clone(closingNames), func(name string) bool { return strings.Contains(r.written[name], "%") }))
	switch {
	case slices.ContainsFunc(statuses, isClosedWord), slices.ContainsFunc(closings, isYes):
		return true
	case hasStatus("reopened"): // it may still have the resolution and the date of the first time
		return false
	default:
		return slices.ContainsFunc(r.every(resolutionNames), isResolution) || slices.ContainsFunc(closings, isDate) && !hasStatus("open")
	}
}

// isDate reports whether a value has the digits of a date, and is not the zero time of a program.
func isDate(value string) bool {
	const fewestDigits = 4
	digits := 0
	for _, r := range value {
		if unicode.IsDigit(r) {
			digits++
		}
	}
	return digits >= fewestDigits && !strings.HasPrefix(value, "000")
}
