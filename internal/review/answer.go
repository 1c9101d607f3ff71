package review

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"flow/internal/text"
	"flow/ledger"
	"flow/schemas"
)

// Answer is what a reviewer said, once it has passed the schema.
type Answer struct {
	Requirements []ledger.Judgement `json:"requirements"`
	Bugs         []ledger.Bug       `json:"bugs"`
	Objections   []Ruling           `json:"objections"`
}

// Ruling is a reviewer's word on a person's objection.
type Ruling struct {
	ID       string `json:"id"`
	Met      bool   `json:"met"`
	Evidence string `json:"evidence"`
}

// Schema is the answer's, for a CLI that can enforce one.
func Schema() ([]byte, error) { return schemas.Review.Source() }

// ReadAnswer takes one JSON object from a reviewer's reply. Narration may come
// before it, and nothing but the end of a fence after it: later words might take it back.
func ReadAnswer(reply string) (Answer, error) {
	document, err := soleCandidate(string(text.Normalize([]byte(reply))))
	if err != nil {
		return Answer{}, err
	}
	if key, found := repeatedKey(json.NewDecoder(bytes.NewReader(document))); found {
		return Answer{}, fmt.Errorf("its answer gives %q twice in one object", text.Shorten(key, 40))
	}
	violations, err := schemas.Review.Validate(withNulls(document))
	if err != nil {
		return Answer{}, err
	}
	if len(violations) > 0 {
		first := violations[0]
		return Answer{}, fmt.Errorf("its answer does not fit the schema at %s: %s", cmp.Or(first.Pointer, "/"), text.Shorten(text.Line(first.Message), 200))
	}
	var answer Answer
	err = json.Unmarshal(document, &answer)
	return answer, err
}

var (
	objectStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\s*"`) })
	answerKey   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(requirements|bugs|objections)"\s*:`) })
)

func soleCandidate(reply string) (json.RawMessage, error) {
	if strings.TrimSpace(reply) == "" {
		return nil, errors.New("its answer is empty")
	}
	var candidate json.RawMessage
	after := ""
	for at := objectStart().FindStringIndex(reply); at != nil; at = objectStart().FindStringIndex(reply) {
		object, length := readObject(reply[at[0]:])
		read := reply[at[0] : at[0]+length]
		reply = reply[at[0]+length:]
		switch {
		case !answerKey().MatchString(read): // part of the narration
		case object == nil:
			return nil, errors.New("its answer is cut short, or is not valid JSON")
		case candidate != nil:
			return nil, errors.New("it gave more than one answer")
		default:
			candidate, after = object, reply
		}
	}
	switch {
	case candidate == nil:
		return nil, errors.New("its answer holds no JSON object with requirements and bugs")
	case strings.Trim(after, "`~ \t\r\n") != "":
		return nil, errors.New("text follows its answer")
	}
	return candidate, nil
}

// readObject returns the JSON object that s starts with, or nil, and how far s is JSON.
func readObject(s string) (object json.RawMessage, length int) {
	err := json.NewDecoder(strings.NewReader(s)).Decode(&object)
	if err == nil {
		return object, len(object)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, max(1, int(syntax.Offset)-1)
	}
	return nil, len(s)
}

// repeatedKey reads one valid value. A decoder would let the last of two keys win, and so lose a bug.
func repeatedKey(decoder *json.Decoder) (key string, found bool) {
	opening, _ := decoder.Token()
	if _, nests := opening.(json.Delim); !nests {
		return "", false
	}
	seen := map[json.Token]bool{}
	for decoder.More() {
		if opening == json.Delim('{') {
			name, _ := decoder.Token()
			if seen[name] {
				return fmt.Sprint(name), true
			}
			seen[name] = true
		}
		if key, found := repeatedKey(decoder); found {
			return key, true
		}
	}
	_, _ = decoder.Token() // the closing bracket
	return "", false
}

// withNulls fills in what an answer and its bugs may leave out. The schema requires every
// member, because the CLIs' strict modes take no other kind.
func withNulls(document json.RawMessage) json.RawMessage {
	var answer map[string]json.RawMessage
	var bugs []map[string]json.RawMessage
	if json.Unmarshal(document, &answer) != nil || json.Unmarshal(answer["bugs"], &bugs) != nil {
		return document // the schema will say what is wrong
	}
	for _, bug := range bugs {
		for _, optional := range []string{"path", "reproduce"} {
			if bug != nil && bug[optional] == nil {
				bug[optional] = json.RawMessage("null")
			}
		}
	}
	if answer["objections"] == nil {
		answer["objections"] = json.RawMessage("[]")
	}
	answer["bugs"], _ = json.Marshal(bugs) // all of it has just been decoded
	filled, _ := json.Marshal(answer)
	return filled
}
