package verify

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"flow/hygiene"
	"flow/internal/config"
)

// coverageReport is the file that a gate is expected to write its coverage to.
type coverageReport struct {
	wanted *config.Coverage // nil if the config asks for none
	path   string
	before fs.FileInfo // nil if there was no file before the gates ran
}

// watchCoverage notes a checkout's coverage report as it is before the gates run.
func watchCoverage(settings *config.Config, checkout string) coverageReport {
	report := coverageReport{wanted: settings.Hygiene.Coverage}
	if report.wanted != nil {
		report.path = filepath.Join(checkout, filepath.FromSlash(report.wanted.Report))
		report.before, _ = os.Stat(report.path)
	}
	return report
}

// read returns the report as the gates left it, or nil if the config asks for none.
func (c coverageReport) read() (*hygiene.Coverage, error) {
	if c.wanted == nil {
		return nil, nil
	}
	coverage := &hygiene.Coverage{Path: c.wanted.Report, Total: c.wanted.Min, Changed: c.wanted.MinChanged}
	after, err := os.Stat(c.path)
	if errors.Is(err, fs.ErrNotExist) {
		return coverage, nil
	}
	if err != nil {
		return nil, fmt.Errorf("find the coverage report: %w", err)
	}
	coverage.Stale = c.before != nil && c.before.ModTime().Equal(after.ModTime())
	coverage.Report, err = os.ReadFile(c.path)
	if err != nil {
		return nil, fmt.Errorf("read the coverage report: %w", err)
	}
	return coverage, nil
}
