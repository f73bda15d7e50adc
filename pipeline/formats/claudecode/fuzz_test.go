package claudecode_test

import (
	"testing"

	"github.com/vitals/vitals/pipeline/formats/claudecode"
	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
)

func FuzzRead(f *testing.F) { logtest.Fuzz(f, claudecode.Format) }
