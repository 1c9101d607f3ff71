package config

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"flow/internal/host"
	"flow/schemas"
)

// presetsPlaceholder stands in config.schema.json where Schema lists the presets.
const presetsPlaceholder = `"$comment": "flow schema puts an enum of the agent hosts here"`

// Schema returns the config's JSON Schema, with every agent host as a preset.
func Schema() ([]byte, error) {
	source, err := schemas.Config.Source()
	if err != nil {
		return nil, fmt.Errorf("read config schema: %w", err)
	}
	var presets []string
	for _, name := range host.Names() {
		presets = append(presets, fmt.Sprintf("%q", name))
	}
	enum := `"enum": [` + strings.Join(presets, ", ") + "]"
	return bytes.Replace(source, []byte(presetsPlaceholder), []byte(enum), 1), nil
}

// schema is the part of JSON Schema that config.schema.json uses. A general
// validator would cost milliseconds on every command and knows no line numbers.
type schema struct {
	Ref                  string    `json:"$ref"`
	AllOf                []*schema // only ever one $ref, so that a description can stand beside it
	Definitions          map[string]*schema
	Type                 kinds
	Properties           map[string]*schema
	AdditionalProperties otherKeys
	PropertyNames        *schema
	Required             []string
	Items                *schema
	Enum                 []string
	Minimum, Maximum     *float64
	Pattern              *regexp.Regexp
	PatternErrorMessage  string // an extension that editors show too
}

var configSchema = sync.OnceValues(loadSchema)

func loadSchema() (*schema, error) {
	source, err := Schema()
	if err != nil {
		return nil, err
	}
	var root schema
	if err := json.Unmarshal(source, &root); err != nil {
		return nil, fmt.Errorf("read config schema: %w", err)
	}
	return root.link(root.Definitions), nil
}

// link replaces every reference with the definition that it names.
func (s *schema) link(definitions map[string]*schema) *schema {
	switch {
	case s == nil:
		return nil
	case len(s.AllOf) > 0:
		return s.AllOf[0].link(definitions)
	case s.Ref != "":
		return definitions[strings.TrimPrefix(s.Ref, "#/definitions/")].link(definitions)
	}
	for key, property := range s.Properties {
		s.Properties[key] = property.link(definitions)
	}
	s.Items = s.Items.link(definitions)
	s.AdditionalProperties.schema = s.AdditionalProperties.schema.link(definitions)
	return s
}

// kinds is the keyword "type": one name or several, the usual one first.
type kinds []kind

func (k *kinds) UnmarshalJSON(source []byte) error {
	if source[0] == '"' {
		*k = kinds{kindNull}
		return json.Unmarshal(source, &(*k)[0])
	}
	return json.Unmarshal(source, (*[]kind)(k))
}

func (k kinds) allow(actual kind) bool {
	switch actual {
	case kindNull:
		return slices.Contains(k, "null")
	case kindInteger:
		return slices.Contains(k, kindInteger) || slices.Contains(k, kindNumber)
	default:
		return slices.Contains(k, actual)
	}
}

// otherKeys is the keyword "additionalProperties". Its schema is nil for false.
type otherKeys struct{ schema *schema }

func (o *otherKeys) UnmarshalJSON(source []byte) error {
	if string(source) == "false" {
		return nil
	}
	return json.Unmarshal(source, &o.schema)
}
