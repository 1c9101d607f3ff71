package ui

import (
	"cmp"

	"flow/internal/handler/intake"
	"flow/internal/text"
)

// CommentText shows a comment exactly as it would be posted.
func (s Screen) CommentText(comment *intake.Comment) {
	s.line("%s\n%s\n%s", s.paint(faint, "--- for "+cmp.Or(text.Line(comment.Target), "no tracker")), text.Block(comment.Text), s.paint(faint, "---"))
}

// Comment tells what became of a draft.
func (s Screen) Comment(comment *intake.Comment) {
	for _, remark := range comment.Remarks {
		s.line("%s", text.Line(remark))
	}
	if comment.Sent {
		s.line("The comment is on %s", text.Line(cmp.Or(comment.URL, comment.Target)))
		return
	}
	s.CommentText(comment)
	s.line("The draft is in %s, and nothing was sent. Edit it as you like; a person posts it with:\n  flow comment %s --send", text.Line(comment.File), comment.Task)
}
