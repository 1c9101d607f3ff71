package tracker

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"flow/internal/problem"
	"flow/internal/text"
)

// refusal explains a reply that is no success, and is nil for one that is.
func (a *api) refusal(r reply) error {
	status := strings.TrimSpace(fmt.Sprintf("%d %s", r.status, http.StatusText(r.status)))
	switch wait, limited := r.rateLimit(); {
	case limited:
		hint := fmt.Sprintf("Run the command again in %s, after %s.", wait, time.Now().Add(wait).UTC().Format(time.RFC3339))
		if a.isAnonymous() {
			hint += " A token raises the limit. " + a.login
		}
		return a.failure(hint, "the rate limit of %s is reached", a.name)
	case r.isLoginFailure():
		return a.failure(a.login, "%s did not accept the login (%s)%s", a.name, status, a.complaint(r))
	case r.status/100 == 2:
		return nil
	case r.isRedirect():
		return a.failure("If the issue has moved, ingest it again. "+a.checkAddress(), "%s answered with a redirect (%s)", a.name, status)
	}
	trouble := a.failure(a.checkAddress(), "%s answered %s%s", a.name, status, a.complaint(r))
	switch {
	case r.status == http.StatusForbidden:
		trouble.Hint = a.login
	case r.status == http.StatusBadRequest || r.status == http.StatusUnprocessableEntity:
		trouble.Kind = problem.BadInput
		trouble.Hint = "Correct that, and run the command again."
	case r.status >= http.StatusInternalServerError:
		trouble.Hint = "Try again later."
	}
	return trouble
}

// missing words the answers that say that a thing is not there, and passes any other error on.
func (a *api) missing(r reply, what string, err error) error {
	switch {
	case err == nil || r.isLoginFailure() || r.isWebPage():
		return err
	case r.status == http.StatusNotFound:
		return badRequest(fmt.Sprintf("%s was not found: it does not exist, or is not visible to you", what), "Check the name. "+a.login)
	case r.status == http.StatusGone:
		return badRequest(fmt.Sprintf("%s is gone: it was deleted, or issues are turned off there%s", what, a.complaint(r)), "Look for it in the tracker.")
	}
	return err
}

// failure returns the error for a fault of the tracker or the network, with the token taken out of its message.
func (a *api) failure(hint, format string, args ...any) *problem.Error {
	return &problem.Error{Kind: problem.CannotRun, Message: a.scrub(fmt.Sprintf(format, args...)), Hint: hint}
}

func (a *api) unexpected() error {
	return a.failure(a.checkAddress(), "%s answered with JSON of an unexpected shape", a.name)
}

func (a *api) checkAddress() string {
	return fmt.Sprintf("Check that %s is the address of the API, and that no login page is in the way.", a.setting)
}

func (a *api) isAnonymous() bool { return a.header.Get("Authorization") == "" }

// complaint is the server's own words after a colon, or "".
func (a *api) complaint(r reply) string {
	if r.isWebPage() {
		return ", with " + r.describeBody()
	}
	var said struct {
		Message       string
		ErrorMessages []string
		Errors        json.RawMessage
	}
	var byField map[string]string                       // Jira's errors
	var details []struct{ Message, Field, Code string } // GitHub's
	_ = json.Unmarshal(r.body, &said)                   // whatever fits is used
	_ = json.Unmarshal(said.Errors, &byField)
	_ = json.Unmarshal(said.Errors, &details)
	words := slices.Concat([]string{said.Message}, said.ErrorMessages, slices.Sorted(maps.Values(byField)))
	for _, detail := range details {
		words = append(words, cmp.Or(detail.Message, strings.TrimSpace(detail.Field+" "+detail.Code)))
	}
	if words = slices.DeleteFunc(words, func(s string) bool { return s == "" }); len(words) == 0 {
		return ""
	}
	return ": " + text.Shorten(text.Line(a.scrub(strings.Join(words, "; "))), 400)
}

// isLoginFailure also knows the header with which Jira goes on as if nobody had logged in.
func (r reply) isLoginFailure() bool {
	reason := strings.Join(r.header.Values("X-Seraph-LoginReason"), ",")
	return r.status == http.StatusUnauthorized || strings.Contains(reason, "AUTHENTICATED_FAILED") || strings.Contains(reason, "AUTHENTICATION_DENIED")
}

func (r reply) isWebPage() bool { return bytes.HasPrefix(bytes.TrimSpace(r.body), []byte("<")) }

func (r reply) describeBody() string {
	if r.isWebPage() {
		return "an HTML page instead of JSON"
	}
	return "something that is not a JSON document"
}
