package localmodel

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"flow/internal/problem"
)

const bug = `{"type":"bug","complexity":"small","missing":[]}`

func serve(t *testing.T, api API, handler http.HandlerFunc) *Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	endpoint, err := ParseEndpoint(server.URL, api)
	if err != nil {
		t.Fatal(err)
	}
	return &Client{Model: "tiny", Endpoint: endpoint, Key: "sesame", Context: 1024, Timeout: time.Minute, Tell: func(string) {}}
}

func says(content string) string {
	quoted, _ := json.Marshal(content)
	return fmt.Sprintf(`{"message":{"content":%s},"done":true,"done_reason":"stop"}`, quoted)
}

func TestEndpoints(t *testing.T) {
	for address, want := range map[string]string{
		"":                         "http://127.0.0.1:11434/api/chat",
		` "box" `:                  "http://box:11434/api/chat",
		"box:8080":                 "http://box:8080/api/chat",
		":8080":                    "http://127.0.0.1:8080/api/chat",
		"[::1]":                    "http://[::1]:11434/api/chat",
		"::":                       "http://[::1]:11434/api/chat",
		"0.0.0.0":                  "http://127.0.0.1:11434/api/chat",
		"http://box":               "http://box/api/chat",
		"https://box:8443/prefix/": "https://box:8443/prefix/api/chat",
		"https://me:pw@box/v1/":    "https://box/v1/chat/completions",
		"box/x/chat/completions":   "http://box:11434/x/chat/completions",
		"ftp://box":                "",
		"box:99999":                "",
		"two words":                "",
	} {
		if got, err := ParseEndpoint(address, ""); (err != nil) != (want == "") || err == nil && got.String() != want {
			t.Errorf("%q gives %v, %v; want %q", address, got.url, err, want)
		}
	}
}

func TestRequests(t *testing.T) {
	for api, want := range map[API]string{
		Ollama: `^/api/chat  .*"stream":false,"format":\{"type":"object".*"think":false,"truncate":false,"shift":false,"options":\{"num_ctx":1024,"num_predict":256,"temperature":0\}\}$`,
		OpenAI: `^/v1/chat/completions Bearer sesame .*"stream":false,"temperature":0,"response_format":\{"type":"json_schema","json_schema":\{"name":"answer","schema":\{"type":"object"`,
	} {
		client := serve(t, api, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if strings.Contains(string(body), `"reasoning_effort":"none"`) {
				http.Error(w, `{"error":{"message":"unknown field reasoning_effort"}}`, http.StatusBadRequest)
				return
			}
			if got := fmt.Sprintf("%s %s %s", r.URL.Path, r.Header.Get("Authorization"), body); !regexp.MustCompile(want).MatchString(got) {
				t.Errorf("%s was sent %s", api, got)
			}
			fmt.Fprint(w, map[API]string{Ollama: says(bug), OpenAI: fmt.Sprintf(`{"choices":[{"message":{"content":%q},"finish_reason":"stop"}]}`, bug)}[api])
		})
		if got, err := client.Triage(t.Context(), "It fails"); err != nil || got.Type != "bug" {
			t.Errorf("%s: %v, %v", api, got, err)
		}
	}
}

func TestReplies(t *testing.T) {
	const started = `{"message":{"content":"{\"type\":\"bug\","},"done":false}` + "\n"
	for _, test := range []struct {
		status     int
		body, want string
	}{
		{200, says("<think>\n{\"type\":\"docs\"}</think>\n" + bug), ""},
		{200, says("<think></think>Here:\n```json\n" + bug + "\n```\n"), ""},
		{200, started + says(`"complexity":"small","missing":[]}`) + "\n", ""},
		{200, started, "cut short"},
		{200, started + `{"error":"out of memory"}`, "out of memory"},
		{200, strings.Replace(says(bug), "stop", "length", 1), "cut short"},
		{200, fmt.Sprintf(`{"choices":[{"message":{"content":%q},"finish_reason":"length"}]}`, bug), "cut short"},
		{200, says(" "), "empty"},
		{200, says("<think>```" + bug + "```"), "not the JSON"},
		{200, says(bug + bug), "not the JSON"},
		{200, says("null"), "not on the list"},
		{200, says(strings.Replace(bug, "small", "tiny", 1)), `"tiny" is not on the list`},
		{200, says(strings.Replace(bug, "[]", `["a password"]`, 1)), "not on the list"},
		{200, says(`{"type":"bug","complexity":"small"}`), "no list"},
		{200, "", "did not reply in"},
		{200, `{"choices":[]}`, "did not reply in"},
		{200, "<html>", "did not reply in"},
		{200, says(strings.Repeat("x", maxReply)), "over the limit"},
		{307, "", "answered 307"},
		{401, `{"error":{"message":"bad key sesame"}}`, "bad key [FLOW_MODEL_KEY]"},
		{404, `{"error":"no model"}`, "ollama pull tiny"},
		{503, `{"error":"queue full"}`, "busy"},
	} {
		got, err := serve(t, Ollama, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(test.status)
			fmt.Fprint(w, test.body)
		}).Triage(t.Context(), "It fails")
		failure, failed := errors.AsType[*problem.Error](err)
		if test.want == "" && got.Type != "bug" || test.want != "" && (!failed || !strings.Contains(failure.Message+failure.Hint, test.want)) {
			t.Errorf("%d %.100s gives %v, %v; want %q", test.status, test.body, got, err, test.want)
		}
	}
}

func TestSlowReply(t *testing.T) {
	client := serve(t, Ollama, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	client.Timeout = 50 * time.Millisecond
	if _, err := client.Triage(t.Context(), "It fails"); err == nil || !strings.Contains(err.Error(), "no answer within") {
		t.Error(err)
	}
}

func TestSplitLosesNothing(t *testing.T) {
	for _, data := range []string{strings.Repeat("日本", 999), strings.Repeat("`", 999), strings.Repeat("two words ", 999)} {
		var joined strings.Builder
		for _, piece := range split(data, 200) {
			if len(piece) > 200 || !utf8.ValidString(piece) {
				t.Errorf("bad piece %q", piece)
			}
			joined.WriteString(strings.Split(piece, "\n")[1])
		}
		if joined.String() != data {
			t.Errorf("%.20s was altered", data)
		}
	}
}

// answering is a model whose answer depends on the data, and which has no room for more than its context.
func answering(t *testing.T, answer func(data string) string) *Client {
	return serve(t, Ollama, func(w http.ResponseWriter, r *http.Request) {
		var sent struct{ Messages []message }
		if err := json.NewDecoder(r.Body).Decode(&sent); err != nil || len(sent.Messages[0].Content)/3+len(sent.Messages[1].Content) > 1024-256 {
			t.Errorf("the prompt does not fit: %v, %v", sent, err)
		}
		fmt.Fprint(w, says(answer(sent.Messages[1].Content)))
	})
}

func TestLongInputArrivesWhole(t *testing.T) {
	filler := strings.Repeat("x", 9000)
	oneLine := "FIRST " + filler + " MIDDLE " + filler + " LAST"
	markers := func(data string) []string { return regexp.MustCompile("FIRST|MIDDLE|LAST").FindAllString(data, -1) }

	triage, err := answering(t, func(data string) string {
		return map[string]string{
			"":       `{"type":"bug","complexity":"small","missing":["scope","environment","motivation"]}`,
			"FIRST":  `{"type":"docs","complexity":"small","missing":["scope","environment"]}`,
			"MIDDLE": `{"type":"bug","complexity":"large","missing":["scope","environment","motivation"]}`,
			"LAST":   `{"type":"bug","complexity":"small","missing":["scope","motivation"]}`,
		}[strings.Join(markers(data), "")]
	}).Triage(t.Context(), oneLine)
	if want := (Triage{"bug", "large", []string{"scope"}}); err != nil || !reflect.DeepEqual(triage, want) {
		t.Errorf("triage: %v, %v", triage, err)
	}

	lines, err := answering(t, func(data string) string {
		return fmt.Sprintf(`{"lines":["This part of the change has %s"]}`, strings.Join(markers(data), " "))
	}).Summarize(t.Context(), []Item{{"a.txt", oneLine}})
	if err != nil || len(lines) != 1 || !strings.HasSuffix(lines[0], "FIRST MIDDLE LAST") {
		t.Errorf("summary: %v, %v", lines, err)
	}

	groups, compared, err := answering(t, func(data string) string {
		found := Group{Cause: strings.Join(markers(data), " ")}
		if found.Cause == "" {
			return `{"groups":[]}`
		}
		for _, heading := range regexp.MustCompile("(?m)^`(\\w+)`:$").FindAllStringSubmatch(data, -1) {
			found.Names = append(found.Names, heading[1])
		}
		answer, _ := json.Marshal(grouping{[]Group{found}})
		return string(answer)
	}).Group(t.Context(), []Item{{"A", oneLine}, {"B", filler + " LAST"}})
	if want := []Group{{"FIRST LAST LAST MIDDLE", []string{"A", "B"}}}; err != nil || !compared || !reflect.DeepEqual(groups, want) {
		t.Errorf("groups: %v, %v, %v", groups, compared, err)
	}
}

func TestMergingEnds(t *testing.T) {
	wordy := answering(t, func(string) string { return fmt.Sprintf(`{"lines":[%q,%[1]q]}`, strings.Repeat("x", maxLineLength)) })
	if _, err := wordy.Summarize(t.Context(), []Item{{"a.txt", strings.Repeat("x", 2000)}}); err == nil || !strings.Contains(err.Error(), "too long to be merged") {
		t.Error(err)
	}
}
