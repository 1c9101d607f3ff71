package terms

import (
	"strings"

	"flow/contract"
	"flow/internal/problem"
	"flow/internal/redact"
	"flow/internal/text"
)

// refuseSecrets returns an error that names each line of the files that holds a secret.
// Terms are frozen by their hashes, so unlike free text they cannot be redacted.
func refuseSecrets(redactor *redact.Redactor, files ...contract.File) error {
	var places []string
	for _, file := range files {
		for _, leak := range redactor.Find(file.Path, string(text.Normalize(file.Content))) {
			places = append(places, text.Line(file.Path+": "+leak.String()))
		}
	}
	if len(places) == 0 {
		return nil
	}
	return problem.Refused.Errorf("%s", strings.Join(places, "\n")).WithHint(
		"Take it out, since the spec, the contract and the check files are recorded for good.\n" +
			"A command can read a real secret from the environment, as $NAME. Put \"example\" into a made-up one.")
}
