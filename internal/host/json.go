package host

import (
	"bytes"
	"encoding/json"
	"errors"
	"iter"
)

// object is a JSON object. Unlike a struct, it matches keys in their exact case, as the clients do.
// A member of an unexpected type reads as empty, since the clients' formats drift.
type object map[string]json.RawMessage

// member returns the value under a key.
func member[T any](o object, key string) T {
	var value T
	_ = json.Unmarshal(o[key], &value) // one that is missing or mistyped stays empty
	return value
}

func (o object) text(key string) string { return member[string](o, key) }

// messages decodes the JSON objects in a stream, whether alone, one a line or in an array.
// A field of an unexpected type is left empty, since the CLIs' formats drift.
func messages[Message any](stream []byte) iter.Seq[Message] {
	return func(yield func(Message) bool) {
		for value := range values(stream) {
			var items []json.RawMessage
			if value[0] != '[' || json.Unmarshal(value, &items) != nil {
				items = []json.RawMessage{value}
			}
			for _, item := range items {
				var message Message
				_ = json.Unmarshal(item, &message) // it is valid JSON, so only types can be amiss
				if !yield(message) {
					return
				}
			}
		}
	}
}

// values finds the objects and arrays that start a line, among banners and warnings.
func values(stream []byte) iter.Seq[json.RawMessage] {
	return func(yield func(json.RawMessage) bool) {
		for rest := bytes.TrimLeft(stream, "\uFEFF"); len(rest) > 0; {
			if rest[0] == '{' || rest[0] == '[' {
				var value json.RawMessage
				err := json.NewDecoder(bytes.NewReader(rest)).Decode(&value)
				if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
					// Go on from the line that broke it, so that the search stays linear.
					if line := bytes.LastIndexByte(rest[:max(0, bad.Offset-1)], '\n'); line >= 0 {
						rest = rest[line:]
					}
				} else if err != nil || !yield(value) {
					return
				}
				rest = rest[len(value):]
			}
			_, rest, _ = bytes.Cut(rest, []byte("\n"))
		}
	}
}
