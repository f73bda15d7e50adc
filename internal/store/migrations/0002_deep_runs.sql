-- +goose Up

-- These are NULL on a deterministic run.
ALTER TABLE runs ADD COLUMN reason TEXT; -- the kind of cause, from a fixed list
ALTER TABLE runs ADD COLUMN judge_model TEXT;
ALTER TABLE runs ADD COLUMN prompt_version TEXT;
ALTER TABLE runs ADD COLUMN input_tokens BIGINT;
ALTER TABLE runs ADD COLUMN output_tokens BIGINT;
ALTER TABLE runs ADD COLUMN duration_ms BIGINT;
ALTER TABLE runs ADD COLUMN job_id BIGINT;
ALTER TABLE runs ADD COLUMN tries BIGINT; -- how often that job has called
ALTER TABLE runs ADD COLUMN truncation TEXT; -- JSON
ALTER TABLE runs ADD COLUMN verdict TEXT; -- JSON
CREATE INDEX runs_without_verdict ON runs (session_key) WHERE cause IS NOT NULL;

-- Each call to the judge, for the budget and the limits that all workers share.
CREATE TABLE judge_calls (
    id         TEXT PRIMARY KEY,
    started_at BIGINT NOT NULL,
    tokens     BIGINT NOT NULL, -- reserved at first, then as used
    worker     TEXT -- NULL once the call has ended
);
CREATE INDEX judge_calls_by_time ON judge_calls (started_at);

-- Until when an endpoint has asked, with Retry-After, to get no calls.
CREATE TABLE judge_pauses (
    endpoint TEXT PRIMARY KEY,
    ends_at  BIGINT NOT NULL
);

-- The chance that sampling has given a revision of being picked, over all draws.
CREATE TABLE chances (
    session_key TEXT PRIMARY KEY REFERENCES sessions (key) ON DELETE CASCADE,
    revision    TEXT NOT NULL,
    chance      DOUBLE PRECISION NOT NULL,
    earlier     DOUBLE PRECISION NOT NULL DEFAULT 0, -- before the latest draw, which can be cut short
    picked      BOOLEAN NOT NULL
);
