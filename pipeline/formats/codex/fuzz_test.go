package codex_test

import (
	"testing"

	"github.com/vitals/vitals/pipeline/formats/codex"
	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
)

func FuzzRead(f *testing.F) { logtest.Fuzz(f, codex.Format) }
