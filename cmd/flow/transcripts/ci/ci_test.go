package ci_test

import (
	"testing"

	"flow/cmd/flow/transcripts"
)

func TestScripts(t *testing.T) { transcripts.PlayTopic(t) }
