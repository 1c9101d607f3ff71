package hygiene

import (
	"strings"
	"testing"
)

// Where a rule sees an expectation change, the proof must see a reason to run the old tests.
func TestEveryWeakenedFixtureAltersItsTests(t *testing.T) {
	for name, archive := range fixtures(t) {
		for _, file := range archive.Files {
			change, isCase := strings.CutSuffix(file.Name, "/want")
			if !isCase {
				continue
			}
			diff := fixtureDiff(archive, change)
			TestEdits(diff, &Task{TestChanges: []string{"*"}}, TestPaths{}) // cutting every test must not panic
			edits, shared := TestEdits(diff, &Task{}, TestPaths{})
			altered := len(shared) > 0
			for _, edit := range edits {
				altered = altered || edit.Alters
			}
			want := string(file.Data)
			if !altered && (strings.Contains(want, "assertion-weakened") || strings.Contains(want, "expectation-changed")) {
				t.Errorf("%s/%s alters nothing, though it has the findings:\n%s", name, change, want)
			}
		}
	}
}
