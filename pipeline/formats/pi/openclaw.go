package pi

import (
	"cmp"
	"context"
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/sqlitefile"
	"github.com/vitals/vitals/scoring/session"
)

const openClaw = "openclaw"

// OpenClaw is the entry for OpenClaw's places and its database. Format reads
// its files, whose first rows don't say which of the two agents wrote them.
var OpenClaw = logfile.Format{
	Name: openClaw, Recognise: func(logfile.Shape) bool { return false }, ReadDatabase: database.Read, Places: openClawsPlaces,
}

func openClawsPlaces(env logfile.Env) []logfile.Place {
	home := cmp.Or(expandHome(env, "OPENCLAW_HOME"), env.Home)
	agents := filepath.Join(cmp.Or(expandHome(env, "OPENCLAW_STATE_DIR"), filepath.Join(home, ".openclaw")), "agents")
	ids := []string{"main"}
	entries, _ := os.ReadDir(agents) // without any, the default agent's places are listed
	for _, entry := range entries {
		if entry.Name() != ids[0] && !entry.Type().IsRegular() {
			ids = append(ids, entry.Name())
		}
	}
	var found []logfile.Place
	for _, id := range ids {
		found = append(found,
			logfile.Place{Path: filepath.Join(agents, id, "agent", "openclaw-agent.sqlite")},
			// A session that has ended is renamed.
			logfile.Place{Path: filepath.Join(agents, id, "sessions"), Names: []string{"*.jsonl", "*.jsonl.reset.*", "*.jsonl.deleted.*"}})
	}
	return found
}

func isInOpenClawsHome(path string) bool {
	sessions := filepath.Dir(path)
	return filepath.Base(sessions) == "sessions" && filepath.Base(filepath.Dir(filepath.Dir(sessions))) == "agents"
}

func isOpenClawsRow(r *row) bool {
	return r.CustomType == "model-snapshot" || strings.HasPrefix(r.CustomType, openClaw) || r.Message.Provider == openClaw
}

// The database also has the agent's keys, in tables that are never read.
var database = sqlitefile.Layout{
	Columns: []string{"transcript_events.session_id", "transcript_events.seq", "transcript_events.event_json"},
	List:    "SELECT DISTINCT session_id FROM transcript_events",
	Load:    load,
}

// OpenClaw compresses no row that is longer than 4 MiB.
var unpacker = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(16<<20)) // the option is valid
	return decoder
})

func load(ctx context.Context, tx *sql.Tx, id string, unknown func(string)) (*session.Session, error) {
	t := newTranscript(unknown)
	t.Agent = openClaw

	query := "SELECT event_json, NULL FROM transcript_events WHERE session_id = ? ORDER BY seq"
	var compresses bool
	const hasColumn = "SELECT count(*) > 0 FROM pragma_table_info('transcript_events') WHERE name = 'event_zstd'"
	if err := tx.QueryRowContext(ctx, hasColumn).Scan(&compresses); err != nil {
		return nil, err
	} else if compresses {
		query = strings.Replace(query, "NULL", "event_zstd", 1)
	}

	var data, packed sql.RawBytes
	err := sqlitefile.EachRow(ctx, tx, query, []any{id}, []any{&data, &packed}, func() {
		text := []byte(data)
		if len(packed) > 0 {
			text, _ = unpacker().DecodeAll(packed, nil) // what is left of it is no JSON
		}
		var r row
		if logfile.Unmarshal(text, &r) != nil {
			t.BadLines++
			return
		}
		t.add(&r)
	})
	// A subagent names its parent's key, which a series of sessions shares.
	const parentQuery = `SELECT parent.session_id FROM session_windows child JOIN session_windows parent
		ON parent.session_key = child.spawned_by AND parent.created_at < child.created_at
		WHERE child.session_id = ? ORDER BY parent.created_at DESC LIMIT 1`
	_ = tx.QueryRowContext(ctx, parentQuery, id).Scan(&t.ParentID) // most have none, and early versions lack the table
	t.ID, t.ParentID = strings.ToValidUTF8(id, "\ufffd"), strings.ToValidUTF8(t.ParentID, "\ufffd")
	return t.Finish(), err
}
