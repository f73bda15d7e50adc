-- +goose Up

-- Spans that share a trace or a conversation make up a bundle, and are assembled together.
CREATE TABLE span_links (
    name    TEXT PRIMARY KEY, -- a digest of a trace's or a conversation's id
    bundle  TEXT NOT NULL,
    seen_at BIGINT NOT NULL
);
CREATE INDEX span_links_by_bundle ON span_links (bundle);

-- The spans of one session, or those of a bundle that are in no session yet.
-- A row with no texts is what is left of a forgotten session.
CREATE TABLE span_parts (
    bundle      TEXT NOT NULL,
    name        TEXT NOT NULL, -- a digest
    session_key TEXT REFERENCES sessions (key) ON DELETE CASCADE,
    fingerprint TEXT NOT NULL,
    saved_at    BIGINT NOT NULL,
    texts       BYTEA, -- each redacted text once, as a transcript's body
    outline     BYTEA, -- ids, times and places in texts, compressed with zstd
    PRIMARY KEY (bundle, name)
);
CREATE INDEX span_parts_by_session ON span_parts (session_key);
