package tracker

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

type pullRequest struct {
	Number int    `json:"number"`
	URL    string `json:"html_url"`
	Body   string `json:"body"`
}

// CheckPullRequest finds what would stop OpenPullRequest, as far as that takes no request.
func (c Client) CheckPullRequest(ctx context.Context, repository string) error {
	_, err := c.forge(ctx, repository)
	return err
}

func (c Client) forge(ctx context.Context, repository string) (githubService, error) {
	if !isRepository(repository) {
		return githubService{}, badRequest(fmt.Sprintf("%q is not a GitHub repository", repository), "Name it as OWNER/REPO.")
	}
	a, err := c.endpoint(&github)
	if err != nil {
		return githubService{}, err
	}
	g, err := loginToGitHub(ctx, a)
	if err != nil {
		return g, err
	}
	return g, g.requireToken()
}

// OpenPullRequest returns the address of the open pull request for head, with this body. It opens
// one if there is none. The repository is owner/repo, and head is a branch or owner:branch.
func (c Client) OpenPullRequest(ctx context.Context, repository, head, base, title, body string) (string, error) {
	g, err := c.forge(ctx, repository)
	if err != nil {
		return "", err
	}
	title, body = c.redacted(title), c.redacted(body)
	if open, err := g.findPullRequest(ctx, repository, head); err != nil {
		return "", err
	} else if open != nil {
		return open.URL, g.reword(ctx, repository, open, body)
	}
	var opened pullRequest
	r, err := g.write(ctx, http.MethodPost, g.at("repos/"+repository+"/pulls", nil), map[string]string{"head": head, "base": base, "title": title, "body": body}, &opened)
	if r.status == http.StatusUnprocessableEntity { // it may have been opened meanwhile
		if open, _ := g.findPullRequest(ctx, repository, head); open != nil {
			return open.URL, g.reword(ctx, repository, open, body)
		}
	}
	if err == nil && opened.URL == "" {
		return "", g.unexpected()
	}
	return opened.URL, g.missing(r, "github:"+repository, err)
}

// reword keeps a pull request from vouching for work that its branch has moved on from.
func (g githubService) reword(ctx context.Context, repository string, open *pullRequest, body string) error {
	if open.Body == body {
		return nil
	}
	r, err := g.write(ctx, http.MethodPatch, g.at(fmt.Sprintf("repos/%s/pulls/%d", repository, open.Number), nil), map[string]string{"body": body}, &pullRequest{})
	return g.missing(r, "github:"+repository, err)
}

// findPullRequest returns nil if none is open.
func (g githubService) findPullRequest(ctx context.Context, repository, head string) (*pullRequest, error) {
	if owner, _, _ := strings.Cut(repository, "/"); !strings.Contains(head, ":") {
		head = owner + ":" + head // without an owner, the filter is ignored
	}
	var open []pullRequest
	r, err := g.read(ctx, g.at("repos/"+repository+"/pulls", url.Values{"state": {"open"}, "head": {head}}), &open)
	if err != nil || len(open) == 0 {
		return nil, g.missing(r, "github:"+repository, err)
	}
	return &open[0], nil
}

// RepositoryOf returns owner/repo from the URL of a git remote: https, ssh, or
// user@host:path. It does not judge the host, which may be an alias in ssh's config.
func RepositoryOf(remote string) (repository string, ok bool) {
	remote = strings.TrimSpace(remote)
	host, path, _ := strings.Cut(remote, ":")
	if strings.Contains(remote, "://") {
		address, err := url.Parse(remote)
		if err != nil || !slices.Contains([]string{"https", "http", "ssh", "git", "git+ssh"}, address.Scheme) {
			return "", false
		}
		host, path = address.Host, address.Path
	}
	repository = strings.TrimSuffix(strings.Trim(path, "/"), ".git")
	if isLocal := len(host) < 2 || strings.Contains(host, "/"); isLocal || !isRepository(repository) {
		return "", false
	}
	return repository, true
}
