package tracker

import (
	"context"
	"net/url"
	"strings"
)

// trackers are all the trackers that flow can reach, in the order in which messages name them.
var trackers = []*tracker{&github, &jira}

// tracker is what sets one issue tracker apart: how its issues are named, and how to log in to it.
type tracker struct {
	key  string // the prefix of its sources, and its section under trackers in the config
	name string // as people write it

	issueForm string // how --from names one issue, for hints
	listForm  string // how --from names many
	searches  bool   // whether the key alone names a search

	// parse reads what follows the key and its colon.
	parse func(name string) (reference, bool)
	// parsePage reads the address of an issue's web page.
	parsePage func(page *url.URL) (reference, bool)

	// address returns the configured address of its API.
	address func(Client) string
	// site returns the host of its web pages, given the address of its API.
	site func(api *url.URL) string
	// isPublicSite reports whether a host belongs to the vendor's own hosted service.
	isPublicSite func(host string) bool

	// login gives the API its headers and credentials. It makes no request of the tracker.
	login func(context.Context, *api) (service, error)
}

// service is a tracker that is ready for requests.
type service interface {
	get(ctx context.Context, ref reference) (Ticket, error)
	list(ctx context.Context, ref reference, query Query, page func([]Ticket)) error
	checkComment(markdown string) error
	comment(ctx context.Context, ref reference, markdown string) (url string, err error)
	findComment(ctx context.Context, ref reference, markdown string) (url string, found bool, err error)
}

// setting returns the config key of the tracker's address.
func (t *tracker) setting() string { return "trackers." + t.key + ".url" }

// trackerFor returns the tracker that has a key, in any letter case, or nil.
func trackerFor(key string) *tracker {
	for _, t := range trackers {
		if t.key == strings.ToLower(key) {
			return t
		}
	}
	return nil
}

// describeAll returns one phrase for each tracker.
func describeAll(phrase func(*tracker) string) []string {
	phrases := make([]string, len(trackers))
	for i, t := range trackers {
		phrases[i] = phrase(t)
	}
	return phrases
}

func issueForms() []string { return describeAll(func(t *tracker) string { return t.issueForm }) }

func either(phrases []string) string { return strings.Join(phrases, " or ") }
