package tracker

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
)

const (
	maxReply     = 32 << 20
	maxRedirects = 5
	maxPages     = 2000
	pageSize     = "100"
)

// api makes JSON requests of one origin, and of no other.
type api struct {
	client        Client
	name, setting string // the tracker, and the config key of its address
	login         string // how to supply a token
	base          *url.URL
	header        http.Header
	secrets       []string
}

// reply is an answer that has been read to its end.
type reply struct {
	status int
	header http.Header
	body   []byte
	from   *url.URL
	moved  bool // it came by way of a redirect
	unsent bool // there is none, because no connection was made
}

// endpoint returns a tracker's API, with no credentials yet.
func (c Client) endpoint(t *tracker) (*api, error) {
	base, err := url.Parse(t.address(c))
	if err != nil || base.Host == "" || base.User != nil || !isWebScheme(base.Scheme) {
		return nil, badRequest(fmt.Sprintf("%s is not set to the address of %s", t.setting(), t.name),
			"In .flow/config.yaml, give it an https:// address with no user or password.")
	}
	header := http.Header{"User-Agent": {"flow"}, "Accept": {"application/json"}}
	return &api{client: c, name: t.name, setting: t.setting(), base: base, header: header}, nil
}

// at keeps any path that the base has.
func (a *api) at(path string, query url.Values) *url.URL {
	address := a.base.JoinPath(path)
	address.RawQuery = query.Encode()
	return address
}

// read follows redirects, and waits out a short rate limit.
func (a *api) read(ctx context.Context, address *url.URL, into any) (reply, error) {
	for redirects, waits := 0, 0; ; {
		r, err := a.exchange(ctx, http.MethodGet, address, nil)
		if err != nil {
			return r, err
		}
		switch wait, limited := r.rateLimit(); {
		case limited && wait <= longestWait && waits < maxWaits:
			waits++
			err = a.wait(ctx, wait)
		case r.isRedirect() && redirects < maxRedirects:
			redirects++
			address, err = a.follow(r, r.header.Get("Location"))
		default:
			r.moved = redirects > 0
			return r, a.decode(r, into)
		}
		if err != nil {
			return r, err
		}
	}
}

// write makes a request that is never repeated, except at the address to which a redirect says that its subject has moved.
func (a *api) write(ctx context.Context, method string, address *url.URL, payload, into any) (reply, error) {
	body, err := json.Marshal(payload)
	if err != nil {
		return reply{}, err
	}
	for redirects := 0; ; redirects++ {
		r, err := a.exchange(ctx, method, address, body)
		if err != nil {
			return r, err
		}
		if !r.isMove() || redirects == maxRedirects {
			return r, a.decode(r, into)
		}
		address, err = a.follow(r, r.header.Get("Location"))
		if err != nil {
			return r, err
		}
	}
}

// follow resolves an address that a reply gave.
func (a *api) follow(r reply, link string) (*url.URL, error) {
	address, err := r.from.Parse(link)
	if err != nil || address.Scheme != a.base.Scheme || hostOf(address) != hostOf(a.base) {
		return nil, a.failure("If the tracker has moved, change "+a.setting+".", "%s pointed to an address outside %s://%s, which flow does not follow", a.name, a.base.Scheme, a.base.Host)
	}
	return address, nil
}

func (a *api) exchange(ctx context.Context, method string, address *url.URL, body []byte) (reply, error) {
	var connected atomic.Bool
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	request, err := http.NewRequestWithContext(traced, method, address.String(), bytes.NewReader(body))
	if err != nil {
		return reply{}, a.unreachable(ctx, err)
	}
	request.Header = a.header.Clone()
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	client := http.Client{Timeout: a.client.Timeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return reply{unsent: !connected.Load()}, a.unreachable(ctx, err)
	}
	defer func() { _ = response.Body.Close() }()
	content, err := io.ReadAll(io.LimitReader(response.Body, maxReply+1))
	if err != nil {
		return reply{}, a.unreachable(ctx, err)
	} else if len(content) > maxReply {
		return reply{}, a.failure(a.checkAddress(), "the answer of %s is over %d MiB", a.name, maxReply>>20)
	}
	return reply{status: response.StatusCode, header: response.Header, body: content, from: address}, nil
}

func (a *api) unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	} else if errors.Is(err, context.DeadlineExceeded) {
		return a.failure("Try again, or raise trackers.timeout.", "%s timed out: no whole answer within %s", a.name, a.client.Timeout)
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return a.failure("Check the network and "+a.setting+", then try again.", "no answer from %s at %s: %v", a.name, a.base.Host, err)
}

func (a *api) decode(r reply, into any) error {
	if err := a.refusal(r); err != nil {
		return err
	}
	var document any
	if json.Unmarshal(r.body, &document) != nil || document == nil {
		return a.failure(a.checkAddress(), "%s answered with %s", a.name, r.describeBody())
	}
	if clean, err := json.Marshal(a.scrubJSON(document)); err != nil || json.Unmarshal(clean, into) != nil {
		return a.unexpected()
	}
	return nil
}

// pages calls read with each cursor that it returns, until that is empty.
func (a *api) pages(first string, read func(cursor string) (next string, err error)) error {
	seen := map[string]bool{}
	for cursor := first; !seen[cursor] && len(seen) < maxPages; {
		seen[cursor] = true
		next, err := read(cursor)
		if err != nil || next == "" {
			return err
		}
		cursor = next
	}
	return a.failure("Try again, or ask for less.", "the pages of %s repeat or do not end, so the list may be incomplete", a.name)
}

func (r reply) isRedirect() bool { return r.status/100 == 3 && r.header.Get("Location") != "" }

// isMove reports whether a reply is a redirect that leaves the request undone. A 302 or 303 may point at its result.
func (r reply) isMove() bool {
	moves := []int{http.StatusMovedPermanently, http.StatusTemporaryRedirect, http.StatusPermanentRedirect}
	return r.isRedirect() && slices.Contains(moves, r.status)
}

// nextLink returns the target of the Link header's rel="next", or "".
func (r reply) nextLink() string {
	for link := range strings.SplitSeq(strings.Join(r.header.Values("Link"), ","), "<") {
		target, parameters, _ := strings.Cut(link, ">")
		if strings.Contains(strings.ReplaceAll(parameters, `"`, ""), "rel=next") {
			return target
		}
	}
	return ""
}
