package ui

import (
	"fmt"
	"strings"

	"flow/hygiene"
	"flow/internal/text"
)

// Hygiene prints each finding with the lines that it is about.
func (s Screen) Hygiene(report hygiene.Report) {
	counts := map[hygiene.Severity]int{}
	for _, finding := range report.Findings {
		counts[finding.Severity]++
		tone := map[hygiene.Severity]tone{hygiene.Error: bad, hygiene.Warning: caution}[finding.Severity]
		s.line("%s", s.paint(tone, finding.String()))
		if finding.Before != "" {
			s.line("  - %s", finding.Before)
		}
		if finding.After != "" {
			s.line("  + %s", finding.After)
		}
		s.line("  %s\n", s.paint(faint, finding.Remedy))
	}
	for _, remark := range report.Remarks() {
		s.line("%s", remark)
	}
	s.line("%s, %s", text.Count(counts[hygiene.Error], "error"), text.Count(counts[hygiene.Warning], "warning"))
}

// Annotations prints findings as GitHub Actions workflow commands.
func (s Screen) Annotations(report hygiene.Report) {
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	for _, finding := range report.Findings {
		place := ""
		if finding.Path != "" {
			place = "file=" + text.Block(property.Replace(finding.Path)) + ","
		}
		if finding.Line > 0 {
			place += fmt.Sprintf("line=%d,", finding.Line)
		}
		s.line("::%s %stitle=%s::%s", finding.Severity, place, finding.Rule, message.Replace(finding.Message+"\n"+finding.Remedy))
	}
	for _, remark := range report.Remarks() {
		s.line("::notice::%s", message.Replace(remark))
	}
}
