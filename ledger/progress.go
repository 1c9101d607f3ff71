package ledger

import (
	"bytes"
	"fmt"
	"time"

	"flow/internal/text"
	"flow/statemachine"
)

// progress renders progress.md, the handoff for whoever comes to the task next.
func progress(record *Record) []byte {
	var page bytes.Buffer
	fmt.Fprintf(&page, "<!-- Format %d. flow rewrites this file; add to it with `flow note %s TEXT`. -->\n", formatVersion, record.ID)
	fmt.Fprintf(&page, "# %s: %s\n\n- State: %s\n", record.ID, text.Line(record.Title), record.Standing())
	if record.Branch != "" {
		fmt.Fprintf(&page, "- Branch: %s\n", record.Branch)
	}
	fmt.Fprintf(&page, "- Next step: `flow next %s`\n", record.ID)

	if len(record.Requirements) > 0 {
		page.WriteString("\n## Requirements\n\n")
	}
	for _, requirement := range record.Requirements {
		mark := " "
		if requirement.Passes {
			mark = "x"
		}
		fmt.Fprintf(&page, "- [%s] %s: %s\n", mark, text.Line(requirement.ID), text.Line(requirement.Statement))
	}

	for _, question := range record.Questions {
		fmt.Fprintf(&page, "\n## Open question\n\n%s\n", text.Indent(question.Text, "> "))
	}
	for _, objection := range record.Objections {
		fmt.Fprintf(&page, "\n## Open objection %s\n\n%s\n", text.Line(objection.ID), text.Indent(objection.Text, "> "))
	}

	if setback := record.Setback; setback != nil {
		fmt.Fprintf(&page, "\n## Latest setback\n\n%s\n", setback.Summary)
		if setback.Reason != "" {
			fmt.Fprintf(&page, "\n%s\n", text.Fence(setback.Reason))
		}
		if check := setback.Check; check != nil {
			if !check.HeldBack {
				fmt.Fprintf(&page, "\n%s\n", text.Fence(check.Excerpt))
			}
			fmt.Fprintf(&page, "\n%s\n", text.Line(check.NextAction))
		}
	}

	recent := Record{Events: record.Events[max(0, len(record.Events)-recentEvents):]}
	if len(record.Events) > recentEvents {
		fmt.Fprintf(&page, "\nThese are the last %d events; `flow log %s` has them all.\n", recentEvents, record.ID)
	}
	notes := All[Noted](&recent)
	if len(notes) > 0 {
		page.WriteString("\n## Notes\n")
	}
	for _, note := range notes {
		fmt.Fprintf(&page, "\n%s, %s:\n%s\n", note.Time.Format(time.RFC3339), text.Line(string(note.Actor)), text.Indent(note.Detail.Text, "> "))
	}

	page.WriteString("\n## Steps\n\n")
	for _, event := range recent.Events {
		if event.Name != statemachine.Noted {
			fmt.Fprintf(&page, "- %s %s (%s): %s\n", event.Time.Format(time.RFC3339), event.Name, text.Line(string(event.Actor)), text.Line(event.Summary))
		}
	}
	return page.Bytes()
}

// Standing is the state with whatever qualifies it, such as "closed, merged".
func (t *Task) Standing() string {
	switch {
	case t.Parked:
		return string(t.State) + ", parked"
	case t.Blocked:
		return string(t.State) + ", blocked"
	case t.Resolution != "":
		return string(t.State) + ", " + string(t.Resolution)
	}
	return string(t.State)
}
