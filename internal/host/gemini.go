package host

import "cmp"

// gemini is Google's Gemini CLI. flow has no hooks for it.
var gemini = Host{
	Name:               "gemini",
	markers:            []string{"GEMINI_CLI"},
	projectDirVariable: "GEMINI_PROJECT_DIR",
	settingsDir:        ".gemini",

	CLI: CLI{
		Programs:  []string{"gemini"},
		FirstArgs: []string{"--output-format", "json", "--skip-trust"},
		WorkArgs:  []string{"--approval-mode", "yolo"},
		JudgeArgs: []string{"--approval-mode", "default"},
		ModelFlag: "--model",
		Login:     "Start `gemini` and sign in, or set GEMINI_API_KEY",
		Read:      readGeminiOutput,
	},
}

type geminiMessage struct {
	Response *string
	Error    *struct{ Type, Message string }
	Stats    struct {
		Models map[string]struct {
			Tokens struct{ Prompt, Candidates, Thoughts int64 }
		}
	}
}

// readGeminiOutput turns to stderr when stdout has no envelope, since an error's may be printed there.
func readGeminiOutput(out Output) Result {
	result := Result{Flaw: "there is no response in gemini's JSON format"}
	for message := range messages[geminiMessage](out.Stdout) {
		if message.Response != nil || message.Error != nil {
			result = message.result()
		}
	}
	if result.Flaw == "" {
		return result
	}
	for message := range messages[geminiMessage](out.Stderr) {
		if message.Error != nil {
			result = message.result()
		}
	}
	return result
}

func (m geminiMessage) result() Result {
	var result Result
	for _, model := range m.Stats.Models {
		result.InputTokens += model.Tokens.Prompt
		result.OutputTokens += model.Tokens.Candidates + model.Tokens.Thoughts
	}
	if m.Error != nil {
		result.Error = cmp.Or(m.Error.Message, m.Error.Type, unexplained)
	} else {
		result.Text = *m.Response
	}
	return result
}
