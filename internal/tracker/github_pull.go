package tracker

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Forge is the part of GitHub that holds repositories and pull requests.
type Forge struct{ service githubService }

// Forge logs in to GitHub, if there is a token. It makes no request.
func (c Client) Forge(ctx context.Context) (Forge, error) {
	a, err := c.endpoint(&github)
	if err != nil {
		return Forge{}, err
	}
	service, err := loginToGitHub(ctx, a)
	return Forge{service}, err
}

// RequireToken returns an error if nothing could be written for want of a token.
func (f Forge) RequireToken() error { return f.service.requireToken() }

// Repository is a repository on the forge.
type Repository struct {
	Name       string // OWNER/REPO, as this clone knows it
	Current    string // the same, after any renaming or transfer
	IsArchived bool
	IsNoFork   bool // the forge says so
}

// Is reports whether two names lead to one repository.
func (r Repository) Is(other Repository) bool { return strings.EqualFold(r.Current, other.Current) }

func (r Repository) owner() string {
	owner, _, _ := strings.Cut(r.Current, "/")
	return owner
}

// Repository returns what the forge tells of OWNER/REPO. If it tells nothing, that is the name alone:
// a token need not be able to read a fork, and a later request will name any other fault.
func (f Forge) Repository(ctx context.Context, name string) Repository {
	repository := Repository{Name: name, Current: name}
	if !isRepository(name) {
		return repository
	}
	var told struct {
		FullName string `json:"full_name"`
		Archived bool
		Fork     *bool
	}
	r, err := f.service.read(ctx, f.service.at("repos/"+name, nil), &told)
	if err != nil {
		return repository
	}
	if r.moved && isRepository(told.FullName) {
		repository.Current = told.FullName
	}
	repository.IsArchived = told.Archived
	repository.IsNoFork = told.Fork != nil && !*told.Fork
	return repository
}

// Proposal says which branch a pull request is to merge into which.
type Proposal struct {
	From, Into   Repository
	Branch, Base string
}

// label names the branch as a pull request from a fork must.
func (p Proposal) label() string { return p.From.owner() + ":" + p.Branch }

// path returns that of a part of the repository that the pull request is for.
func (p Proposal) path(part string) string { return "repos/" + p.Into.Name + "/" + part }

// escaped returns a branch's name as a part of a path.
func escaped(branch string) string { return strings.ReplaceAll(url.PathEscape(branch), "%2F", "/") }

// LacksBase reports whether the forge says that the base branch does not exist. In doubt, it exists.
func (f Forge) LacksBase(ctx context.Context, p Proposal) bool {
	r, _ := f.service.read(ctx, f.service.at(p.path("branches/"+escaped(p.Base)), nil), &struct{}{})
	var told struct{ Message string } // which alone tells this 404 from that of a token without access
	return r.status == http.StatusNotFound && json.Unmarshal(r.body, &told) == nil && told.Message == "Branch not found"
}

// CountLacking returns how many commits of a commit's history the base lacks, and whether the forge has said so.
func (f Forge) CountLacking(ctx context.Context, p Proposal, commit string) (lacking int, isKnown bool) {
	var told struct {
		AheadBy *int `json:"ahead_by"`
	}
	address := f.service.at(p.path("compare/"+escaped(p.Base)+"..."+commit), url.Values{"per_page": {"1"}})
	if _, err := f.service.read(ctx, address, &told); err != nil || told.AheadBy == nil {
		return 0, false
	}
	return *told.AheadBy, true
}

// PullRequest is a pull request and its text.
type PullRequest struct {
	Number int
	URL    string `json:"html_url"`
	Body   string
}

// Standing is what has become of a pull request.
type Standing struct {
	Number     int
	State      string
	Merged     bool
	Head, Base struct{ Ref, SHA string }
}

// IsOpen reports whether the pull request may yet be merged.
func (s Standing) IsOpen() bool { return s.State == "open" }

// StandingOf looks up the pull request that has this web page.
func (f Forge) StandingOf(ctx context.Context, page string) (Standing, error) {
	address, err := url.Parse(page)
	if err != nil {
		return Standing{}, fmt.Errorf("read the pull request's address: %w", err)
	}
	ref, ok := parseGitHubPage(address)
	if !ok {
		return Standing{}, f.service.failure(f.service.checkAddress(), "%q is not the address of a pull request", page)
	}
	var found Standing
	r, err := f.service.read(ctx, f.service.at("repos/"+ref.project+"/pulls/"+ref.issue, nil), &found)
	if err != nil {
		return Standing{}, f.service.missing(r, string(ref.source), err)
	}
	if !found.IsOpen() && found.State != "closed" {
		return Standing{}, f.service.unexpected()
	}
	return found, nil
}

// FindOpen returns the open pull request of a proposal's branch, or nil.
func (f Forge) FindOpen(ctx context.Context, p Proposal) (*PullRequest, error) {
	if !isRepository(p.Into.Name) {
		return nil, badRequest(fmt.Sprintf("%q is not a GitHub repository", p.Into.Name), "Name it as OWNER/REPO.")
	}
	var open []PullRequest
	filter := url.Values{"state": {"open"}, "head": {p.label()}} // without an owner, it would be ignored
	r, err := f.service.read(ctx, f.service.at(p.path("pulls"), filter), &open)
	if err != nil {
		return nil, f.service.missing(r, "github:"+p.Into.Name, err)
	}
	if len(open) == 0 {
		return nil, nil
	}
	return &open[0], nil
}

// Open returns the address of the proposal's open pull request, with this body. It opens one if there is none.
func (f Forge) Open(ctx context.Context, p Proposal, title, body string) (string, error) {
	g := f.service
	title, body = g.client.redacted(title), g.client.redacted(body)
	open, err := f.FindOpen(ctx, p)
	if err != nil {
		return "", err
	}
	if open != nil {
		return open.URL, f.reword(ctx, p, open, body)
	}
	request := map[string]string{"head": p.Branch, "base": p.Base, "title": title, "body": body}
	if !p.From.Is(p.Into) {
		request["head"] = p.label()
		if strings.EqualFold(p.From.owner(), p.Into.owner()) { // the owner does not tell the two apart
			request["head_repo"] = p.From.Current
		}
	}
	var opened PullRequest
	r, err := g.write(ctx, http.MethodPost, g.at(p.path("pulls"), nil), request, &opened)
	if r.status == http.StatusUnprocessableEntity { // it may have been opened meanwhile
		if open, _ := f.FindOpen(ctx, p); open != nil {
			return open.URL, f.reword(ctx, p, open, body)
		}
	}
	if err == nil && opened.URL == "" {
		return "", g.unexpected()
	}
	return opened.URL, r.ended(g.missing(r, "github:"+p.Into.Name, err))
}

// reword keeps a pull request from vouching for work that its branch has moved on from.
func (f Forge) reword(ctx context.Context, p Proposal, open *PullRequest, body string) error {
	if open.Body == body {
		return nil
	}
	address := f.service.at(p.path(fmt.Sprintf("pulls/%d", open.Number)), nil)
	r, err := f.service.write(ctx, http.MethodPatch, address, map[string]string{"body": body}, &PullRequest{})
	return f.service.missing(r, "github:"+p.Into.Name, err)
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
