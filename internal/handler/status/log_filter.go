package status

import (
	"strconv"
	"strings"
	"time"

	"flow/internal/problem"
	"flow/internal/project"
	"flow/ledger"
	sm "flow/statemachine"
)

// LogFilter selects events. Its fields are as the user typed them; an empty one selects all.
type LogFilter struct {
	Actor        string // a prefix, or the start of a whole actor
	Event, State string
	Since, Until string // a time, a date, or an age such as 2h or 3d
}

// selection is a LogFilter that has been checked.
type selection struct {
	actor        string // how the actor begins
	event        sm.Event
	state        sm.State
	since, until time.Time
}

func (f LogFilter) parse(p *project.Project) (s selection, err error) {
	if f.Event != "" {
		s.event, err = problem.OneOf(f.Event, "--event", sm.Events())
		if err != nil {
			return selection{}, err
		}
	}
	if f.State != "" {
		s.state, err = problem.OneOf(f.State, "--state", sm.States())
		if err != nil {
			return selection{}, err
		}
	}
	if f.Actor != "" {
		given, name, _ := strings.Cut(f.Actor, ":")
		prefix, err := problem.OneOf(given, "--actor", sm.Prefixes(p.DeclaredPrefixes()))
		if err != nil {
			return selection{}, err
		}
		s.actor = string(prefix) + ":" + name
	}
	s.since, _, err = parsePeriod(f.Since, "--since", p.World.Now())
	if err != nil {
		return selection{}, err
	}
	_, s.until, err = parsePeriod(f.Until, "--until", p.World.Now())
	return s, err
}

// from returns the events that match. It is never nil.
func (s selection) from(events []ledger.Event) []ledger.Event {
	matching := []ledger.Event{}
	for i := range events {
		if s.matches(&events[i]) {
			matching = append(matching, events[i])
		}
	}
	return matching
}

func (s selection) matches(event *ledger.Event) bool {
	return strings.HasPrefix(string(event.Actor), s.actor) &&
		(s.event == "" || event.Name == s.event) &&
		(s.state == "" || event.State == s.state) &&
		!event.Time.Before(s.since) &&
		(s.until.IsZero() || !event.Time.After(s.until))
}

// parsePeriod returns the first and last instant of what a user named. A date is a whole day.
func parsePeriod(words, flag string, now time.Time) (first, last time.Time, err error) {
	if words == "" {
		return time.Time{}, time.Time{}, nil
	}
	if day, err := time.ParseInLocation(time.DateOnly, words, now.Location()); err == nil {
		return day, day.AddDate(0, 0, 1).Add(-time.Nanosecond), nil
	}
	for _, layout := range []string{time.RFC3339, time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04", "2006-01-02T15:04"} {
		if moment, err := time.ParseInLocation(layout, words, now.Location()); err == nil {
			return moment, moment, nil
		}
	}
	if age, err := parseAge(words); err == nil && age >= 0 {
		return now.Add(-age), now.Add(-age), nil
	}
	return time.Time{}, time.Time{}, problem.BadInput.Errorf("%s %q is not a time", flag, words).
		WithHint("Give an age such as 90m or 3d, a date such as 2026-03-01, or a time such as 2026-03-01T09:30:00Z.")
}

// parseAge is time.ParseDuration that also takes a whole number of days.
func parseAge(words string) (time.Duration, error) {
	number, isDays := strings.CutSuffix(words, "d")
	if !isDays {
		return time.ParseDuration(words)
	}
	days, err := strconv.Atoi(number)
	return time.Duration(days) * 24 * time.Hour, err
}
