// Package schemas embeds a JSON Schema (draft 7) for every file that flow stores.
package schemas

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// Name identifies a schema.
type Name string

// The schemas. Event describes one line of events.jsonl, and Review a reviewer's answer.
const (
	Config   Name = "config"
	Contract Name = "contract"
	Event    Name = "event"
	Index    Name = "index"
	Review   Name = "review"
	Task     Name = "task"
)

//go:embed *.schema.json
var files embed.FS

// Source returns the schema's text. That of Config lacks the list of presets, which config.Schema adds.
func (n Name) Source() ([]byte, error) { return files.ReadFile(n.file()) }

func (n Name) file() string { return string(n) + ".schema.json" }

// Violation is one way in which a document departs from its schema.
type Violation struct {
	Pointer string // JSON Pointer to the value; empty for the whole document
	Keyword string // the schema keyword that it breaks, such as "required"
	Message string
}

// compiled holds each schema that has been used, by its Name.
var compiled sync.Map

func (n Name) compile() (*jsonschema.Schema, error) {
	if schema, found := compiled.Load(n); found {
		return schema.(*jsonschema.Schema), nil
	}
	compiler := jsonschema.NewCompiler()
	compiler.LoadURL = func(url string) (io.ReadCloser, error) { return files.Open(path.Base(url)) }
	schema, err := compiler.Compile("flow:///" + n.file())
	if err != nil {
		return nil, fmt.Errorf("compile schema %s: %w", n, err)
	}
	compiled.Store(n, schema)
	return schema, nil
}

// Validate lists the violations of a JSON document. The error is for a
// document that is not JSON at all.
func (n Name) Validate(document []byte) ([]Violation, error) {
	schema, err := n.compile()
	if err != nil {
		return nil, err
	}
	var value any
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("text follows the end of the document")
	}
	err = schema.Validate(value)
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		return leaves(invalid), nil
	}
	return nil, err
}

func leaves(invalid *jsonschema.ValidationError) []Violation {
	if len(invalid.Causes) == 0 {
		keyword := invalid.KeywordLocation[strings.LastIndex(invalid.KeywordLocation, "/")+1:]
		return []Violation{{Pointer: invalid.InstanceLocation, Keyword: keyword, Message: invalid.Message}}
	}
	var violations []Violation
	for _, cause := range invalid.Causes {
		violations = append(violations, leaves(cause)...)
	}
	return violations
}
