package tracker

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"flow/internal/proc"
)

// ghTimeout leaves time for a keyring to be unlocked.
const ghTimeout = 30 * time.Second

// shortestSecret keeps a dummy token, such as "x", from blotting out ordinary text.
const shortestSecret = 6

func (c Client) github(ctx context.Context) (github, error) {
	a, err := c.endpoint("GitHub", "trackers.github.url", c.GitHubURL)
	if err != nil {
		return github{}, err
	}
	a.header.Set("Accept", "application/vnd.github+json")
	a.header.Set("X-GitHub-Api-Version", "2022-11-28")
	a.login = "Set GH_TOKEN to a token that has access, or run: gh auth login --hostname " + githubSite(a.base)
	token := c.variable("GH_TOKEN", "GITHUB_TOKEN")
	if token == "" {
		token = c.ghToken(ctx, githubSite(a.base))
	}
	if token != "" {
		err = a.authorize("Bearer", token, token)
	}
	return github{a}, err
}

// ghToken returns "" if gh is missing or not logged in: public issues need no token.
func (c Client) ghToken(ctx context.Context, host string) string {
	var out strings.Builder
	code, err := proc.Run(ctx, proc.Command{Args: []string{"gh", "auth", "token", "--hostname", host}, Env: c.Env, Stdout: &out, Timeout: ghTimeout})
	if err != nil || code != 0 {
		return ""
	}
	return strings.TrimSpace(out.String())
}

func (c Client) jira() (jira, error) {
	a, err := c.endpoint("Jira", "trackers.jira.url", c.JiraURL)
	if err != nil {
		return jira{}, err
	}
	a.login = "Set JIRA_API_TOKEN to a current token, and JIRA_EMAIL or trackers.jira.email to its account.\n" +
		"A token with scopes needs trackers.jira.url: https://api.atlassian.com/ex/jira/CLOUD_ID"
	token, email := c.variable("JIRA_API_TOKEN", "JIRA_TOKEN"), cmp.Or(c.variable("JIRA_EMAIL", "JIRA_USER"), c.JiraEmail)
	if token == "" || email == "" {
		return jira{}, a.failure(a.login, "Jira needs a token and the email of its account")
	}
	return jira{a}, a.authorize("Basic", base64.StdEncoding.EncodeToString([]byte(email+":"+token)), token)
}

// variable returns the first of the names' values that is not blank.
func (c Client) variable(names ...string) string {
	for _, name := range names {
		if value := strings.TrimSpace(c.Env.Get(name)); value != "" {
			return value
		}
	}
	return ""
}

func (a *api) authorize(scheme, credential, token string) error {
	if a.base.Scheme != "https" && !isLoopback(a.base.Hostname()) {
		return badRequest(fmt.Sprintf("%s is plain http, which would show the token to the network", a.setting), "Use https. Plain http is only for loopback.")
	}
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return badRequest(fmt.Sprintf("the token for %s has a space or a character that no token has", a.name), a.login)
	}
	a.header.Set("Authorization", scheme+" "+credential)
	for _, secret := range []string{credential, token} {
		if len(secret) >= shortestSecret {
			a.secrets = append(a.secrets, secret, url.QueryEscape(secret))
		}
	}
	return nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// scrub removes the token from what a server said.
func (a *api) scrub(s string) string {
	for _, secret := range a.secrets {
		s = strings.ReplaceAll(s, secret, "[redacted]")
	}
	return s
}

// scrubJSON works on decoded values, since JSON has many spellings of one string.
func (a *api) scrubJSON(value any) any {
	switch value := value.(type) {
	case string:
		return a.scrub(value)
	case []any:
		for i := range value {
			value[i] = a.scrubJSON(value[i])
		}
	case map[string]any:
		for key := range value {
			value[key] = a.scrubJSON(value[key])
		}
	}
	return value
}
