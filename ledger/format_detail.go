package ledger

import (
	"cmp"
	"fmt"
	"reflect"
	"sync"

	sm "flow/statemachine"
)

// layout says where each field of one type of Detail is kept in storedData.
type layout struct {
	detail reflect.Type
	fields []fieldPair
}

type fieldPair struct{ inDetail, inStored []int }

// layouts is the table from event to type.
var layouts = sync.OnceValue(func() map[sm.Event]func() layout {
	details := allDetails()
	table := make(map[sm.Event]func() layout, len(details))
	for _, detail := range details {
		table[detail.Event()] = sync.OnceValue(func() layout { return layoutOf(reflect.TypeOf(detail)) })
	}
	return table
})

func layoutOf(detail reflect.Type) layout {
	found := layout{detail: detail}
	for _, field := range reflect.VisibleFields(detail) {
		if field.Anonymous {
			continue
		}
		stored, ok := reflect.TypeFor[storedData]().FieldByName(cmp.Or(field.Tag.Get("stored"), field.Name))
		if !ok {
			panic(fmt.Sprintf("%s.%s has no place in storedData", detail, field.Name))
		}
		found.fields = append(found.fields, fieldPair{inDetail: field.Index, inStored: stored.Index})
	}
	return found
}

// detail returns the part of the data that an event of this name carries, or nil for an unknown name.
func (d *storedData) detail(name sm.Event) Detail {
	lookUp, known := layouts()[name]
	if !known {
		return nil
	}
	layout := lookUp()
	detail, stored := reflect.New(layout.detail).Elem(), reflect.ValueOf(d).Elem()
	for _, field := range layout.fields {
		copyField(detail.FieldByIndex(field.inDetail), stored.FieldByIndex(field.inStored))
	}
	return detail.Interface().(Detail)
}

// storedDataOf refuses all but the types of allDetails: a pointer to one, too.
func storedDataOf(detail Detail) (storedData, error) {
	var data storedData
	if detail == nil {
		return data, errNoDetail
	}
	lookUp, known := layouts()[detail.Event()]
	if !known || lookUp().detail != reflect.TypeOf(detail) {
		return data, fmt.Errorf("%T is not the type of the event %q", detail, detail.Event())
	}
	given, stored := reflect.ValueOf(detail), reflect.ValueOf(&data).Elem()
	for _, field := range lookUp().fields {
		copyField(stored.FieldByIndex(field.inStored), given.FieldByIndex(field.inDetail))
	}
	if _, abandoned := detail.(TaskAbandoned); abandoned {
		data.Resolution = Abandoned
	}
	return data, nil
}

// copyField copies between a value and a pointer to it as well. A zero value stands for a key that is left out.
func copyField(to, from reflect.Value) {
	switch {
	case from.IsZero():
	case to.Kind() == reflect.String: // the two may be of different string types
		to.SetString(from.String())
	case to.Kind() == from.Kind():
		to.Set(from)
	case from.Kind() == reflect.Pointer:
		to.Set(from.Elem())
	default:
		to.Set(reflect.New(from.Type()))
		to.Elem().Set(from)
	}
}
