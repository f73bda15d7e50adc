-- +goose Up

-- Who may use the server. No secret is stored, only its SHA-256.
CREATE TABLE tokens (
    hash       TEXT PRIMARY KEY,
    name       TEXT NOT NULL,
    role       TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    revoked_at BIGINT
);
CREATE UNIQUE INDEX tokens_by_name ON tokens (name) WHERE revoked_at IS NULL;

-- The browsers that have logged in.
CREATE TABLE logins (
    hash       TEXT PRIMARY KEY, -- of the cookie
    token_name TEXT NOT NULL,
    proof      TEXT NOT NULL, -- binds the cookie to one token of that name
    expires_at BIGINT NOT NULL
);
