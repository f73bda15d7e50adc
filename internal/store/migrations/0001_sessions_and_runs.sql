-- +goose Up

-- Times are Unix milliseconds. Every text has been redacted.

CREATE TABLE sessions (
    key                 TEXT PRIMARY KEY,
    agent               TEXT NOT NULL,
    id                  TEXT NOT NULL, -- the agent's own; unrelated sessions can share it
    parent_id           TEXT NOT NULL, -- '' unless it is a subagent's
    revision            TEXT NOT NULL,
    generation          BIGINT NOT NULL, -- counts the revisions, which digests can't order
    model               TEXT NOT NULL,
    project             TEXT NOT NULL,
    active_at           BIGINT NOT NULL,
    started_at          BIGINT,
    ended_at            BIGINT,
    human_turns         BIGINT NOT NULL,
    tool_calls          BIGINT NOT NULL,
    failed_tool_calls   BIGINT NOT NULL,
    rejected_tool_calls BIGINT NOT NULL,
    interrupts          BIGINT NOT NULL,
    bad_lines           BIGINT NOT NULL,
    input_tokens        BIGINT NOT NULL,
    output_tokens       BIGINT NOT NULL,
    cache_read_tokens   BIGINT NOT NULL,
    cache_write_tokens  BIGINT NOT NULL,
    cost_usd            DOUBLE PRECISION,
    dir                 TEXT NOT NULL,
    title               TEXT NOT NULL
);
CREATE INDEX sessions_by_id_prefix ON sessions (substr(id, 1, 8), id);
CREATE INDEX sessions_by_parent ON sessions (parent_id, active_at);

CREATE TABLE transcripts (
    session_key TEXT PRIMARY KEY REFERENCES sessions (key) ON DELETE CASCADE,
    source      TEXT NOT NULL, -- the log's path, for people
    -- These five tell a session that went on from another with the same id.
    origin      TEXT NOT NULL,
    rules       TEXT NOT NULL,
    opening     TEXT NOT NULL,
    outline     BYTEA NOT NULL,
    skeleton    BYTEA NOT NULL,
    body        BYTEA NOT NULL -- the session as JSON, compressed with zstd
);

CREATE TABLE runs (
    session_key TEXT NOT NULL REFERENCES sessions (key) ON DELETE CASCADE,
    run_mode    TEXT NOT NULL
        CHECK (run_mode IN ('deterministic', 'deep_success', 'deep_failed', 'deep_unavailable')),
    revision    TEXT NOT NULL,
    generation  BIGINT NOT NULL,
    score       DOUBLE PRECISION,
    band        TEXT NOT NULL,
    scorer      TEXT NOT NULL,
    weights     TEXT NOT NULL,
    finished_at BIGINT NOT NULL,
    cause       TEXT,
    PRIMARY KEY (session_key, run_mode),
    -- A run that came to nothing says why, and has no score: never 0.
    CHECK (run_mode IN ('deterministic', 'deep_success') OR (score IS NULL AND cause IS NOT NULL))
);
CREATE INDEX runs_judged ON runs (session_key, revision) WHERE run_mode = 'deep_success';

CREATE TABLE findings (
    session_key TEXT NOT NULL,
    run_mode    TEXT NOT NULL,
    position    BIGINT NOT NULL,
    signal      TEXT NOT NULL,
    points      DOUBLE PRECISION NOT NULL,
    weak        BOOLEAN NOT NULL,
    tool        TEXT NOT NULL,
    error       TEXT NOT NULL,
    detail      TEXT NOT NULL, -- the whole finding as JSON
    PRIMARY KEY (session_key, run_mode, position),
    FOREIGN KEY (session_key, run_mode) REFERENCES runs (session_key, run_mode) ON DELETE CASCADE
);
CREATE INDEX findings_by_signal ON findings (signal, tool, error, points, session_key, run_mode, weak);
CREATE INDEX findings_of_problems ON findings (session_key, run_mode, signal, tool, error, points, weak) WHERE (NOT weak OR tool <> '');

-- What each log looked like when it was last read to its end.
CREATE TABLE logs (
    id    TEXT PRIMARY KEY, -- a digest of the machine and the path
    stamp TEXT NOT NULL
);

-- The one definition of a session's score: the judged one if it is of the
-- current revision, else the deterministic one.
CREATE VIEW canonical AS
SELECT s.*, r.run_mode, r.score, r.band, r.scorer, r.weights
FROM sessions s
JOIN runs r ON r.session_key = s.key AND r.run_mode = CASE
    WHEN EXISTS (
        SELECT 1 FROM runs judged
        WHERE judged.run_mode = 'deep_success' AND judged.session_key = s.key AND judged.revision = s.revision
    ) THEN 'deep_success'
    ELSE 'deterministic'
END;
