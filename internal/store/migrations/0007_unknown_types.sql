-- +goose Up

-- The types of record that a log had when it was last read, and its reader didn't know.
CREATE TABLE unknown_types (
    log_id  TEXT NOT NULL,
    type    TEXT NOT NULL,
    format  TEXT NOT NULL,
    records BIGINT NOT NULL,
    readers TEXT NOT NULL, -- their version
    read_at BIGINT NOT NULL,
    PRIMARY KEY (log_id, type)
);
