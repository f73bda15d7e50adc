package openai_test

import (
	"testing"

	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/pipeline/formats/openai"
	"github.com/vitals/vitals/scoring/session"
)

func TestClientsExceptionInPlaceOfAnAnswerIsAProviderError(t *testing.T) {
	t.Parallel()
	s := logtest.Sessions(t, openai.Format, "",
		`[{"role":"assistant","content":"Error code: 429 - quota"},{"role":"assistant","content":"Error code 429 means a rate limit."}]`)[0]
	logtest.Equal(t, s.Events[0].Kind, session.ProviderError)
	logtest.Equal(t, s.Events[1].Kind, session.Assistant)
}
