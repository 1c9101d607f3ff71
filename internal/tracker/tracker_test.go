package tracker

import (
	"strings"
	"testing"
)

func TestEveryTrackerIsCompleteAndReadsItsOwnSources(t *testing.T) {
	placeholders := strings.NewReplacer("KEY", "UP-7", "#N", "#7")
	for _, tracker := range trackers {
		if tracker.name == "" || tracker.listForm == "" || tracker.parsePage == nil || tracker.address == nil ||
			tracker.site == nil || tracker.isPublicSite == nil || tracker.login == nil {
			t.Errorf("%s lacks a field", tracker.key)
		}
		example := placeholders.Replace(tracker.issueForm)
		found, ref, ok := parseReference(example)
		if !ok || found != tracker || !IsRemote(example) {
			t.Fatalf("%s is not read as an issue of %s", example, tracker.name)
		}
		// A comment finds its way back by the source alone.
		if found, again, ok := parseReference(string(ref.source)); !ok || found != tracker || again.source != ref.source {
			t.Errorf("the source %q is read as %+v", ref.source, again)
		}
	}
}
