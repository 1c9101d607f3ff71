package hygiene

import (
	"fmt"

	"flow/hygiene/internal/model"
	"flow/internal/envfile"
)

func envFileRule() rule {
	return rule{
		name:        "env-file",
		description: "An environment file is added or changed.",
		severity:    Error,
		check:       checkEnvFiles,
	}
}

func checkEnvFiles(c *change) []violation {
	var violations []violation
	reported := map[string]bool{}
	for _, version := range envFilesIn(c.Files) {
		reported[version.Path] = true
		violations = append(violations, envFileViolation(version, version.Path+" is an environment file, which may hold secrets"))
	}
	for _, commit := range c.Commits {
		for _, version := range envFilesIn(commit.Files) {
			if !reported[version.Path] {
				reported[version.Path] = true
				violations = append(violations, envFileViolation(version,
					fmt.Sprintf("commit %.7s writes the environment file %s, which history keeps although that was undone later", commit.ID, version.Path)))
			}
		}
	}
	return violations
}

func envFilesIn(files []File) []*Version {
	var versions []*Version
	for _, file := range files {
		if file.After != nil && file.After.Kind != Submodule && envfile.IsName(file.After.Path) {
			versions = append(versions, file.After)
		}
	}
	return versions
}

func envFileViolation(version *Version, message string) violation {
	return violation{
		at:      model.Position{Path: version.Path},
		message: message,
		remedy:  "Take it out of the change and its commits. List the variables, without their values, in .env.example.",
		content: []string{version.digest()},
	}
}
