package ui

import (
	"cmp"
	"net/url"

	"flow/hygiene"
	"flow/internal/project"
)

// SARIFLog is a SARIF 2.1.0 document, as far as code scanning services read one.
type SARIFLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name    string      `json:"name"`
			Version string      `json:"version"`
			Rules   []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	Results []sarifResult `json:"results"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID          hygiene.RuleName `json:"id"`
	Description sarifText        `json:"shortDescription"`
}

type sarifResult struct {
	Rule         hygiene.RuleName  `json:"ruleId"`
	Level        hygiene.Severity  `json:"level"`
	Message      sarifText         `json:"message"`
	Locations    []sarifLocation   `json:"locations"`
	Fingerprints map[string]string `json:"partialFingerprints"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			Line int `json:"startLine"`
		} `json:"region"`
	} `json:"physicalLocation"`
}

// SARIF restates a report for a code scanning service.
func SARIF(report hygiene.Report, version string) SARIFLog {
	run := sarifRun{Results: []sarifResult{}}
	driver := &run.Tool.Driver
	driver.Name, driver.Version = "flow", version
	for _, name := range hygiene.RuleNames() {
		driver.Rules = append(driver.Rules, sarifRule{ID: name, Description: sarifText{name.Description()}})
	}
	for _, finding := range report.Findings {
		result := sarifResult{
			Rule: finding.Rule, Level: finding.Severity, Message: sarifText{finding.Message + ". " + finding.Remedy},
			Fingerprints: map[string]string{"flow/v1": finding.Fingerprint},
		}
		// Code scanning refuses a result without a location, so one that is about no file points at flow's config.
		var location sarifLocation
		location.Physical.Artifact.URI = (&url.URL{Path: cmp.Or(finding.Path, project.ConfigFile)}).String()
		location.Physical.Region.Line = max(1, finding.Line)
		result.Locations = []sarifLocation{location}
		run.Results = append(run.Results, result)
	}
	return SARIFLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}}
}
