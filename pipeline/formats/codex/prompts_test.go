package codex_test

import (
	"testing"

	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
)

func TestPromptAndItsEventAreOneTurnInEitherOrder(t *testing.T) {
	t.Parallel()
	item := message("user", "go")
	logtest.Events(t, read(t, item, shown("go"), item, shown("go")), "human: go", "human: go")
	logtest.Events(t, read(t, shown("go"), item, shown("go"), item), "human: go", "human: go")
}

func TestPaginatedHistoryShowsPromptsAsCompletedItems(t *testing.T) {
	t.Parallel()
	completed := event("item_completed", `,"item":{"type":"UserMessage","content":[{"type":"text","text":"go"}]}`)
	logtest.Events(t, read(t, message("user", "<new_tag>"), message("user", "go"), completed), "injected: <new_tag>", "human: go")
}

func TestItemThatTheScreenNeverShowedIsInjected(t *testing.T) {
	t.Parallel()
	s := read(t,
		message("developer", "rules"), message("user", "# AGENTS.md instructions"),
		shown("go"), message("assistant", "ok"), message("user", "Warning: go slowly"),
	)
	logtest.Events(t, s, "injected: rules", "injected: # AGENTS.md instructions", "human: go", "assistant: ok", "injected: Warning: go slowly")
}

func TestPastedImageIsKeptWithoutItsTags(t *testing.T) {
	t.Parallel()
	item := row("response_item", `"type":"message","role":"user","content":[{"type":"input_text","text":"<image name=[Image #1]>"},`+
		`{"type":"input_image","image_url":"data:image/png;base64,AAAA"},{"type":"input_text","text":"</image>"},{"type":"input_text","text":"Why?"}]`)
	logtest.Events(t, read(t, item, shown("Why?")), "human: Why? [image/png 3]")
	logtest.Events(t, read(t, shown("Why?"), item), "human: Why? [image/png 3]")
}

func TestEditorContextIsCutOffAPrompt(t *testing.T) {
	t.Parallel()
	const text = "# Open files: a.go\n## My request for Codex:\nFix it"
	logtest.Events(t, read(t, message("user", text), shown(text)), "injected: # Open files: a.go", "human: Fix it")
}

func TestReviewPromptIsOneTaskAndNoHumanTurn(t *testing.T) {
	t.Parallel()
	for _, end := range []string{"exited_review_mode", "turn_aborted"} {
		s := read(t, event("entered_review_mode", ""), shown("Review"), shown("Review"), event(end, ""), shown("Thanks"))
		logtest.Events(t, s, "injected task: Review", "human: Thanks")
	}
}
