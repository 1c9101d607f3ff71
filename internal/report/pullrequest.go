package report

// PullRequest is the verdict of flow ci, as the summary of its job.
type PullRequest struct {
	Verdict   string    // in flow's own words
	Why, Hint string    // a pass has no hint
	Notes     []string  // what the verdict rests on
	Findings  []string  // those that Evidence does not list
	Evidence  *Evidence // nil if no check ran
}

// Markdown is the verdict, and below it the task's page.
func (p PullRequest) Markdown() string {
	var s section
	if p.Why != "" {
		s.paragraph("%s", foreign(prose, p.Why, maxObjection))
	}
	if p.Hint != "" {
		s.output(p.Hint)
	}
	for _, note := range p.Notes {
		s.paragraph("%s", foreign(prose, note, maxObjection))
	}
	for _, finding := range firstOf(p.Findings, maxFiles) {
		s.paragraph("%s", quote(finding))
	}
	s.countRest(len(p.Findings)-maxFiles, "finding")
	page := markdown(say("flow ci: %s", own(plain, p.Verdict)), []section{s})
	if p.Evidence != nil {
		page += "\n" + p.Evidence.Markdown()
	}
	return page
}
