package tracker

import (
	"encoding/json"
	"strconv"
	"strings"
)

// adfNode is a node or a mark of the Atlassian Document Format.
type adfNode struct {
	Type    string         `json:"type"`
	Version int            `json:"version,omitempty"`
	Text    string         `json:"text,omitempty"`
	Attrs   map[string]any `json:"attrs,omitempty"`
	Marks   []adfNode      `json:"marks,omitempty"`
	Content []adfNode      `json:"content,omitempty"`
}

// adfDocument is a field that holds a document, a plain string or null.
type adfDocument struct{ adfNode }

func (d *adfDocument) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &d.Text) == nil {
		return nil
	}
	err := json.Unmarshal(data, &d.adfNode)
	d.flatten(deepestADF)
	return err
}

// deepestADF is far beyond what anyone nests. Each level costs as much as all that is inside it.
const deepestADF = 32

// flatten keeps only the words of what lies deeper than some levels.
func (n *adfNode) flatten(levels int) {
	if levels == 0 && len(n.Content) > 0 {
		*n = adfNode{Type: "text", Text: n.words()}
	}
	for i := range n.Content {
		n.Content[i].flatten(levels - 1)
	}
}

// attr returns the first of the attributes that has a value, or "".
func (n adfNode) attr(names ...string) string {
	for _, name := range names {
		switch value := n.Attrs[name].(type) {
		case float64:
			return strconv.FormatFloat(value, 'f', -1, 64)
		case string:
			if value != "" {
				return value
			}
		}
	}
	return ""
}

// words is the text with no markup, including that of addresses which Jira has made into cards.
func (n adfNode) words() string {
	var all strings.Builder
	n.writeWords(&all)
	return all.String()
}

func (n adfNode) writeWords(all *strings.Builder) {
	all.WriteString(n.Text + n.attr("text", "url"))
	for _, child := range n.Content {
		child.writeWords(all)
	}
}
