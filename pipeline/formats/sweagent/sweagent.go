package sweagent

import "github.com/vitals/vitals/pipeline/formats/internal/logfile"

// Format recognises nothing yet.
var Format = logfile.Format{Name: "sweagent", Recognise: func(logfile.Shape) bool { return false }}
