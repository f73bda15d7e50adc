-- +goose Up

-- What each trace of trace.auto holds. There is no foreign key: a row must
-- outlive a forgotten session until the file has been removed too.
CREATE TABLE traced (
    trace_key   TEXT NOT NULL, -- the key of the main session, which names the file
    session_key TEXT NOT NULL,
    revision    TEXT NOT NULL, -- '' while the file is being written
    PRIMARY KEY (trace_key, session_key)
);
