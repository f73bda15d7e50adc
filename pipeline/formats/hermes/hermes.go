// Package hermes reads the sessions of Hermes Agent: its state.db, the output
// of "hermes sessions export", and the snapshots in its sessions folder.
//
// All three are read into records. Compaction can spread one conversation over
// a chain of records, and fills them with copies of earlier messages. A chain
// gives one session, in which everything happens once.
package hermes

import "github.com/vitals/vitals/pipeline/formats/internal/logfile"

const name = "hermes"

// Format is the entry for the registry of formats.
var Format = logfile.Format{Name: name, Recognise: recognise, Read: readExport, ReadDatabase: readDatabase, Places: places}

// recognise asks for several of Hermes' own keys, since the rest of a record
// is what any log of chat messages has.
func recognise(r logfile.Shape) bool {
	isExport := r.Has("id", "source", "model_config", "parent_session_id", "started_at", "end_reason")
	isSnapshot := r.Has("session_id", "base_url", "platform", "session_start", "last_updated")
	return isExport || isSnapshot
}
