package ledger

import "slices"

// EventOf is an event whose Detail is known to be a T.
type EventOf[T Detail] struct {
	*Event
	Detail T
}

// As returns the event with its Detail as a T, or nil if it is none.
// T may be one event's type, or an interface such as Failure.
func As[T Detail](event *Event) *EventOf[T] {
	if detail, ok := event.Detail.(T); ok {
		return &EventOf[T]{Event: event, Detail: detail}
	}
	return nil
}

// Last returns a task's latest event whose Detail is a T, or nil.
func Last[T Detail](record *Record) *EventOf[T] {
	for i := range slices.Backward(record.Events) {
		if event := As[T](&record.Events[i]); event != nil {
			return event
		}
	}
	return nil
}

// All returns a task's events whose Detail is a T, oldest first.
func All[T Detail](record *Record) []*EventOf[T] {
	var events []*EventOf[T]
	for i := range record.Events {
		if event := As[T](&record.Events[i]); event != nil {
			events = append(events, event)
		}
	}
	return events
}

// latest returns the last event of a list that matches, or nil.
func latest[T Detail](events []*EventOf[T], matches func(T) bool) *EventOf[T] {
	for _, event := range slices.Backward(events) {
		if matches(event.Detail) {
			return event
		}
	}
	return nil
}
