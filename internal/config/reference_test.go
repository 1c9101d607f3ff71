package config

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"flow/internal/manualtest"
)

// described is the part of a schema that the reference shows. It is read as YAML, which keeps the order of its keys.
type described struct {
	Description string
	Default     yaml.Node
	Enum        []string
	Required    []string
	Properties  yaml.Node
	Items       *described
	AllOf       []struct {
		Ref string `yaml:"$ref"`
	} `yaml:"allOf"`
	Definitions map[string]described
}

func TestTheReferenceOfKeys(t *testing.T) {
	var root described
	if err := yaml.Unmarshal([]byte(readFile(t, "../../schemas/config.schema.json")), &root); err != nil {
		t.Fatal(err)
	}
	page := manualtest.Header("Key", "Default", "Meaning") + root.rows(t, "")
	page += "\n### An agent's keys\n\n" + manualtest.Header("Key", "Default", "Meaning") + root.Definitions["agent"].rows(t, "agents.ROLE.")
	manualtest.Generated(t, "../../docs/reference/config.md", page)
}

// rows returns a row for each key below a schema that has no keys of its own.
func (d described) rows(t *testing.T, prefix string) (rows string) {
	for pair := range slices.Chunk(d.Properties.Content, 2) {
		name := pair[0].Value
		var key described
		if err := pair[1].Decode(&key); err != nil {
			t.Fatal(err)
		}
		switch {
		case key.Properties.Content != nil:
			rows += key.rows(t, prefix+name+".")
		case key.Items != nil && key.Items.Properties.Content != nil:
			rows += key.Items.rows(t, prefix+name+"[].")
		case key.Description == "":
			t.Errorf("the schema does not describe %s%s", prefix, name)
		default:
			rows += manualtest.Row("`"+prefix+name+"`", key.fallback(slices.Contains(d.Required, name)), key.meaning())
		}
	}
	return rows
}

func (d described) fallback(required bool) string {
	switch {
	case required:
		return "required"
	case d.Default.Value == "":
		return ""
	}
	return "`" + d.Default.Value + "`"
}

func (d described) meaning() string {
	if len(d.AllOf) > 0 && path.Base(d.AllOf[0].Ref) == "agent" {
		return d.Description + " It takes [an agent's keys](#an-agents-keys)."
	}
	if choices := cmp.Or(d.Items, &d).Enum; choices != nil {
		return fmt.Sprintf("%s The choices are `%s`.", d.Description, strings.Join(choices, "`, `"))
	}
	return d.Description
}
