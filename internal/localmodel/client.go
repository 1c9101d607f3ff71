// Package localmodel puts three questions to a small model behind Ollama or an
// OpenAI-compatible server, and checks the answers. The model is given no tools.
package localmodel

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"flow/internal/problem"
	"flow/internal/text"
)

// KeyVariable holds the key of an OpenAI-compatible server that wants one.
const KeyVariable = "FLOW_MODEL_KEY"

const (
	maxReply = 4 << 20

	checkServer  = "Check agents.local.url and agents.local.api, and the server's log."
	raiseContext = "Raise agents.local.context, if the model allows it."
)

// Client asks one model.
type Client struct {
	Model    string
	Endpoint Endpoint
	Key      string
	Context  int           // in tokens
	Timeout  time.Duration // of one answer
	Tell     func(progress string)
	Redact   func(prompt string) string // takes the secrets out; nil sends a prompt as it is

	InputTokens, OutputTokens int64 // so far
}

// noAnswer returns the error for a question that got no answer fit for use.
func noAnswer(message, hint string) error {
	return &problem.Error{Kind: problem.CannotRun, Message: message, Hint: hint}
}

// chat returns the model's whole answer to one prompt.
func (c *Client) chat(ctx context.Context, q question, prompt string) (string, error) {
	if c.Redact != nil {
		prompt = c.Redact(prompt)
	}
	messages := []message{{Role: "system", Content: q.instructions}, {Role: "user", Content: prompt}}
	status, body, err := c.post(ctx, c.request(messages, q.schema, true))
	// Not every OpenAI-compatible server knows how to be told not to think.
	if c.Endpoint.api == OpenAI && status/100 == 4 && bytes.Contains(body, []byte("reasoning")) {
		status, body, err = c.post(ctx, c.request(messages, q.schema, false))
	}
	if err != nil {
		return "", err
	}
	got, err := readReply(body)
	c.InputTokens, c.OutputTokens = c.InputTokens+got.inputTokens, c.OutputTokens+got.outputTokens
	switch {
	case status != http.StatusOK:
		return "", c.refusal(status, cmp.Or(got.failure, string(body), http.StatusText(status)))
	case got.failure != "":
		return "", noAnswer("the server failed while answering: "+c.quote(got.failure), checkServer)
	case err != nil:
		return "", noAnswer(fmt.Sprintf("%s did not reply in the %s protocol: %s", c.Endpoint, c.Endpoint.api, c.quote(string(body))), checkServer)
	case !got.whole:
		return "", noAnswer("the answer was cut short", raiseContext)
	}
	return strings.TrimSpace(got.content), nil
}

func (c *Client) post(ctx context.Context, payload request) (status int, body []byte, err error) {
	encoded, err := json.Marshal(payload)
	if err != nil {
		return 0, nil, err
	}
	timed, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(timed, http.MethodPost, c.Endpoint.url.String(), bytes.NewReader(encoded))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.Key != "" && c.Endpoint.api == OpenAI {
		request.Header.Set("Authorization", "Bearer "+c.Key)
	}
	// A redirect would carry the project's code to a server that nobody chose.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err == nil {
		defer func() { _ = response.Body.Close() }()
		body, err = io.ReadAll(io.LimitReader(response.Body, maxReply+1))
	}
	switch unreached, ok := errors.AsType[*url.Error](err); {
	case ctx.Err() != nil:
		return 0, nil, ctx.Err()
	case err != nil && timed.Err() != nil:
		return 0, nil, noAnswer(fmt.Sprintf("%s gave no answer within %s", c.Endpoint, c.Timeout), "Raise agents.local.timeout, or choose a smaller model.")
	case ok:
		return 0, nil, noAnswer(fmt.Sprintf("cannot reach %s: %s", c.Endpoint, c.quote(unreached.Err.Error())),
			"Install Ollama and start it with `ollama serve`, or correct agents.local.url or OLLAMA_HOST.")
	case err != nil:
		return 0, nil, noAnswer("the reply broke off: "+c.quote(err.Error()), checkServer)
	case len(body) > maxReply:
		return 0, nil, noAnswer(fmt.Sprintf("the reply is over the limit of %d MiB", maxReply>>20), checkServer)
	}
	return response.StatusCode, body, nil
}

func (c *Client) refusal(status int, words string) error {
	hint := checkServer
	switch status {
	case http.StatusNotFound:
		hint = "If the model is not there yet, run: ollama pull " + text.ShellWord(c.Model) + "\nOtherwise check agents.local.model and agents.local.url."
	case http.StatusUnauthorized, http.StatusForbidden:
		hint = "Set " + KeyVariable + " to a key that the server takes. It is sent with the openai protocol only."
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge:
		hint = "Check that the model can answer to a JSON schema, and that agents.local.context is no more than it has."
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		hint = "The server is busy; try again later."
	}
	return noAnswer(fmt.Sprintf("%s answered %d: %s", c.Endpoint, status, c.quote(words)), hint)
}

// line makes the server's or the model's words safe to show.
func (c *Client) line(words string) string {
	if c.Key != "" {
		words = strings.ReplaceAll(words, c.Key, "["+KeyVariable+"]")
	}
	return text.Line(words)
}

func (c *Client) quote(words string) string {
	return cmp.Or(text.Shorten(c.line(words), 300), "(nothing)")
}
