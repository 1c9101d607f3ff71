package transcripts

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flow/cmd/flow/internal/clitest"
)

var named = flag.String("play", "", "the transcripts for TestNamed: names or glob patterns, with spaces between them")

// TestNamed plays the transcripts that -play names, whatever their topics.
func TestNamed(t *testing.T) {
	if *named == "" {
		t.Skip("-play names no transcript")
	}
	clitest.Suite{Files: matching(t, scriptDir, *named), Path: clitest.NewPath(t)}.Play(t)
}

func TestEveryTranscriptHasOneTopic(t *testing.T) {
	topicsOf := map[string][]string{}
	for topic, patterns := range topics {
		for _, file := range matching(t, scriptDir, patterns) {
			topicsOf[file] = append(topicsOf[file], topic)
		}
	}
	for _, file := range clitest.Transcripts(t, filepath.Join(scriptDir, "*")) {
		if len(topicsOf[file]) != 1 {
			t.Errorf("%s must be a .txtar file with one topic in topics.go, and has %v", file, topicsOf[file])
		}
	}
}

func TestEveryTopicIsPlayed(t *testing.T) {
	for topic := range topics {
		source, err := os.ReadFile(filepath.Join(topic, topic+"_test.go"))
		if err != nil {
			t.Errorf("the topic %s has no test: %v", topic, err)
		} else if strings.Count(string(source), "transcripts.PlayTopic(t)") != 1 {
			t.Errorf("the test of the topic %s must call transcripts.PlayTopic once", topic)
		}
	}
}
