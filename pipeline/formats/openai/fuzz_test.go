package openai_test

import (
	"testing"

	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/pipeline/formats/openai"
)

func FuzzRead(f *testing.F) { logtest.Fuzz(f, openai.Format) }
