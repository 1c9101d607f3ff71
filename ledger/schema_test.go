package ledger

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"flow/schemas"
	"flow/statemachine"
)

// node is the part of a schema that these tests read.
type node struct {
	Ref                  string `json:"$ref"`
	Properties           map[string]node
	Definitions          map[string]node
	Items                *node
	Required             []string
	Enum                 []string
	AdditionalProperties json.RawMessage
}

// resolve follows references, and returns the schema that they end in too.
func resolve(t *testing.T, in schemas.Name, n node) (schemas.Name, node) {
	t.Helper()
	for n.Ref != "" {
		file, pointer, _ := strings.Cut(n.Ref, "#")
		if file != "" {
			in = schemas.Name(strings.TrimSuffix(file, ".schema.json"))
		}
		source, err := in.Source()
		n = node{}
		if err == nil {
			err = json.Unmarshal(source, &n)
		}
		if err != nil {
			t.Fatal(err)
		}
		if name, ok := strings.CutPrefix(pointer, "/definitions/"); ok {
			n = n.Definitions[name]
		} else if name, ok := strings.CutPrefix(pointer, "/properties/"); ok {
			n = n.Properties[name]
		}
	}
	return in, n
}

func sorted[S ~string](values []S) []string {
	var words []string
	for _, value := range values {
		words = append(words, string(value))
	}
	slices.Sort(words)
	return words
}

func TestClosedListsMatchTheCode(t *testing.T) {
	for name, want := range map[string][]string{
		"event_name": sorted(statemachine.Events()),
		"state":      sorted(statemachine.States()),
		"task_type":  sorted(TaskTypes()),
		"complexity": sorted(Complexities()),
	} {
		_, definition := resolve(t, schemas.Event, node{Ref: "#/definitions/" + name})
		if got := sorted(definition.Enum); !slices.Equal(got, want) {
			t.Errorf("%s: the schema has %v, the code has %v", name, got, want)
		}
	}
}

func TestPropertiesMatchTheGoTypes(t *testing.T) {
	type indexEntry struct {
		Task
		Stamp string `json:"log_stamp"`
	}
	compare(t, schemas.Event, node{Ref: "#"}, reflect.TypeFor[storedEvent]())
	compare(t, schemas.Task, node{Ref: "#"}, reflect.TypeFor[Task]())
	compare(t, schemas.Index, node{Ref: "#/definitions/entry"}, reflect.TypeFor[indexEntry]())
}

func compare(t *testing.T, in schemas.Name, n node, goType reflect.Type) {
	t.Helper()
	in, n = resolve(t, in, n)
	switch kind := goType.Kind(); {
	case kind == reflect.Pointer:
		compare(t, in, n, goType.Elem())
	case kind == reflect.Slice && n.Items == nil:
		t.Errorf("%s schema: no items for %s", in, goType)
	case kind == reflect.Slice:
		compare(t, in, *n.Items, goType.Elem())
	case kind == reflect.Struct && goType.PkgPath() != "time":
		var all, always []string
		for _, field := range reflect.VisibleFields(goType) {
			if field.Anonymous || !field.IsExported() {
				continue
			}
			name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
			all = append(all, name)
			if options == "" {
				always = append(always, name)
			}
			if field.Type != reflect.SliceOf(goType) {
				compare(t, in, n.Properties[name], field.Type)
			}
		}
		if got := slices.Sorted(maps.Keys(n.Properties)); !slices.Equal(got, sorted(all)) {
			t.Errorf("%s schema has %v where %s has %v", in, got, goType, sorted(all))
		}
		if got := sorted(n.Required); !slices.Equal(got, sorted(always)) {
			t.Errorf("%s schema requires %v where %s always writes %v", in, got, goType, sorted(always))
		}
		if string(n.AdditionalProperties) != "false" {
			t.Errorf("%s schema lets unknown fields into %s", in, goType)
		}
	}
}
