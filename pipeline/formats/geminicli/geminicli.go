package geminicli

import "github.com/vitals/vitals/pipeline/formats/internal/logfile"

// Format recognises nothing yet.
var Format = logfile.Format{Name: "geminicli", Recognise: func(logfile.Shape) bool { return false }}
