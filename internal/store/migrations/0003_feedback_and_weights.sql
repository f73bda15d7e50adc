-- +goose Up

CREATE TABLE feedback (
    session_key TEXT NOT NULL REFERENCES sessions (key) ON DELETE CASCADE,
    rater       TEXT NOT NULL,
    question    TEXT NOT NULL CHECK (question IN ('analysis', 'outcome')),
    signal      TEXT NOT NULL, -- '' unless one finding is rated
    verb        TEXT NOT NULL,
    note        TEXT NOT NULL,
    rated_at    BIGINT NOT NULL,
    revision    TEXT NOT NULL,
    run_mode    TEXT NOT NULL,
    shown       TEXT NOT NULL, -- the score and the findings that the rater saw, as JSON
    stratum     TEXT NOT NULL, -- these two come from a labels file
    label_group TEXT NOT NULL,
    PRIMARY KEY (session_key, rater, question, signal)
);

-- One row. Every decision raises its version.
CREATE TABLE weights (
    version BIGINT NOT NULL,
    learnt  TEXT NOT NULL -- JSON: the points of each signal that differs from its default
);
INSERT INTO weights (version, learnt) VALUES (0, '{}');
-- The version that a run was scored under, so that a slow job can't undo an approval.
ALTER TABLE runs ADD COLUMN weights_state BIGINT NOT NULL DEFAULT 0;

CREATE TABLE proposals (
    id         BIGINT PRIMARY KEY,
    status     TEXT NOT NULL CHECK (status IN ('pending', 'approved', 'rejected', 'superseded', 'rolled_back')),
    digest     TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    content    TEXT NOT NULL -- JSON
);

CREATE TABLE decisions (
    version    BIGINT PRIMARY KEY, -- the one that it led to
    proposal   BIGINT NOT NULL REFERENCES proposals (id),
    action     TEXT NOT NULL,
    decided_by TEXT NOT NULL,
    decided_at BIGINT NOT NULL
);

-- What sessions can be grouped by, many to one: their tools and their tags.
CREATE TABLE facets (
    session_key TEXT NOT NULL REFERENCES sessions (key) ON DELETE CASCADE,
    kind        TEXT NOT NULL,
    value       TEXT NOT NULL,
    PRIMARY KEY (session_key, kind, value)
);
CREATE INDEX facets_by_value ON facets (kind, value, session_key);

-- Enough to know a forgotten session again, and none of its text.
CREATE TABLE forgotten (
    name     TEXT NOT NULL, -- a digest of the agent and the ids
    revision TEXT NOT NULL,
    started  BIGINT NOT NULL,
    model    TEXT NOT NULL,
    origin   TEXT NOT NULL,
    rules    TEXT NOT NULL,
    opening  TEXT NOT NULL,
    outline  BYTEA NOT NULL,
    skeleton BYTEA NOT NULL,
    PRIMARY KEY (name, revision)
);
