package schemas_test

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"flow/schemas"
)

func TestBadDocumentsAreRejected(t *testing.T) {
	samples := map[schemas.Name][]byte{
		schemas.Event: slices.Collect(bytes.Lines(read(t, exampleTask+"/events.jsonl")))[0],
		schemas.Task:  read(t, exampleTask+"/task.json"),
		schemas.Index: read(t, example+"/index.json"),
	}
	for _, test := range []struct {
		schema                     schemas.Name
		old, new, pointer, keyword string
	}{
		{schemas.Event, `"v":1`, `"v":2`, "/v", "const"},
		{schemas.Event, `"event":"ingested"`, `"event":"shipped"`, "/event", "enum"},
		{schemas.Event, `"state":"ingested",`, ``, "", "required"},
		{schemas.Event, `"human:owner"`, `"owner"`, "/actor", "pattern"},
		{schemas.Event, `"human:owner"`, `"human:a\nb"`, "/actor", "pattern"},
		{schemas.Event, `"task":"SHOP-1"`, `"task":"../x"`, "/task", "pattern"},
		{schemas.Event, `"title":`, `"titel":`, "/data", "additionalProperties"},
		{schemas.Task, `"state": "closed"`, `"state": "done"`, "/state", "enum"},
		{schemas.Task, `"passes": true`, `"passes": "yes"`, "/gates/0/passes", "type"},
		{schemas.Task, `"attempts": {}`, `"attempts": {"verifying": -1}`, "/attempts/verifying", "minimum"},
		{schemas.Index, `"state":"closed"`, `"state":"done"`, "/tasks/0/state", "enum"},
	} {
		got, err := test.schema.Validate(bytes.Replace(samples[test.schema], []byte(test.old), []byte(test.new), 1))
		if err != nil || len(got) != 1 || got[0].Pointer != test.pointer || got[0].Keyword != test.keyword {
			t.Errorf("%s with %s for %s: got %v, %v; want %s at %q", test.schema, test.new, test.old, got, err, test.keyword, test.pointer)
		}
	}
}

func TestWhatIsNotJSONIsAnError(t *testing.T) {
	for _, document := range []string{"", `{"v":`, "{} {}", "{}}"} {
		if _, err := schemas.Event.Validate([]byte(document)); err == nil {
			t.Errorf("%q: no error", document)
		}
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}
